package dev.skiff.storage.format.parquet.write;

import dev.skiff.storage.format.parquet.encoding.StoredType;
import dev.skiff.storage.format.parquet.encoding.ValueBuffer;
import dev.skiff.storage.format.parquet.encoding.Words;
import dev.skiff.storage.type.TypeKind;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Bounds for some values, encoded as statistics hold them. Long strings are cut, so they need not be among the values. */
record Extremes(byte[] min, byte[] max) {
    static final int MAX_LENGTH = 64;

    /** Null where readers could not use them: for INT96, and beside a NaN. There is at least one value. */
    static @Nullable Extremes of(ValueBuffer values, StoredType type) {
        if (type.physical() == Type.INT96) {
            return null;
        }
        if (type.isFloatingPoint()) {
            return ofFloatingPoint(values, type.width());
        }
        if (values instanceof ValueBuffer.Binaries binaries) {
            return ofBinaries(binaries, type);
        }
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        if (values instanceof ValueBuffer.Ints ints) {
            for (int i = 0; i < values.size; i++) {
                min = Math.min(min, ints.values[i]);
                max = Math.max(max, ints.values[i]);
            }
        } else if (values instanceof ValueBuffer.Longs longs) {
            for (int i = 0; i < values.size; i++) {
                min = Math.min(min, longs.values[i]);
                max = Math.max(max, longs.values[i]);
            }
        }
        int width = Math.max(1, type.width());
        return new Extremes(littleEndian(min, width), littleEndian(max, width));
    }

    Extremes merge(Extremes other, StoredType type) {
        return new Extremes(
                compare(min, other.min, type) <= 0 ? min : other.min,
                compare(max, other.max, type) >= 0 ? max : other.max);
    }

    private static int compare(byte[] left, byte[] right, StoredType type) {
        return switch (type.physical()) {
            case INT32 -> Integer.compare(Words.getInt(left, 0), Words.getInt(right, 0));
            case INT64 -> Long.compare(Words.getLong(left, 0), Words.getLong(right, 0));
            case FLOAT ->
                Float.compare(
                        Float.intBitsToFloat(Words.getInt(left, 0)), Float.intBitsToFloat(Words.getInt(right, 0)));
            case DOUBLE ->
                Double.compare(
                        Double.longBitsToDouble(Words.getLong(left, 0)),
                        Double.longBitsToDouble(Words.getLong(right, 0)));
            case FIXED_LEN_BYTE_ARRAY -> left[0] != right[0] ? left[0] - right[0] : Arrays.compareUnsigned(left, right);
            default -> Arrays.compareUnsigned(left, right);
        };
    }

    private static @Nullable Extremes ofFloatingPoint(ValueBuffer values, int width) {
        double min = Double.POSITIVE_INFINITY;
        double max = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < values.size; i++) {
            double value = values instanceof ValueBuffer.Longs longs
                    ? Double.longBitsToDouble(longs.values[i])
                    : Float.intBitsToFloat(((ValueBuffer.Ints) values).values[i]);
            if (Double.isNaN(value)) {
                return null;
            }
            min = value < min ? value : min;
            max = value > max ? value : max;
        }
        // The format wants a zero bound to cover both zeros.
        return new Extremes(floatingPoint(min == 0 ? -0.0 : min, width), floatingPoint(max == 0 ? 0.0 : max, width));
    }

    /** Nearly every value is ruled out by its first eight bytes, as one number. */
    private static Extremes ofBinaries(ValueBuffer.Binaries values, StoredType type) {
        // Fixed-length values are signed decimals; the others compare as unsigned bytes.
        long sign = type.width() > 0 ? 0 : Long.MIN_VALUE;
        int min = 0;
        int max = 0;
        long minPrefix = prefix(values, 0) ^ sign;
        long maxPrefix = minPrefix;
        for (int i = 1; i < values.size; i++) {
            long prefix = prefix(values, i) ^ sign;
            if (prefix < minPrefix || (prefix == minPrefix && compare(values, i, min) < 0)) {
                min = i;
                minPrefix = prefix;
            } else if (prefix > maxPrefix || (prefix == maxPrefix && compare(values, i, max) > 0)) {
                max = i;
                maxPrefix = prefix;
            }
        }
        boolean isText = type.natural().kind() == TypeKind.STRING;
        return new Extremes(
                cut(values.data, values.offsets[min], values.length(min), isText),
                upperBound(Arrays.copyOfRange(values.data, values.offsets[max], values.offsets[max + 1]), isText));
    }

    private static long prefix(ValueBuffer.Binaries values, int index) {
        int length = values.length(index);
        long word = Long.reverseBytes(Words.getLong(values.data, values.offsets[index]));
        return length >= Long.BYTES ? word : word & ~(-1L >>> (Byte.SIZE * length));
    }

    /** Compares two values that have the same prefix. */
    private static int compare(ValueBuffer.Binaries values, int left, int right) {
        if (values.length(left) <= Long.BYTES || values.length(right) <= Long.BYTES) {
            return values.length(left) - values.length(right);
        }
        int[] offsets = values.offsets;
        if (values.length(left) >= 2 * Long.BYTES && values.length(right) >= 2 * Long.BYTES) {
            long one = Long.reverseBytes(Words.getLong(values.data, offsets[left] + Long.BYTES));
            long other = Long.reverseBytes(Words.getLong(values.data, offsets[right] + Long.BYTES));
            if (one != other) {
                return Long.compareUnsigned(one, other);
            }
        }
        return Arrays.compareUnsigned(
                values.data, offsets[left], offsets[left + 1], values.data, offsets[right], offsets[right + 1]);
    }

    private static byte[] cut(byte[] data, int start, int length, boolean isText) {
        int kept = Math.min(length, MAX_LENGTH);
        while (isText && kept > 0 && kept < length && (data[start + kept] & 0xC0) == 0x80) {
            kept--;
        }
        return Arrays.copyOfRange(data, start, start + kept);
    }

    /** A prefix with its last unit raised, or the whole value where no unit can be. */
    private static byte[] upperBound(byte[] value, boolean isText) {
        if (value.length <= MAX_LENGTH) {
            return value;
        }
        byte[] prefix = cut(value, 0, value.length, isText);
        int[] units = new String(prefix, isText ? StandardCharsets.UTF_8 : StandardCharsets.ISO_8859_1)
                .codePoints()
                .toArray();
        for (int last = units.length - 1; last >= 0; last--) {
            int raised = ++units[last];
            if (raised <= (isText ? Character.MAX_CODE_POINT : 0xff) && raised != Character.MIN_SURROGATE) {
                byte[] bound = new String(units, 0, last + 1)
                        .getBytes(isText ? StandardCharsets.UTF_8 : StandardCharsets.ISO_8859_1);
                return Arrays.compareUnsigned(bound, value) > 0 ? bound : value;
            }
        }
        return value;
    }

    private static byte[] floatingPoint(double value, int width) {
        return littleEndian(
                width == Double.BYTES ? Double.doubleToLongBits(value) : Float.floatToIntBits((float) value), width);
    }

    private static byte[] littleEndian(long value, int width) {
        byte[] bytes = new byte[Long.BYTES];
        Words.putLong(bytes, 0, value);
        return Arrays.copyOf(bytes, width);
    }
}
