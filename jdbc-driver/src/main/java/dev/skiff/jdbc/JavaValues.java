package dev.skiff.jdbc;

import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.transfer.convert.JsonValues;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BlobValue;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.type.variant.Variant;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Turns the engine's values into the Java objects that JDBC's getters return.
 *
 * @param zone the connection's zone, which relates instants to wall-clock readings
 */
record JavaValues(SkiffConnection connection, ZoneId zone) {
    static final DataType WALL_CLOCK = new TimestampType(TimestampType.MAX_PRECISION, false);
    static final DataType INSTANT = new TimestampType(TimestampType.MAX_PRECISION, true);
    /** More digits than any integer type has; a larger exponent must not be expanded to find that out. */
    private static final int MAX_WHOLE_DIGITS = 400;

    /** The value as an object of its {@link JdbcType#javaClass}. */
    @Nullable
    Object standard(@Nullable Object value, DataType type) {
        if (value == null) {
            return null;
        }
        return switch (type.kind()) {
            case BINARY -> ((Bytes) value).array().clone();
            case BLOB -> blob(value, type);
            case VARIANT -> text(value, type);
            case DATE -> date(value, type, null);
            case TIME -> time(value, type, null);
            case TIMESTAMP, TIMESTAMP_LTZ -> timestamp(value, type, null);
            case ARRAY -> new SkiffArray((ArrayType) type, (List<?>) value, this);
            case ROW -> new SkiffStruct((RowType) type, (List<?>) value, this);
            case MAP, MULTISET -> map((Map<?, ?>) value, (RowType) ((ListType) type).entryType());
            case BOOLEAN,
                    TINYINT,
                    SMALLINT,
                    INT,
                    BIGINT,
                    FLOAT,
                    DOUBLE,
                    DECIMAL,
                    STRING,
                    INTERVAL_MONTHS,
                    INTERVAL_MICROS,
                    NULL,
                    OPAQUE -> value;
        };
    }

    @SuppressWarnings("unchecked")
    <T> T as(Object value, DataType type, Class<T> wanted) throws SQLException {
        Class<?> boxed = MethodType.methodType(wanted).wrap().returnType();
        Object converted =
                Number.class.isAssignableFrom(boxed) ? asNumber(value, type, boxed) : asOther(value, type, boxed);
        if (!boxed.isInstance(converted)) {
            throw cannotConvert(type, wanted.getName());
        }
        return (T) converted;
    }

    String text(Object value, DataType type) {
        return JsonValues.cell(value, type, zone);
    }

    boolean truth(Object value, DataType type) {
        if (type.kind().isNumeric()) {
            return ((Number) value).doubleValue() != 0;
        }
        return (boolean) cast(value, type, SimpleType.BOOLEAN);
    }

    /** A fraction is dropped, as Java's own conversions drop it; a value outside the range is an error. */
    long whole(Object value, DataType type, long min, long max) {
        if (type.kind().isInteger()
                && value instanceof Number integer
                && integer.longValue() >= min
                && integer.longValue() <= max) {
            return integer.longValue();
        }
        BigDecimal number = decimal(value, type);
        if (number.compareTo(BigDecimal.valueOf(min).subtract(BigDecimal.ONE)) <= 0
                || number.compareTo(BigDecimal.valueOf(max).add(BigDecimal.ONE)) >= 0) {
            throw new SkiffException(
                    ErrorCode.NUMERIC_OVERFLOW,
                    ValueText.quoted(value, type, zone) + " is outside the getter's range of " + min + " to " + max);
        }
        return number.precision() <= number.scale() ? 0 : number.longValue();
    }

    double approximate(Object value, DataType type) {
        if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        return ((Number) (value instanceof Number ? value : cast(value, type, SimpleType.DOUBLE))).doubleValue();
    }

