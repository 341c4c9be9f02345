package dev.skiff.storage.index.file;

import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * A column's values as indexes hold them. A key is the {@link Bytes} of a string or binary value, or else a Long; keys of one
 * type are ordered as their values are.
 */
record IndexKeys(DataType type) {
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final long MICROS_PER_MILLI = 1000;
    private static final int MILLI_DIGITS = 3;

    /** The key of a row that is not NULL. */
    Object of(FlatVector values, int row) {
        if (values instanceof BytesVector bytes) {
            return new Bytes(bytes.getBytes(row));
        }
        if (values instanceof BooleanVector flags) {
            return flags.get(row) ? 1L : 0L;
        }
        if (values instanceof IntVector ints) {
            return (long) ints.get(row);
        }
        if (values instanceof DoubleVector numbers) {
            double number = numbers.get(row);
            return flipNegative(
                    type.kind() == TypeKind.FLOAT
                            ? Float.floatToIntBits((float) number)
                            : Double.doubleToLongBits(number));
        }
        if (values instanceof LongVector longs) {
            return Math.floorDiv(longs.get(row), unit());
        }
        return Timestamps.toMicros(Timestamps.asInstant(Objects.requireNonNull(values.getObject(row))));
    }

    Object of(Object literal) {
        return of(Vector.of(type, literal), 0);
    }

    /** Whether different values have different keys. Others share theirs only with neighbours, which serves equality. */
    boolean areExact() {
        return type.layout() != Layout.INT128 && !(type instanceof TimeType time && time.precision() > MILLI_DIGITS);
    }

    boolean areFixed() {
        return type.layout() != Layout.BYTES;
    }

    /** The number that Paimon stores and hashes. */
    long bits(Object key) {
        return type.kind().isApproximate() ? flipNegative((Long) key) : (Long) key;
    }

    int sizeOf(Object key) {
        return key instanceof Bytes bytes ? Integer.BYTES + bytes.array().length : width();
    }

    void write(Object key, IndexOutput out) {
        if (key instanceof Bytes bytes) {
            out.putInt(bytes.array().length).put(bytes.array());
        } else {
            out.putNumber(bits(key), width());
        }
    }

    Object read(ByteBuffer in) {
        if (!areFixed()) {
            int length = in.getInt();
            Objects.checkIndex(length, in.remaining() + 1);
            byte[] bytes = new byte[length];
            in.get(bytes);
            return new Bytes(bytes);
        }
        long stored = switch (width()) {
            case Byte.BYTES -> in.get();
            case Short.BYTES -> in.getShort();
            case Integer.BYTES -> in.getInt();
            default -> in.getLong();
        };
        return bits(stored);
    }

    private int width() {
        TypeKind kind = type.kind();
        if (kind == TypeKind.BOOLEAN || kind == TypeKind.TINYINT) {
            return Byte.BYTES;
        }
        if (kind == TypeKind.SMALLINT) {
            return Short.BYTES;
        }
        return type.layout() == Layout.INT || kind == TypeKind.FLOAT || kind == TypeKind.TIME
                ? Integer.BYTES
                : Long.BYTES;
    }

    /** Times count in milliseconds, and so do timestamps that have no finer digits. */
    private long unit() {
        if (type instanceof TimestampType timestamp && timestamp.precision() <= MILLI_DIGITS) {
            return MICROS_PER_MILLI;
        }
        return type instanceof TimeType ? NANOS_PER_MILLI : 1;
    }

    /** Turns the bits of a floating-point number into a long of the same order, and back. */
    private long flipNegative(long bits) {
        long magnitude = type.kind() == TypeKind.FLOAT ? Integer.MAX_VALUE : Long.MAX_VALUE;
        return bits < 0 ? bits ^ magnitude : bits;
    }
}
