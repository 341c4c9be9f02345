package dev.skiff.sql.pipeline;

import dev.skiff.sql.hash.KeySet;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** Tests the batches of one scan's column against a set of keys; once for each entry, where a dictionary is used much. */
final class KeySelector {
    /** A chunk of a file has two: with a NULL, and without. */
    private static final int MAX_DICTIONARIES = 2;

    private static final class Entries {
        long rowsSeen;

        /** 1 for each entry that may be in the set. */
        byte @Nullable [] passes;
    }

    private final KeySet keys;
    private final boolean usesDictionaries;
    private final IdentityHashMap<FlatVector, Entries> dictionaries = new IdentityHashMap<>();

    KeySelector(KeySet keys, TaskContext context) {
        this.keys = keys;
        usesDictionaries = context.allows(FastPath.DICTIONARIES);
    }

    /** See {@link KeySet#select}. */
    int select(Vector column, int[] passed) {
        byte[] passes = usesDictionaries && column instanceof DictionaryVector encoded ? passesOf(encoded) : null;
        if (passes == null) {
            return keys.select(column, passed);
        }
        int[] ids = ((DictionaryVector) column).ids();
        int size = column.size();
        int count = 0;
        for (int row = 0; row < size; row++) {
            passed[count] = row;
            count += passes[ids[row]];
        }
        return count;
    }

    /** Null until so many rows have come that testing all entries is likely to pay. */
    private byte @Nullable [] passesOf(DictionaryVector column) {
        FlatVector dictionary = column.dictionary();
        if (dictionaries.size() == MAX_DICTIONARIES && !dictionaries.containsKey(dictionary)) {
            dictionaries.clear();
        }
        Entries entries = dictionaries.computeIfAbsent(dictionary, key -> new Entries());
        entries.rowsSeen += column.size();
        if (entries.passes == null && 2 * entries.rowsSeen >= dictionary.size()) {
            byte[] passes = new byte[dictionary.size()];
            int[] passed = new int[dictionary.size()];
            for (int i = keys.select(dictionary, passed) - 1; i >= 0; i--) {
                passes[passed[i]] = 1;
            }
            entries.passes = passes;
        }
        return entries.passes;
    }
}
