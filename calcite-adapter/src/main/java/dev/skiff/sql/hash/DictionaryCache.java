package dev.skiff.sql.hash;

import dev.skiff.sql.hash.KeyTable.Lookup;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** While every key column keeps its dictionary, looks each combination of entries up only once. */
final class DictionaryCache implements Lookup {
    private static final int MAX_COMBINATIONS = 1 << 20;
    /** The cache is made once there has been a row for so many of its entries. */
    private static final int ENTRIES_PER_ROW = 8;

    /** An entry of {@link #known} is zero until it is asked for, and in the end an id plus this. */
    private static final int BIAS = 2;

    private static final int ASKED = -1;

    private final Lookup table;
    private List<FlatVector> dictionaries = List.of();
    private long rowsSeen;
    private int[] known = {};

    private DictionaryCache(Lookup table) {
        this.table = table;
    }

    static Lookup around(Lookup table, boolean enabled) {
        return enabled ? new DictionaryCache(table) : table;
    }

    @Override
    public int[] ids(Batch keys) {
        return applies(keys) ? resolve(keys, combinations(keys)) : table.ids(keys);
    }

    private boolean applies(Batch keys) {
        List<FlatVector> current = new ArrayList<>(keys.columnCount());
        long combinations = 1;
        for (Vector key : keys.columns()) {
            if (key instanceof FlatVector) {
                return false;
            }
            FlatVector dictionary =
                    key instanceof DictionaryVector encoded ? encoded.dictionary() : ((ConstantVector) key).value();
            current.add(dictionary);
            combinations *= dictionary.size();
            if (combinations > MAX_COMBINATIONS) {
                return false;
            }
        }
        if (!current.equals(dictionaries)) {
            dictionaries = current;
            rowsSeen = 0;
            known = new int[0];
        }
        rowsSeen += keys.size();
        if (known.length == 0 && rowsSeen * ENTRIES_PER_ROW >= combinations) {
            known = new int[(int) combinations];
        }
        return known.length > 0;
    }

    private static int[] combinations(Batch keys) {
        int[] codes = new int[keys.size()];
        for (Vector key : keys.columns()) {
            if (key instanceof DictionaryVector encoded) {
                int entries = encoded.dictionary().size();
                int[] ids = encoded.ids();
                for (int row = 0; row < codes.length; row++) {
                    codes[row] = codes[row] * entries + ids[row];
                }
            }
        }
        return codes;
    }

    /** Replaces each code by its id. */
    private int[] resolve(Batch keys, int[] codes) {
        int[] entries = known;
        for (int row = 0; row < codes.length; row++) {
            int entry = entries[codes[row]];
            if (entry == 0) {
                learn(keys, codes, row);
                entry = entries[codes[row]];
            }
            codes[row] = entry - BIAS;
        }
        return codes;
    }

    private void learn(Batch keys, int[] codes, int from) {
        int[] rows = new int[codes.length - from];
        int count = 0;
        for (int row = from; row < codes.length; row++) {
            if (known[codes[row]] == 0) {
                known[codes[row]] = ASKED;
                rows[count++] = row;
            }
        }
        int[] ids = table.ids(keys.gather(rows, count));
        for (int i = 0; i < count; i++) {
            known[codes[rows[i]]] = ids[i] + BIAS;
        }
    }
}
