package dev.skiff.sql.hash;

import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;

/** A small, immutable summary of a column's values that rules out most other values, and NULL. */
public sealed interface KeySet {
    /** A set of integers answers for columns of both the INT and the LONG layout. */
    static KeySet of(FlatVector keys) {
        Layout layout = keys.type().layout();
        if (layout == Layout.INT || layout == Layout.LONG) {
            long[] values = RowHashes.widen(keys);
            long min = Long.MAX_VALUE;
            long max = Long.MIN_VALUE;
            for (int row = 0; row < keys.size(); row++) {
                if (!keys.isNull(row)) {
                    min = Math.min(min, values[row]);
                    max = Math.max(max, values[row]);
                }
            }
            long range = max - min + 1;
            if (min <= max && range > 0 && range <= Bitmap.maxBits(keys.size())) {
                return Bitmap.of(keys, values, min, (int) range);
            }
        }
        return Bloom.of(keys);
    }

    /** Writes the rows whose value may be in the set to {@code passed}, and returns their number. */
    default int select(Vector column, int[] passed) {
        FlatVector values = column.flatten();
        int count = selectIgnoringNulls(values, passed);
        if (!values.mayHaveNulls()) {
            return count;
        }
        int kept = 0;
        for (int i = 0; i < count; i++) {
            passed[kept] = passed[i];
            kept += values.isNull(passed[i]) ? 0 : 1;
        }
        return kept;
    }

    int selectIgnoringNulls(FlatVector column, int[] passed);

    /** One bit for each integer in a range, and a clear bit after it. */
    final class Bitmap implements KeySet {
        private final long[] bits;
        private final long min;
        private final int range;

        private Bitmap(long min, int range) {
            this.min = min;
            this.range = range;
            bits = Bits.none(range + 1);
        }

        static long maxBits(int keys) {
            return Math.min(1 << 30, Math.max(keys < 16 ? 1 << 16 : 1 << 24, 64L * keys));
        }

        static Bitmap of(FlatVector keys, long[] values, long min, int range) {
            Bitmap bitmap = new Bitmap(min, range);
            for (int row = 0; row < keys.size(); row++) {
                if (!keys.isNull(row)) {
                    Bits.set(bitmap.bits, (int) (values[row] - min));
                }
            }
            return bitmap;
        }

        @Override
        public int selectIgnoringNulls(FlatVector column, int[] passed) {
            long[] values = RowHashes.widen(column);
            int size = column.size();
            int count = 0;
            for (int row = 0; row < size; row++) {
                long offset = values[row] - min;
                int bit = offset >= 0 && offset < range ? (int) offset : range;
                passed[count] = row;
                count += (int) (bits[bit >>> 6] >>> bit) & 1;
            }
            return count;
        }
    }

    /** A Bloom filter that sets three bits of one word for each key. */
    final class Bloom implements KeySet {
        private static final int KEYS_PER_WORD = 4;

        private final long[] words;

        private Bloom(int keys) {
            words = new long[Integer.highestOneBit(keys / KEYS_PER_WORD + 8) * 2];
        }

        static Bloom of(FlatVector keys) {
            Bloom bloom = new Bloom(keys.size());
            for (long hash : RowHashes.of(Batch.of(keys))) {
                bloom.words[bloom.word(hash)] |= mask(hash);
            }
            return bloom;
        }

        @Override
        public int selectIgnoringNulls(FlatVector column, int[] passed) {
            long[] hashes = RowHashes.of(Batch.of(column));
            int count = 0;
            for (int row = 0; row < hashes.length; row++) {
                passed[count] = row;
                count += (~words[word(hashes[row])] & mask(hashes[row])) == 0 ? 1 : 0;
            }
            return count;
        }

        private int word(long hash) {
            return (int) (hash >>> 32) & (words.length - 1);
        }

        private static long mask(long hash) {
            return (1L << (int) hash) | (1L << (int) (hash >>> 6)) | (1L << (int) (hash >>> 12));
        }
    }
}
