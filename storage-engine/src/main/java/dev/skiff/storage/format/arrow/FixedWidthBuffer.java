package dev.skiff.storage.format.arrow;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** An Arrow buffer of numbers, dates or times, which it brings to the widths and units of our layouts. */
record FixedWidthBuffer(ByteBuffer buffer, int size, long @Nullable [] validity) {
    private static final long MILLIS_PER_DAY = 86_400_000;
    private static final int MICRO_DIGITS = 6;
    private static final int NANO_DIGITS = 9;

    FlatVector toVector(ArrowType arrow, DataType type) {
        if (arrow instanceof ArrowType.Int integer) {
            long[] values = integers(integer);
            return type.layout() == Layout.INT128 ? wide(type, values, false) : narrowest(type, values);
        } else if (arrow instanceof ArrowType.Decimal decimal) {
            return decimals(type, decimal.getBitWidth());
        } else if (arrow instanceof ArrowType.Date date) {
            return narrowest(
                    type,
                    date.getUnit() == DateUnit.DAY
                            ? signed(Integer.SIZE)
                            : Arrays.stream(signed(Long.SIZE))
                                    .map(millis -> Math.floorDiv(millis, MILLIS_PER_DAY))
                                    .toArray());
        } else if (arrow instanceof ArrowType.Time time) {
            return narrowest(type, scaled(signed(time.getBitWidth()), NANO_DIGITS - ArrowTypes.digits(time.getUnit())));
        } else if (arrow instanceof ArrowType.Timestamp timestamp) {
            long[] counts = signed(Long.SIZE);
            return type.layout() == Layout.INT128
                    ? wide(type, counts, true)
                    : narrowest(type, scaled(counts, MICRO_DIGITS - ArrowTypes.digits(timestamp.getUnit())));
        }
        boolean single = type == SimpleType.FLOAT;
        checkLength(single ? Float.SIZE : Double.SIZE);
        double[] values = new double[size];
        if (single) {
            Arrays.setAll(values, row -> buffer.getFloat(row * Float.BYTES));
        } else {
            buffer.asDoubleBuffer().get(values);
        }
        return new DoubleVector(type, values, validity, size);
    }

    long[] integers(ArrowType.Int type) {
        long[] values = signed(type.getBitWidth());
        if (!type.getIsSigned()) {
            Arrays.setAll(values, row -> values[row] & (-1L >>> -type.getBitWidth()));
        }
        return values;
    }

    private long[] signed(int bits) {
        checkLength(bits);
        long[] values = new long[size];
        switch (bits) {
            case Byte.SIZE -> Arrays.setAll(values, buffer::get);
            case Short.SIZE -> Arrays.setAll(values, row -> buffer.getShort(row * Short.BYTES));
            case Integer.SIZE -> Arrays.setAll(values, row -> buffer.getInt(row * Integer.BYTES));
            default -> buffer.asLongBuffer().get(values);
        }
        return values;
    }

    /** A value of at most 38 digits is all in the low 128 bits, and one of at most 18 in the low 64. */
    private FlatVector decimals(DataType type, int bits) {
        if (bits <= Long.SIZE) {
            return narrowest(type, signed(bits));
        }
        checkLength(bits);
        int wordsEach = type.layout() == Layout.LONG ? 1 : 2;
        long[] words = new long[size * wordsEach];
        Arrays.setAll(
                words, word -> buffer.getLong(word / wordsEach * (bits / Byte.SIZE) + word % wordsEach * Long.BYTES));
        return wordsEach == 1 ? narrowest(type, words) : new Int128Vector(type, words, validity, size);
    }

    private long[] scaled(long[] counts, int digits) {
        long factor = (long) Math.pow(10, digits);
        if (factor != 1) {
            Arrays.setAll(
                    counts,
                    row -> validity == null || Bits.get(validity, row) ? Math.multiplyExact(counts[row], factor) : 0);
        }
        return counts;
    }

    private FlatVector narrowest(DataType type, long[] values) {
        return type.layout() == Layout.INT
                ? new IntVector(
                        type,
                        Arrays.stream(values).mapToInt(value -> (int) value).toArray(),
                        validity,
                        size)
                : new LongVector(type, values, validity, size);
    }

    private FlatVector wide(DataType type, long[] values, boolean signed) {
        long[] words = new long[2 * size];
        for (int row = 0; row < size; row++) {
            words[2 * row] = values[row];
            words[2 * row + 1] = signed ? values[row] >> 63 : 0;
        }
        return new Int128Vector(type, words, validity, size);
    }

    private void checkLength(int bits) {
        ArrowDecoder.require(
                bits >= Byte.SIZE && (long) size * bits <= (long) buffer.remaining() * Byte.SIZE,
                "a buffer is too short");
    }
}