    float single(Object value, DataType type) {
        double wide = approximate(value, type);
        if (Double.isFinite(wide) && Float.isInfinite((float) wide)) {
            throw new SkiffException(ErrorCode.NUMERIC_OVERFLOW, wide + " is outside the range of a float");
        }
        return (float) wide;
    }

    BigDecimal decimal(Object value, DataType type) {
        if (value instanceof BigDecimal number) {
            return number;
        } else if (value instanceof Boolean flag) {
            return flag ? BigDecimal.ONE : BigDecimal.ZERO;
        } else if (value instanceof Variant variant && !(variant.scalar() instanceof Variant)) {
            return decimal(Objects.requireNonNullElse(variant.scalar(), "null"), variant.type());
        } else if (!(value instanceof Number || value instanceof String)) {
            throw cannotConvert(type, "a number");
        }
        try {
            return new BigDecimal(value.toString().strip());
        } catch (NumberFormatException e) {
            throw new SkiffException(
                    ErrorCode.INVALID_CAST, ValueText.quoted(value, type, zone) + " is not a finite number", e);
        }
    }

    byte[] bytes(Object value, DataType type) {
        if (value instanceof String text) {
            return text.getBytes(StandardCharsets.UTF_8);
        } else if (value instanceof Bytes binary) {
            return binary.array().clone();
        } else if (value instanceof BlobValue blob) {
            return blob.readAll();
        } else if (value instanceof Variant) {
            return bytes(text(value, type), type);
        }
        throw cannotConvert(type, "bytes");
    }

    ReadOnlyBlob blob(Object value, DataType type) {
        return new ReadOnlyBlob(
                value instanceof BlobValue blob ? blob : new BlobValue.Inline(new Bytes(bytes(value, type))));
    }

    Date date(Object value, DataType type, @Nullable Calendar calendar) {
        return LegacyTimes.toDate(
                value instanceof LocalDate date
                        ? date
                        : wallClock(value, type, calendar).toLocalDate(),
                calendar);
    }

    Time time(Object value, DataType type, @Nullable Calendar calendar) {
        return LegacyTimes.toTime(localTime(value, type, calendar), calendar);
    }

    /** An instant is the same in every zone, so the calendar applies only to wall-clock values. */
    Timestamp timestamp(Object value, DataType type, @Nullable Calendar calendar) {
        return value instanceof Instant instant
                ? LegacyTimes.toTimestamp(instant)
                : LegacyTimes.toTimestamp(wallClock(value, type, calendar), calendar);
    }

    private LocalDateTime wallClock(Object value, DataType type, @Nullable Calendar calendar) {
        if (value instanceof LocalDateTime wallClock) {
            return wallClock;
        } else if (value instanceof LocalTime time) {
            return time.atDate(LocalDate.EPOCH);
        } else if (value instanceof Instant instant) {
            return LocalDateTime.ofInstant(
                    instant, calendar == null ? zone : calendar.getTimeZone().toZoneId());
        }
        return (LocalDateTime) cast(value, type, WALL_CLOCK);
    }

    private LocalTime localTime(Object value, DataType type, @Nullable Calendar calendar) {
        return type.kind() == TypeKind.STRING
                ? (LocalTime) cast(value, type, new TimeType(TimestampType.MAX_PRECISION))
                : wallClock(value, type, calendar).toLocalTime();
    }

    private ZonedDateTime zoned(Object value, DataType type) {
        return ((Instant) (value instanceof Instant ? value : cast(value, type, INSTANT))).atZone(zone);
    }

