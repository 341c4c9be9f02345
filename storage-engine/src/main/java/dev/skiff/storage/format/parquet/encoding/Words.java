package dev.skiff.storage.format.parquet.encoding;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Little-endian numbers at any position of a byte array. */
public final class Words {
    /** Spare bytes at the end of each buffer, so that a loop may load or store this many at its last byte. */
    public static final int PADDING = 64;

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Words() {}

    public static int getInt(byte[] data, int position) {
        return (int) INTS.get(data, position);
    }

    public static long getLong(byte[] data, int position) {
        return (long) LONGS.get(data, position);
    }

    public static void putInt(byte[] data, int position, int value) {
        INTS.set(data, position, value);
    }

    public static void putLong(byte[] data, int position, long value) {
        LONGS.set(data, position, value);
    }

    /**
     * Copies a value between padded arrays, and may copy bytes after it too. Copying too many, but always as many, is faster
     * for short values: it takes no call and no branch that is hard to predict.
     */
    public static void copyPadded(byte[] source, int from, byte[] target, int to, int length) {
        if (length <= 2 * Long.BYTES) {
            putLong(target, to, getLong(source, from));
            putLong(target, to + Long.BYTES, getLong(source, from + Long.BYTES));
        } else if (length <= PADDING) {
            System.arraycopy(source, from, target, to, PADDING);
        } else {
            System.arraycopy(source, from, target, to, length);
        }
    }

    /** The number of bits that values up to {@code max} need. */
    public static int bitWidth(int max) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(max);
    }
}
