package dev.skiff.storage.read;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts the pieces of one column, each from another file, into key order. Small dictionaries are joined into one, which
 * stays the same object for as long as the files keep theirs.
 */
final class Interleaver {
    private static final int MAX_JOINED_ENTRIES = 1 << 14;

    private final IdentityHashMap<FlatVector, Integer> firstIds = new IdentityHashMap<>();
    private @Nullable FlatVector joined;

    /** Row {@code i} of the result is row {@code order[i]} of the pieces laid end to end. */
    Vector interleave(List<Vector> pieces, int[] order, int count) {
        DataType type = pieces.get(0).type();
        FlatVector dictionary = joinedDictionary(type, pieces);
        if (dictionary == null) {
            return Vector.concat(type, pieces).gather(order, count);
        }
        int[] ids = new int[count];
        int at = 0;
        for (Vector piece : pieces) {
            DictionaryVector encoded = (DictionaryVector) piece;
            int firstId = firstIds.getOrDefault(encoded.dictionary(), 0);
            int[] ownIds = encoded.ids();
            for (int row = 0; row < encoded.size(); row++) {
                ids[at + row] = ownIds[row] + firstId;
            }
            at += encoded.size();
        }
        return new DictionaryVector(dictionary, ids, count).gather(order, count);
    }

    private @Nullable FlatVector joinedDictionary(DataType type, List<Vector> pieces) {
        boolean known = true;
        long entries = 0;
        long rows = 0;
        for (Vector piece : pieces) {
            if (!(piece instanceof DictionaryVector encoded)) {
                return null;
            }
            known &= firstIds.containsKey(encoded.dictionary());
            entries += encoded.dictionary().size();
            rows += encoded.size();
        }
        if (known) {
            return joined;
        }
        if (entries > Math.min(MAX_JOINED_ENTRIES, 4 * rows)) {
            return null;
        }
        firstIds.clear();
        List<FlatVector> dictionaries = new ArrayList<>();
        int next = 0;
        for (Vector piece : pieces) {
            FlatVector dictionary = ((DictionaryVector) piece).dictionary();
            if (firstIds.putIfAbsent(dictionary, next) == null) {
                dictionaries.add(dictionary);
                next += dictionary.size();
            }
        }
        joined = Vector.concat(type, dictionaries);
        return joined;
    }
}
