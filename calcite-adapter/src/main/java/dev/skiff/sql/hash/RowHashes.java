package dev.skiff.sql.hash;

import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** 64-bit hashes that depend on the values alone, and in which every bit is usable. An INT hashes as the same BIGINT. */
public final class RowHashes {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    /** 2^64 divided by the golden ratio: a product with it spreads neighbouring numbers over its high bits. */
    static final long GOLDEN = 0x9E3779B97F4A7C15L;

    private static final long NULL_WORD = 0x5851F42D4C957F2DL;

    private RowHashes() {}

    public static long[] of(Batch keys) {
        long[] hashes = new long[keys.size()];
        for (Vector key : keys.columns()) {
            mixIn(wordsWithNulls(Chars.trim(key)), hashes);
        }
        return hashes;
    }

    private static void mixIn(long[] words, long[] hashes) {
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = mix(hashes[row] * 31 + words[row]);
        }
    }

    /** The values of a column of the INT or LONG layout. */
    public static long[] widen(FlatVector column) {
        if (column instanceof LongVector longs) {
            return longs.values();
        }
        int[] ints = ((IntVector) column).values();
        long[] longs = new long[column.size()];
        for (int row = 0; row < longs.length; row++) {
            longs[row] = ints[row];
        }
        return longs;
    }

    static long mix(long word) {
        long hash = (word + GOLDEN) * 0xBF58476D1CE4E5B9L;
        hash = (hash ^ hash >>> 32) * 0x94D049BB133111EBL;
        return hash ^ hash >>> 29;
    }

    static long[] ofBytes(BytesVector values) {
        long[] hashes = new long[values.size()];
        byte[] data = values.data();
        int[] offsets = values.offsets();
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = ofBytes(data, offsets[row], offsets[row + 1]);
        }
        return hashes;
    }

    private static long ofBytes(byte[] data, int from, int to) {
        long hash = (long) to - from;
        int next = from;
        for (; next + Long.BYTES <= to; next += Long.BYTES) {
            hash = (hash ^ (long) LONGS.get(data, next)) * GOLDEN;
            hash ^= hash >>> 32;
        }
        long tail = 0;
        if (next + Long.BYTES <= data.length) {
            tail = (long) LONGS.get(data, next) & ((1L << (8 * (to - next))) - 1);
        } else {
            for (int i = next; i < to; i++) {
                tail |= (data[i] & 0xFFL) << (8 * (i - next));
            }
        }
        return mix(hash * GOLDEN + tail);
    }

    private static long[] wordsWithNulls(Vector key) {
        if (key instanceof DictionaryVector encoded && encoded.dictionary().size() < key.size()) {
            long[] entries = wordsWithNulls(encoded.dictionary());
            int[] ids = encoded.ids();
            long[] words = new long[key.size()];
            for (int row = 0; row < words.length; row++) {
                words[row] = entries[ids[row]];
            }
            return words;
        }
        FlatVector column = key.flatten();
        long[] words = words(column);
        if (column.mayHaveNulls()) {
            words = Arrays.copyOf(words, column.size());
            for (int row = 0; row < words.length; row++) {
                words[row] = column.isNull(row) ? NULL_WORD : words[row];
            }
        }
        return words;
    }

    private static long[] words(FlatVector column) {
        if (column instanceof LongVector || column instanceof IntVector || column instanceof DoubleVector) {
            return NormalizedKeys.orderedWords(column);
        }
        if (!(column instanceof Int128Vector wide)) {
            return ofBytes(column instanceof BytesVector plain ? plain : NormalizedKeys.encode(Batch.of(column)));
        }
        long[] words = new long[column.size()];
        for (int row = 0; row < words.length; row++) {
            words[row] = wide.high(row) * GOLDEN + wide.low(row);
        }
        return words;
    }
}
