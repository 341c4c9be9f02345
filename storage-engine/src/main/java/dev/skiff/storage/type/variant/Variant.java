package dev.skiff.storage.type.variant;

import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.type.VariantType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A VARIANT value or a part of one, read where it lies. In a vector a value is its {@link Keys} and then its own bytes. Two are
 * equal if they are encoded alike, which values of the same meaning need not be.
 */
public final class Variant {
    /** What a value is. NULL is JSON's, not SQL's. */
    public enum Kind {
        NULL,
        BOOLEAN,
        INTEGER,
        DECIMAL,
        FLOAT,
        DOUBLE,
        STRING,
        BINARY,
        DATE,
        TIMESTAMP,
        INSTANT,
        UUID,
        OBJECT,
        ARRAY
    }

    private static final int MICROSECONDS = 6;

    private final Keys keys;
    private final byte[] bytes;
    private final int start;
    private final int limit;
    private final int basicType;
    private final int details;

    /** The value that begins at {@code start}, and ends at or before {@code limit}. */
    public Variant(Keys keys, byte[] bytes, int start, int limit) {
        int header = Encoding.unsigned(bytes, start, 1, limit);
        this.keys = keys;
        this.bytes = bytes;
        this.start = start;
        this.limit = limit;
        basicType = header & 3;
        details = header >> 2;
    }

    /** The value in a vector's bytes. */
    public static Variant of(byte[] bytes, int from, int to) {
        Keys keys = new Keys(bytes, from, to);
        return new Variant(keys, bytes, keys.end(), to);
    }

    public Keys keys() {
        return keys;
    }

    /** The array in which the value's own bytes lie, from {@link #start} to {@link #end}. */
    public byte[] bytes() {
        return bytes;
    }

    public int start() {
        return start;
    }

    public int end() {
        int end = switch (basicType) {
            case Encoding.SHORT_STRING -> start + 1 + details;
            case Encoding.PRIMITIVE -> start + 1 + primitiveLength();
            default -> memberStart(size());
        };
        Encoding.check(end > start && end <= limit);
        return end;
    }

    public Kind kind() {
        if (basicType != Encoding.PRIMITIVE) {
            return basicType == Encoding.SHORT_STRING
                    ? Kind.STRING
                    : basicType == Encoding.OBJECT ? Kind.OBJECT : Kind.ARRAY;
        }
        return switch (details) {
            case Encoding.NULL -> Kind.NULL;
            case Encoding.TRUE, Encoding.FALSE -> Kind.BOOLEAN;
            case Encoding.INT8, Encoding.INT16, Encoding.INT32, Encoding.INT64 -> Kind.INTEGER;
            case Encoding.DECIMAL4, Encoding.DECIMAL8, Encoding.DECIMAL16 -> Kind.DECIMAL;
            case Encoding.FLOAT -> Kind.FLOAT;
            case Encoding.DOUBLE -> Kind.DOUBLE;
            case Encoding.STRING -> Kind.STRING;
            case Encoding.BINARY -> Kind.BINARY;
            case Encoding.DATE -> Kind.DATE;
            case Encoding.TIMESTAMP -> Kind.TIMESTAMP;
            case Encoding.INSTANT -> Kind.INSTANT;
            case Encoding.UUID -> Kind.UUID;
            default -> throw Encoding.malformed();
        };
    }

    /** The number of an object's fields or an array's elements. */
    public int size() {
        return Encoding.unsigned(bytes, start + 1, countWidth(), limit);
    }

    /** An array's element, or the value of an object's field. Fields are in the order of their names. */
    public Variant member(int position) {
        return new Variant(keys, bytes, memberStart(position), limit);
    }

    /** The name of an object's field, as UTF-8. */
    public byte[] nameBytes(int position) {
        return keys.name(keyId(position));
    }

    public String name(int position) {
        return new String(nameBytes(position), StandardCharsets.UTF_8);
    }

    /** The position of an object's field, or -1. Writers disagree on the order of names, so all are looked at. */
    public int find(byte[] name) {
        int size = basicType == Encoding.OBJECT ? size() : 0;
        for (int position = 0; position < size; position++) {
            if (keys.isNamed(keyId(position), name)) {
                return position;
            }
        }
        return -1;
    }

    /** Null if this is no object, or has no such field. */
    public @Nullable Variant field(byte[] name) {
        int position = find(name);
        return position < 0 ? null : member(position);
    }

    /** An integer, a date's days, or a timestamp's microseconds. */
    public long longValue() {
        return signed(start + 1, end());
    }

    private boolean booleanValue() {
        return details == Encoding.TRUE;
    }

    /** A DOUBLE or a FLOAT. */
    public double doubleValue() {
        return details == Encoding.FLOAT
                ? Float.intBitsToFloat((int) longValue())
                : Double.longBitsToDouble(longValue());
    }

