package dev.skiff.storage.format.parquet.encoding;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.parquet.encoding.StoredType.Form;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Which stored types can be read as which of ours. Migrated tables hold files that Paimon did not write, so there are several. */
public final class Conversions {
    public static final long NANOS_PER_DAY = 86_400_000_000_000L;
    public static final int JULIAN_DAY_OF_1970 = 2_440_588;

    /**
     * Spark counts an INT96's microseconds from the first Julian day in a long, which wraps around for the latest timestamps.
     * They land before this day, counted from 1970, which is earlier than any that Spark can mean.
     */
    public static final long FIRST_INT96_DAY = Long.MIN_VALUE / (NANOS_PER_DAY / 1000);

    private static final long DAYS_IN_A_WRAP = -2 * FIRST_INT96_DAY;
    private static final long NANOS_LEFT_OF_A_WRAP = -2 * (Long.MIN_VALUE % (NANOS_PER_DAY / 1000)) * 1000;

    private Conversions() {}

    /** Null if the stored values are not of the type. */
    public static @Nullable Conversion find(StoredType stored, DataType type) {
        Type physical = stored.physical();
        return switch (type.kind()) {
            case BOOLEAN -> physical == Type.BOOLEAN ? Conversions::booleans : null;
            case TINYINT, SMALLINT, INT, DATE ->
                physical == Type.INT32 && stored.natural().layout() == Layout.INT
                        ? (values, validity) ->
                                new IntVector(type, ((ValueBuffer.Ints) values).values, validity, values.size)
                        : null;
            case BIGINT -> stored.isInteger() && stored.natural().kind().isInteger() ? scaled(stored, type, 1) : null;
            case FLOAT, DOUBLE -> floatingPoint(stored, type);
            case DECIMAL -> decimal(stored, (DecimalType) type);
            case STRING, BINARY -> bytes(stored, type);
            case TIME ->
                stored.isInteger()
                        ? scaled(
                                stored,
                                type,
                                nanosPerUnit(stored.natural() instanceof TimeType time ? time.precision() : 3))
                        : null;
            case TIMESTAMP, TIMESTAMP_LTZ -> timestamp(stored, (TimestampType) type);
            case INTERVAL_MONTHS, INTERVAL_MICROS, ARRAY, MAP, MULTISET, ROW, NULL, VARIANT, BLOB, OPAQUE -> null;
        };
    }

    private static FlatVector booleans(ValueBuffer values, long @Nullable [] validity) {
        int[] flags = ((ValueBuffer.Ints) values).values;
        long[] bits = Bits.none(values.size);
        for (int i = 0; i < values.size; i++) {
            bits[i >>> 6] |= (long) flags[i] << i;
        }
        return new BooleanVector(bits, validity, values.size);
    }

    private static @Nullable Conversion floatingPoint(StoredType stored, DataType type) {
        if (!stored.natural().kind().isApproximate()
                || (stored.physical() == Type.DOUBLE && type.kind() == TypeKind.FLOAT)) {
            return null;
        }
        return (values, validity) -> {
            double[] numbers = new double[values.size];
            if (values instanceof ValueBuffer.Longs longs) {
                for (int i = 0; i < numbers.length; i++) {
                    numbers[i] = Double.longBitsToDouble(longs.values[i]);
                }
            } else if (values instanceof ValueBuffer.Ints ints) {
                for (int i = 0; i < numbers.length; i++) {
                    numbers[i] = Float.intBitsToFloat(ints.values[i]);
                }
            } else if (values instanceof ValueBuffer.Binaries halves) {
                for (int i = 0; i < numbers.length; i++) {
                    numbers[i] = halves.length(i) == 0 ? 0 : half(Words.getInt(halves.data, halves.offsets[i]));
                }
            }
            return new DoubleVector(type, numbers, validity, numbers.length);
        };
    }

    private static double half(int bits) {
        int exponent = bits >> 10 & 0x1f;
        int fraction = bits & 0x3ff;
        double magnitude = switch (exponent) {
            case 0 -> Math.scalb((double) fraction, -24);
            case 0x1f -> fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
            default -> Math.scalb((double) (fraction | 0x400), exponent - 25);
        };
        return (bits & 0x8000) == 0 ? magnitude : -magnitude;
    }

    private static @Nullable Conversion bytes(StoredType stored, DataType type) {
        if (stored.form() == Form.UUID && type.kind() == TypeKind.STRING) {
            return (values, validity) ->
                    uuids((ValueBuffer.Binaries) values, type).withValidity(validity);
        }
        if (!stored.isBytes() || stored.natural().layout() != Layout.BYTES) {
            return null;
        }
        return (values, validity) -> {
            ValueBuffer.Binaries binaries = (ValueBuffer.Binaries) values;
            return new BytesVector(type, binaries.data, binaries.offsets, validity, values.size);
        };
    }

    private static FlatVector uuids(ValueBuffer.Binaries values, DataType type) {
        BytesVector.Builder texts = new BytesVector.Builder(type, values.size, 36 * values.size);
        for (int i = 0; i < values.size; i++) {
            ByteBuffer bytes = ByteBuffer.wrap(values.data, values.offsets[i], values.length(i));
            texts.append(bytes.hasRemaining() ? new UUID(bytes.getLong(), bytes.getLong()).toString() : "");
        }
        return texts.build();
    }

