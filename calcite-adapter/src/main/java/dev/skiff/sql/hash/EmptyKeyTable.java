package dev.skiff.sql.hash;

import java.util.Arrays;

/** The table for a key of no columns, which all rows share. */
final class EmptyKeyTable implements KeyTable {
    private int size;

    @Override
    public Lookup inserter() {
        return keys -> {
            size = Math.max(size, Math.min(keys.size(), 1));
            return new int[keys.size()];
        };
    }

    @Override
    public Lookup finder() {
        return keys -> {
            int[] ids = new int[keys.size()];
            Arrays.fill(ids, size == 0 ? ABSENT : 0);
            return ids;
        };
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long retainedBytes() {
        return 0;
    }
}
