package dev.skiff.storage.sort;

import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Normalised keys: a value as one or more longs whose signed order, word by word, is the value's order. A word of a
 * string holds seven of its bytes and then the number of bytes left, so that a prefix sorts before what extends it.
 */
public final class SortWords {
    public static final int BYTES_PER_WORD = 7;
    private static final VarHandle BIG_ENDIAN_LONGS =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private SortWords() {}

    /** Sets {@code words[i]} to the given word of row {@code rows[i]}, for each i from {@code from} up to {@code to}. */
    static void fill(FlatVector column, int word, int[] rows, int from, int to, long[] words) {
        if (column instanceof LongVector longs) {
            for (int i = from; i < to; i++) {
                words[i] = longs.get(rows[i]);
            }
        } else if (column instanceof IntVector ints) {
            for (int i = from; i < to; i++) {
                words[i] = ints.get(rows[i]);
            }
        } else if (column instanceof BytesVector bytes) {
            for (int i = from; i < to; i++) {
                words[i] = wordAt(bytes.data(), bytes.start(rows[i]) + word * BYTES_PER_WORD, bytes.end(rows[i]));
            }
        } else if (column instanceof DoubleVector doubles) {
            for (int i = from; i < to; i++) {
                words[i] = ofDouble(doubles.get(rows[i]));
            }
        } else if (column instanceof Int128Vector wide) {
            for (int i = from; i < to; i++) {
                words[i] = word == 0 ? wide.high(rows[i]) : wide.low(rows[i]) ^ Long.MIN_VALUE;
            }
        } else {
            for (int i = from; i < to; i++) {
                words[i] = ((BooleanVector) column).get(rows[i]) ? 1 : 0;
            }
        }
    }

    /** Whether a value that has this content in the given word has no further word. */
    static boolean isLast(FlatVector column, int word, long content) {
        if (column instanceof BytesVector) {
            return (content & 0xFF) <= BYTES_PER_WORD;
        }
        return word == 1 || !(column instanceof Int128Vector);
    }

    public static long firstWord(BytesVector column, int row) {
        return wordAt(column.data(), column.start(row), column.end(row));
    }

    public static long ofDouble(double value) {
        long bits = Double.doubleToLongBits(value);
        return bits ^ ((bits >> 63) & Long.MAX_VALUE);
    }

    /** The first eight bytes of the range, padded with zeros, as an unsigned number. */
    public static long prefix(byte[] data, int from, int to) {
        int length = Math.min(Long.BYTES, to - from);
        if (length > 0 && from + Long.BYTES <= data.length) {
            return (long) BIG_ENDIAN_LONGS.get(data, from) & (-1L << (Byte.SIZE * (Long.BYTES - length)));
        }
        long word = 0;
        for (int i = 0; i < length; i++) {
            word |= (data[from + i] & 0xFFL) << (Byte.SIZE * (Long.BYTES - 1 - i));
        }
        return word;
    }

    /** A number in the order of the range's first bytes, which also tells whether more follow. */
    public static long wordAt(byte[] data, int start, int end) {
        long word = end - start > BYTES_PER_WORD
                ? ((long) BIG_ENDIAN_LONGS.get(data, start) & ~0xFFL) | (BYTES_PER_WORD + 1)
                : prefix(data, start, end) | (end - start);
        return word ^ Long.MIN_VALUE;
    }
}
