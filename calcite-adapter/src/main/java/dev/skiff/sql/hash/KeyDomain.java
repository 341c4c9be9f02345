package dev.skiff.sql.hash;

import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatSize;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/** A few values, numbered from 0, that a key column has kept to so far. Two domains are equal if they number them alike. */
sealed interface KeyDomain {
    /** A range of integers is a domain up to this size. */
    int MAX_RANGE = 1 << 12;

    int size();

    /** Appends the number of each row's value to its code, as one more digit. */
    void addDigit(Vector key, int[] codes);

    /** A domain that has this batch of the column, and is the earlier one if that will do; null if there is none. */
    static @Nullable KeyDomain of(Vector key, @Nullable KeyDomain earlier) {
        if (!(key instanceof FlatVector flat)) {
            return new Entries(FlatSize.values(key));
        }
        if (flat instanceof BooleanVector) {
            return new Truths();
        }
        return flat instanceof IntVector || flat instanceof LongVector ? Range.of(flat, earlier) : null;
    }

    /** The entries of a dictionary, or a constant. */
    record Entries(FlatVector dictionary) implements KeyDomain {
        @Override
        public int size() {
            return dictionary.size();
        }

        @Override
        public void addDigit(Vector key, int[] codes) {
            if (key instanceof DictionaryVector encoded) {
                int size = size();
                int[] ids = encoded.ids();
                for (int row = 0; row < codes.length; row++) {
                    codes[row] = codes[row] * size + ids[row];
                }
            }
        }
    }

    /** FALSE, TRUE and NULL. */
    record Truths() implements KeyDomain {
        @Override
        public int size() {
            return 3;
        }

        @Override
        public void addDigit(Vector key, int[] codes) {
            BooleanVector truths = (BooleanVector) key;
            long[] bits = truths.bits();
            for (int row = 0; row < codes.length; row++) {
                codes[row] = codes[row] * 3 + (truths.isNull(row) ? 2 : (int) (bits[row >>> 6] >>> row) & 1);
            }
        }
    }

    /** The integers from {@code min} to {@code max}, and then NULL. */
    record Range(long min, long max) implements KeyDomain {
        private static @Nullable Range of(FlatVector column, @Nullable KeyDomain earlier) {
            long min = earlier instanceof Range range ? range.min : Long.MAX_VALUE;
            long max = earlier instanceof Range range ? range.max : Long.MIN_VALUE;
            long[] values = RowHashes.widen(column);
            for (int row = 0; row < column.size(); row++) {
                if ((values[row] < min || values[row] > max) && !column.isNull(row)) {
                    min = Math.min(min, values[row]);
                    max = Math.max(max, values[row]);
                    if (Long.compareUnsigned(max - min, MAX_RANGE) >= 0) {
                        return null;
                    }
                }
            }
            return new Range(min, max);
        }

        @Override
        public int size() {
            return min > max ? 1 : (int) (max - min) + 2;
        }

        @Override
        public void addDigit(Vector key, int[] codes) {
            FlatVector column = (FlatVector) key;
            long[] values = RowHashes.widen(column);
            int size = size();
            for (int row = 0; row < codes.length; row++) {
                codes[row] = codes[row] * size + (column.isNull(row) ? size - 1 : (int) (values[row] - min));
            }
        }
    }
}
