package dev.skiff.storage.row;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.TimestampType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Where things lie in a binary row: a header with the row kind and one null bit a field, a slot of eight bytes for each
 * field, and then the values that do not fit a slot. Numbers are little-endian.
 */
final class RowLayout {
    static final int SLOT = 8;
    static final int MAX_INLINE_BYTES = 7;
    static final int INLINE_MARK = 0x80;
    static final int WIDE_DECIMAL_BYTES = 16;
    static final long NANOS_PER_MILLI = 1_000_000;

    private static final int KIND_BITS = 8;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private RowLayout() {}

    /** The offset of a field's slot; for {@code field == fieldCount}, that of the variable area. */
    static int slot(int fieldCount, int field) {
        return ((fieldCount + KIND_BITS + 63) / 64 + field) * SLOT;
    }

    static int nullByte(int field) {
        return (field + KIND_BITS) / 8;
    }

    static int nullMask(int field) {
        return 1 << (field % 8);
    }

    /** Timestamps finer than a millisecond keep their milliseconds in the variable area, and the rest in the slot. */
    static boolean isWideTimestamp(DataType type) {
        return type instanceof TimestampType timestamp && timestamp.precision() > 3;
    }

    static long word(byte[] bytes, int offset) {
        return (long) WORDS.get(bytes, offset);
    }

    static void putWord(byte[] bytes, int offset, long word) {
        WORDS.set(bytes, offset, word);
    }
}