    private Number asNumber(Object value, DataType type, Class<?> wanted) {
        if (wanted == Byte.class) {
            return (byte) whole(value, type, Byte.MIN_VALUE, Byte.MAX_VALUE);
        } else if (wanted == Short.class) {
            return (short) whole(value, type, Short.MIN_VALUE, Short.MAX_VALUE);
        } else if (wanted == Integer.class) {
            return (int) whole(value, type, Integer.MIN_VALUE, Integer.MAX_VALUE);
        } else if (wanted == Long.class) {
            return whole(value, type, Long.MIN_VALUE, Long.MAX_VALUE);
        } else if (wanted == Float.class) {
            return single(value, type);
        } else if (wanted == Double.class) {
            return approximate(value, type);
        } else if (wanted == Number.class && value instanceof Number number) {
            return number;
        }
        BigDecimal number = decimal(value, type);
        return wanted == BigInteger.class && Math.abs(number.scale()) < MAX_WHOLE_DIGITS
                ? number.toBigInteger()
                : number;
    }

    private @Nullable Object asOther(Object value, DataType type, Class<?> wanted) throws SQLException {
        if (wanted == String.class) {
            return text(value, type);
        } else if (wanted == Boolean.class) {
            return truth(value, type);
        } else if (wanted == byte[].class) {
            return bytes(value, type);
        } else if (wanted == Blob.class) {
            return blob(value, type);
        } else if (Clob.class.isAssignableFrom(wanted)) {
            return new ReadOnlyClob(text(value, type));
        } else if (wanted == UUID.class
                && value instanceof String text
                && text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
            return UUID.fromString(text);
        } else if (type instanceof ArrayType array && (wanted == List.class || wanted.isArray())) {
            Object[] elements = new SkiffArray(array, (List<?>) value, this).getArray();
            return wanted.isArray() ? elements : Arrays.asList(elements);
        } else if (type instanceof RowType row && wanted == Map.class) {
            return new SkiffStruct(row, (List<?>) value, this).byName();
        }
        Object temporal = asTemporal(value, type, wanted);
        return temporal != null ? temporal : standard(value, type);
    }

    private @Nullable Object asTemporal(Object value, DataType type, Class<?> wanted) {
        if (wanted == LocalDate.class) {
            return wallClock(value, type, null).toLocalDate();
        } else if (wanted == LocalTime.class) {
            return localTime(value, type, null);
        } else if (wanted == LocalDateTime.class) {
            return wallClock(value, type, null);
        } else if (wanted == Instant.class) {
            return zoned(value, type).toInstant();
        } else if (wanted == OffsetDateTime.class) {
            return zoned(value, type).toOffsetDateTime();
        } else if (wanted == OffsetTime.class) {
            return (value instanceof LocalTime time
                            ? time.atDate(LocalDate.EPOCH).atZone(zone)
                            : zoned(value, type))
                    .toOffsetDateTime()
                    .toOffsetTime();
        } else if (wanted == ZonedDateTime.class) {
            return zoned(value, type);
        } else if (wanted == Calendar.class) {
            return GregorianCalendar.from(zoned(value, type));
        } else if (wanted == Date.class) {
            return date(value, type, null);
        } else if (wanted == Time.class) {
            return time(value, type, null);
        } else if (wanted == Timestamp.class || wanted == java.util.Date.class) {
            return timestamp(value, type, null);
        }
        return null;
    }

    private Map<@Nullable Object, @Nullable Object> map(Map<?, ?> pairs, RowType entry) {
        Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
        pairs.forEach((key, value) -> converted.put(
                standard(key, entry.field(0).type()),
                standard(value, entry.field(1).type())));
        return converted;
    }

    private Object cast(Object value, DataType from, DataType to) {
        if (!TypeRules.canCast(from, to)) {
            throw cannotConvert(from, JdbcType.of(to).name());
        }
        Object converted = from.equals(to) ? value : Casts.castScalar(value, from, to, zone);
        if (converted == null) {
            throw new SkiffException(
                    ErrorCode.INVALID_CAST,
                    "JSON's null cannot be read as " + JdbcType.of(to).name() + ": a cast in SQL makes it NULL");
        }
        return converted;
    }

    private static SkiffException cannotConvert(DataType type, String wanted) {
        return new SkiffException(ErrorCode.INVALID_CAST, "A value of type " + type + " cannot be read as " + wanted);
    }
}
