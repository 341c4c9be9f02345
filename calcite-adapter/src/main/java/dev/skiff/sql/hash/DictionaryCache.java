package dev.skiff.sql.hash;

import dev.skiff.sql.hash.KeyTable.Lookup;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** While every key column keeps to its {@link KeyDomain}, such as a dictionary, looks each combination of values up only once. */
final class DictionaryCache implements Lookup {
    private static final int MAX_COMBINATIONS = 1 << 20;
    /** The cache is made once there has been a row for so many of its entries. */
    private static final int ENTRIES_PER_ROW = 8;

    /** An entry of {@link #known} is zero until it is asked for, and in the end an id plus this. */
    private static final int BIAS = 2;

    private static final int ASKED = -1;

    private final Lookup table;
    private List<KeyDomain> domains = List.of();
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
        List<KeyDomain> current = new ArrayList<>(keys.columnCount());
        long combinations = 1;
        for (Vector key : keys.columns()) {
            KeyDomain domain = KeyDomain.of(key, domains.isEmpty() ? null : domains.get(current.size()));
            if (domain == null || combinations * domain.size() > MAX_COMBINATIONS) {
                return false;
            }
            current.add(domain);
            combinations *= domain.size();
        }
        if (!current.equals(domains)) {
            domains = current;
            rowsSeen = 0;
            known = new int[0];
        }
        rowsSeen += keys.size();
        if (known.length == 0 && rowsSeen * ENTRIES_PER_ROW >= combinations) {
            known = new int[(int) combinations];
        }
        return known.length > 0;
    }

    private int[] combinations(Batch keys) {
        int[] codes = new int[keys.size()];
        for (int i = 0; i < domains.size(); i++) {
            domains.get(i).addDigit(keys.column(i), codes);
        }
        return codes;
    }

    /** Replaces each code by its id. */
    private int[] resolve(Batch keys, int[] codes) {
        int unknown = replaceKnown(codes, 0);
        if (unknown < codes.length) {
            int[] rows = new int[codes.length - unknown];
            int count = askFor(codes, unknown, rows);
            learn(codes, rows, table.ids(keys.gather(rows, count)), count);
            replaceKnown(codes, unknown);
        }
        return codes;
    }

    /** Stops at the first row whose code is not known, and returns it. */
    private int replaceKnown(int[] codes, int from) {
        int[] entries = known;
        for (int row = from; row < codes.length; row++) {
            int entry = entries[codes[row]];
            if (entry == 0) {
                return row;
            }
            codes[row] = entry - BIAS;
        }
        return codes.length;
    }

    /** Lists a row for each code that is not known, and returns their number. */
    private int askFor(int[] codes, int from, int[] rows) {
        int count = 0;
        for (int row = from; row < codes.length; row++) {
            if (known[codes[row]] == 0) {
                known[codes[row]] = ASKED;
                rows[count++] = row;
            }
        }
        return count;
    }

    private void learn(int[] codes, int[] rows, int[] ids, int count) {
        for (int i = 0; i < count; i++) {
            known[codes[rows[i]]] = ids[i] + BIAS;
        }
    }
}