    /** An integer or a decimal. Shredding changes a decimal's scale, so zeros at the end of its fraction do not count. */
    public BigDecimal decimalValue() {
        if (kind() == Kind.INTEGER) {
            return BigDecimal.valueOf(longValue());
        }
        byte[] bigEndian = new byte[end() - start - 2];
        for (int i = 0; i < bigEndian.length; i++) {
            bigEndian[i] = bytes[start + 1 + bigEndian.length - i];
        }
        BigDecimal value = new BigDecimal(new BigInteger(bigEndian), bytes[start + 1] & 0xFF).stripTrailingZeros();
        return value.scale() < 0 ? value.setScale(0) : value;
    }

    /** Where the content of a string or binary value begins. It goes on to {@link #end}. */
    public int contentStart() {
        return start + 1 + (basicType == Encoding.SHORT_STRING ? 0 : Integer.BYTES);
    }

    /** The value as a scalar of {@link #type}: itself, if it is an object or an array. */
    public @Nullable Object scalar() {
        return switch (kind()) {
            case NULL -> null;
            case BOOLEAN -> booleanValue();
            case INTEGER -> longValue();
            case DECIMAL -> decimalValue();
            case FLOAT -> (float) doubleValue();
            case DOUBLE -> doubleValue();
            case STRING -> new String(bytes, contentStart(), end() - contentStart(), StandardCharsets.UTF_8);
            case BINARY -> new Bytes(Arrays.copyOfRange(bytes, contentStart(), end()));
            case DATE -> LocalDate.ofEpochDay(longValue());
            case TIMESTAMP -> LocalDateTime.ofInstant(Timestamps.ofMicros(longValue()), ZoneOffset.UTC);
            case INSTANT -> Timestamps.ofMicros(longValue());
            case UUID -> {
                ByteBuffer halves = ByteBuffer.wrap(bytes, start + 1, end() - start - 1);
                yield new UUID(halves.getLong(), halves.getLong()).toString();
            }
            case OBJECT, ARRAY -> this;
        };
    }

    /** The SQL type that holds the value as it is. */
    public DataType type() {
        return switch (kind()) {
            case NULL -> SimpleType.NULL;
            case BOOLEAN -> SimpleType.BOOLEAN;
            case INTEGER -> SimpleType.BIGINT;
            case DECIMAL -> {
                BigDecimal value = decimalValue();
                yield new DecimalType(Math.max(value.precision(), value.scale()), value.scale());
            }
            case FLOAT -> SimpleType.FLOAT;
            case DOUBLE -> SimpleType.DOUBLE;
            case STRING, UUID -> StringType.STRING;
            case BINARY -> BinaryType.BYTES;
            case DATE -> SimpleType.DATE;
            case TIMESTAMP, INSTANT -> new TimestampType(MICROSECONDS, details == Encoding.INSTANT);
            case OBJECT, ARRAY -> VariantType.VARIANT;
        };
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Variant that
                && Arrays.equals(bytes, start, end(), that.bytes, that.start, that.end())
                && Arrays.equals(
                        keys.bytes(), keys.start(), keys.end(), that.keys.bytes(), that.keys.start(), that.keys.end());
    }

    @Override
    public int hashCode() {
        return ByteBuffer.wrap(bytes, start, end() - start).hashCode();
    }

    /** Its JSON, with instants in UTC. */
    @Override
    public String toString() {
        return VariantJson.text(this, ZoneOffset.UTC);
    }

    int keyId(int position) {
        return Encoding.unsigned(bytes, start + 1 + countWidth() + position * idWidth(), idWidth(), limit);
    }

    private int countWidth() {
        return (details & (basicType == Encoding.OBJECT ? 16 : 4)) == 0 ? 1 : Integer.BYTES;
    }

    private int idWidth() {
        return basicType == Encoding.OBJECT ? (details >> 2 & 3) + 1 : 0;
    }

    private int memberStart(int position) {
        int size = size();
        int width = (details & 3) + 1;
        int offsets = start + 1 + countWidth() + size * idWidth();
        return offsets + (size + 1) * width + Encoding.unsigned(bytes, offsets + position * width, width, limit);
    }

    private int primitiveLength() {
        return switch (details) {
            case Encoding.NULL, Encoding.TRUE, Encoding.FALSE -> 0;
            case Encoding.INT8 -> 1;
            case Encoding.INT16 -> 2;
            case Encoding.INT32, Encoding.DATE, Encoding.FLOAT -> 4;
            case Encoding.INT64, Encoding.DOUBLE, Encoding.TIMESTAMP, Encoding.INSTANT -> 8;
            case Encoding.DECIMAL4 -> 1 + 4;
            case Encoding.DECIMAL8 -> 1 + 8;
            case Encoding.DECIMAL16 -> 1 + 16;
            case Encoding.UUID -> 16;
            case Encoding.STRING, Encoding.BINARY -> 4 + Encoding.unsigned(bytes, start + 1, 4, limit);
            default -> throw Encoding.malformed();
        };
    }

    private long signed(int from, int to) {
        long value = bytes[to - 1];
        for (int i = to - 2; i >= from; i--) {
            value = value << Byte.SIZE | (bytes[i] & 0xFF);
        }
        return value;
    }
}