    private static @Nullable Conversion decimal(StoredType stored, DecimalType type) {
        if (!(stored.natural() instanceof DecimalType natural) || natural.scale() != type.scale()) {
            return null;
        }
        if (stored.isBytes()) {
            return (values, validity) -> bigEndianDecimals((ValueBuffer.Binaries) values, type, validity);
        }
        if (stored.form() == Form.UNSIGNED && type.layout() == Layout.INT128) {
            return (values, validity) -> {
                long[] words = new long[2 * values.size];
                long[] unsigned = longs(values, stored);
                for (int i = 0; i < values.size; i++) {
                    words[2 * i] = unsigned[i];
                }
                return new Int128Vector(type, words, validity, values.size);
            };
        }
        return stored.isInteger() && stored.form() == Form.ORDINARY ? scaled(stored, type, 1) : null;
    }

    private static FlatVector bigEndianDecimals(
            ValueBuffer.Binaries values, DecimalType type, long @Nullable [] validity) {
        boolean wide = type.layout() == Layout.INT128;
        long[] words = new long[wide ? 2 * values.size : values.size];
        byte[] data = values.data;
        for (int i = 0; i < values.size; i++) {
            int start = values.offsets[i];
            int length = values.length(i);
            long low = 0;
            long high = 0;
            if (length > 8) {
                int highBytes = Math.min(8, length - 8);
                low = bigEndian(data, start + length - 8, 8);
                high = bigEndian(data, start + length - 8 - highBytes, highBytes);
            } else if (length > 0) {
                low = bigEndian(data, start, length);
                high = low >> 63;
            }
            if (wide) {
                words[2 * i] = low;
                words[2 * i + 1] = high;
            } else {
                Corruption.check(high == low >> 63, "a decimal has more digits than its type");
                words[i] = low;
            }
        }
        return wide
                ? new Int128Vector(type, words, validity, values.size)
                : new LongVector(type, words, validity, values.size);
    }

    private static long bigEndian(byte[] data, int start, int length) {
        return Long.reverseBytes(Words.getLong(data, start)) >> (Long.SIZE - Byte.SIZE * length);
    }

    private static @Nullable Conversion timestamp(StoredType stored, TimestampType type) {
        if (stored.physical() == Type.INT96) {
            return (values, validity) -> julianTimestamps((ValueBuffer.Binaries) values, type, validity);
        }
        if (stored.physical() != Type.INT64) {
            return null;
        }
        long nanos = nanosPerUnit((stored.natural() instanceof TimestampType natural ? natural : type).precision());
        if (type.layout() == Layout.INT128) {
            return scaled(stored, type, nanos);
        }
        if (nanos > 1) {
            return scaled(stored, type, nanos / 1000);
        }
        return (values, validity) -> {
            long[] times = longs(values, stored);
            for (int i = 0; i < values.size; i++) {
                times[i] = Math.floorDiv(times[i], 1000);
            }
            return new LongVector(type, times, validity, values.size);
        };
    }

    /** INT96: nanoseconds of the day, which Paimon writes negative before 1970, and then the Julian day. */
    private static FlatVector julianTimestamps(
            ValueBuffer.Binaries values, TimestampType type, long @Nullable [] validity) {
        boolean wide = type.layout() == Layout.INT128;
        long[] words = new long[wide ? 2 * values.size : values.size];
        for (int i = 0; i < values.size; i++) {
            if (values.length(i) == 0) {
                continue;
            }
            long nanos = Words.getLong(values.data, values.offsets[i]);
            long days = (long) Words.getInt(values.data, values.offsets[i] + 8) - JULIAN_DAY_OF_1970;
            if (days < FIRST_INT96_DAY) {
                days += DAYS_IN_A_WRAP;
                nanos += NANOS_LEFT_OF_A_WRAP;
            }
            if (wide) {
                long low = days * NANOS_PER_DAY + nanos;
                int carry = Long.compareUnsigned(low, nanos) < 0 ? 1 : 0;
                words[2 * i] = low;
                words[2 * i + 1] = Math.multiplyHigh(days, NANOS_PER_DAY) + (nanos >> 63) + carry;
            } else {
                words[i] = Math.addExact(Math.multiplyExact(days, NANOS_PER_DAY / 1000), Math.floorDiv(nanos, 1000));
            }
        }
        return wide
                ? new Int128Vector(type, words, validity, values.size)
                : new LongVector(type, words, validity, values.size);
    }

    /** Integers times a factor, in a vector of 64 or 128 bits. */
    private static Conversion scaled(StoredType stored, DataType type, long factor) {
        if (type.layout() == Layout.INT128) {
            return (values, validity) -> {
                long[] narrow = longs(values, stored);
                long[] words = new long[2 * values.size];
                for (int i = 0; i < values.size; i++) {
                    words[2 * i] = narrow[i] * factor;
                    words[2 * i + 1] = Math.multiplyHigh(narrow[i], factor);
                }
                return new Int128Vector(type, words, validity, values.size);
            };
        }
        return (values, validity) -> {
            long[] numbers = longs(values, stored);
            for (int i = 0; factor != 1 && i < values.size; i++) {
                numbers[i] = Math.multiplyExact(numbers[i], factor);
            }
            return new LongVector(type, numbers, validity, values.size);
        };
    }

    private static long[] longs(ValueBuffer values, StoredType stored) {
        if (values instanceof ValueBuffer.Longs longs) {
            return longs.values;
        }
        int[] ints = ((ValueBuffer.Ints) values).values;
        long mask = stored.form() == Form.UNSIGNED ? 0xffff_ffffL : -1L;
        long[] widened = new long[values.size];
        for (int i = 0; i < widened.length; i++) {
            widened[i] = ints[i] & mask;
        }
        return widened;
    }

    private static long nanosPerUnit(int precision) {
        if (precision <= 3) {
            return 1_000_000;
        }
        return precision <= 6 ? 1000 : 1;
    }
}
