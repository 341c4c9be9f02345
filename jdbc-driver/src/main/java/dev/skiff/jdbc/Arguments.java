package dev.skiff.jdbc;

import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Struct;
import java.sql.Time;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the Java objects that JDBC's setters take into the engine's values, without rounding them. The type that the
 * statement expects settles only what an object leaves open, such as whether a Timestamp is an instant or a wall clock.
 */
record Arguments(ZoneId zone) {
    private static final int MICRO_DIGITS = TimestampType.MAX_LONG_PRECISION;
    private static final int NANO_DIGITS = TimestampType.MAX_PRECISION;

    /** Whether the conversion of this object depends on the expected type, which takes planning to find. */
    static boolean needsExpectedType(@Nullable Object value) {
        return value != null
                && !(value instanceof Number
                        || value instanceof String
                        || value instanceof Boolean
                        || value instanceof Temporal);
    }

    static boolean hasSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return true;
            }
        }
        return false;
    }

    /** Half of a surrogate pair has no form in UTF-8, and would be stored as a question mark. */
    static String wellFormed(String text) {
        if (hasSurrogate(text) && !StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
            throw new SkiffException(
                    ErrorCode.INVALID_CAST, "The text is not Unicode: it has half of a surrogate pair");
        }
        return text;
    }

    ParameterValue of(@Nullable Object value, DataType expected, @Nullable Calendar calendar) throws SQLException {
        if (value == null) {
            return ParameterValue.NULL;
        } else if (value instanceof ParameterValue converted) {
            return converted;
        } else if (value instanceof String text) {
            return new ParameterValue(StringType.STRING, wellFormed(text));
        } else if (value instanceof Number number) {
            return number(number);
        } else if (value instanceof Temporal temporal) {
            return temporal(temporal);
        } else if (value instanceof Boolean) {
            return new ParameterValue(SimpleType.BOOLEAN, value);
        } else if (value instanceof java.util.Date date) {
            return legacy(date, expected, calendar);
        } else if (value instanceof Calendar moment) {
            return legacy(moment.getTime(), expected, moment);
        } else if (value instanceof byte[] bytes) {
            return new ParameterValue(BinaryType.BYTES, new Bytes(bytes.clone()));
        } else if (value instanceof Blob blob) {
            return of(
                    blob.length() == 0 ? new byte[0] : blob.getBytes(1, Math.toIntExact(blob.length())),
                    expected,
                    null);
        } else if (value instanceof Clob clob) {
            return of(clob.length() == 0 ? "" : clob.getSubString(1, Math.toIntExact(clob.length())), expected, null);
        } else if (value instanceof CharSequence
                || value instanceof Character
                || value instanceof UUID
                || value instanceof URL) {
            return of(value.toString(), expected, null);
        } else if (value instanceof InputStream bytes) {
            return of(StreamArguments.bytes(bytes, StreamArguments.TO_THE_END), expected, null);
        } else if (value instanceof Reader text) {
            return of(StreamArguments.text(text, StreamArguments.TO_THE_END), expected, null);
        } else if (value instanceof SQLXML xml) {
            return of(xml.getString(), expected, null);
        } else if (value instanceof Duration) {
            return new ParameterValue(SimpleType.INTERVAL_HOURS, value);
        } else if (value instanceof Period period && period.equals(period.withDays(0))) {
            return new ParameterValue(SimpleType.INTERVAL_MONTHS, value);
        }
        return nested(value, expected);
    }

    private static ParameterValue number(Number number) {
        if (number instanceof Long) {
            return new ParameterValue(SimpleType.BIGINT, number);
        } else if (number instanceof Integer || number instanceof Short || number instanceof Byte) {
            return new ParameterValue(SimpleType.INT, number.intValue());
        } else if (number instanceof Double || number instanceof Float) {
            return new ParameterValue(number instanceof Float ? SimpleType.FLOAT : SimpleType.DOUBLE, number);
        }
        return decimal(number instanceof BigDecimal exact ? exact : new BigDecimal(number.toString()));
    }

    /** The precision is one of two, so that the values of a batch mostly share their type. */
    static ParameterValue decimal(BigDecimal number) {
        long wholeDigits = number.signum() == 0 ? 0 : Math.max(0, (long) number.precision() - number.scale());
        if (wholeDigits > DecimalType.MAX_PRECISION) {
            throw new SkiffException(
                    ErrorCode.NUMERIC_OVERFLOW, number + " has more than the 38 digits that a DECIMAL can hold");
        }
        int scale = (int) Math.max(0, Math.min(number.scale(), DecimalType.MAX_PRECISION - wholeDigits));
        boolean vanishes = (long) number.scale() - number.precision() > DecimalType.MAX_PRECISION;
        BigDecimal fitted = (vanishes ? BigDecimal.ZERO : number).setScale(scale, RoundingMode.HALF_UP);
        if (fitted.precision() > DecimalType.MAX_PRECISION) {
            return decimal(fitted);
        }
        boolean fitsLong = wholeDigits + scale <= DecimalType.MAX_LONG_PRECISION;
        return new ParameterValue(
                new DecimalType(fitsLong ? DecimalType.MAX_LONG_PRECISION : DecimalType.MAX_PRECISION, scale), fitted);
    }

    @SuppressWarnings({"JavaLocalDateTimeGetNano", "JavaInstantGetSecondsGetNano"})
    private ParameterValue temporal(Temporal value) {
        if (value instanceof LocalDateTime wallClock) {
            return new ParameterValue(new TimestampType(digits(wallClock.getNano()), false), value);
        } else if (value instanceof LocalDate) {
            return new ParameterValue(SimpleType.DATE, value);
        } else if (value instanceof LocalTime) {
            return new ParameterValue(new TimeType(NANO_DIGITS), value);
        } else if (value instanceof OffsetTime time) {
            return temporal(time.atDate(LocalDate.EPOCH).atZoneSameInstant(zone).toLocalTime());
        } else if (value instanceof Instant || value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            Instant instant = Instant.from(value);
            return new ParameterValue(new TimestampType(digits(instant.getNano()), true), instant);
        }
        throw unknown(value);
    }

    private ParameterValue legacy(java.util.Date value, DataType expected, @Nullable Calendar calendar) {
        if (value instanceof Date) {
            return temporal(LegacyTimes.toWallClock(value, calendar).toLocalDate());
        } else if (value instanceof Time) {
            return temporal(LegacyTimes.toWallClock(value, calendar).toLocalTime());
        }
        return temporal(
                expected.kind() == TypeKind.TIMESTAMP_LTZ
                        ? LegacyTimes.toInstant(value)
                        : LegacyTimes.toWallClock(value, calendar));
    }

    private ParameterValue nested(Object value, DataType expected) throws SQLException {
        if (value instanceof SkiffArray array && keepsItsMeaning(array.type(), expected)) {
            return new ParameterValue(array.type(), array.content());
        } else if (value instanceof SkiffStruct struct && keepsItsMeaning(struct.type(), expected)) {
            return new ParameterValue(struct.type(), struct.fields());
        } else if (value instanceof Array array) {
            return nested(array.getArray(), expected);
        } else if (value instanceof Struct struct) {
            return row(Arrays.asList(struct.getAttributes()), expected);
        } else if (value instanceof Map<?, ?> pairs) {
            return expected instanceof RowType row ? row(byName(pairs, row), row) : map(pairs, expected);
        } else if (value instanceof Collection<?> || value.getClass().isArray()) {
            List<?> items = value instanceof Collection<?> collection
                    ? new ArrayList<>(collection)
                    : IntStream.range(0, java.lang.reflect.Array.getLength(value))
                            .mapToObj(i -> java.lang.reflect.Array.get(value, i))
                            .toList();
            return expected instanceof RowType
                    ? row(items, expected)
                    : array(items, expected instanceof ArrayType array ? array.element() : SimpleType.NULL);
        }
        throw unknown(value);
    }

    /** A value that was made from Timestamps before its target was known has wall clocks where instants may be meant. */
    private static boolean keepsItsMeaning(DataType own, DataType expected) {
        return TypeRules.hasInstants(own) || !TypeRules.hasInstants(expected);
    }

    ParameterValue array(Collection<?> items, DataType expectedElement) throws SQLException {
        List<ParameterValue> elements = new ArrayList<>();
        for (Object item : items) {
            elements.add(of(item, expectedElement, null));
        }
        return arrayOf(elements, expectedElement);
    }

    ParameterValue arrayOf(List<ParameterValue> elements, DataType expectedElement) {
        DataType common = SimpleType.NULL;
        for (ParameterValue element : elements) {
            DataType wider = TypeRules.commonType(common, element.type());
            if (wider == null) {
                throw new SkiffException(
                        ErrorCode.TYPE_MISMATCH,
                        "One collection cannot hold both " + common + " and " + element.type());
            }
            common = wider;
        }
        DataType type = common == SimpleType.NULL ? expectedElement : common;
        return new ParameterValue(
                new ArrayType(type),
                elements.stream().map(element -> element.as(type, zone)).toList());
    }

    ParameterValue row(List<?> items, DataType expected) throws SQLException {
        List<Field> fields = new ArrayList<>();
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < items.size(); i++) {
            Field wanted = expected instanceof RowType row && i < row.size()
                    ? row.field(i)
                    : new Field("f" + i, SimpleType.NULL);
            ParameterValue field = of(items.get(i), wanted.type(), null);
            fields.add(new Field(wanted.name(), field.type()));
            values.add(field.value());
        }
        return new ParameterValue(new RowType(fields), values);
    }

    private ParameterValue map(Map<?, ?> pairs, DataType expected) throws SQLException {
        List<DataType> wanted = expected instanceof ListType list && !(list instanceof ArrayType)
                ? ((RowType) list.entryType()).types()
                : List.of(SimpleType.NULL, SimpleType.NULL);
        ParameterValue keys = array(pairs.keySet(), wanted.get(0));
        ParameterValue values = array(pairs.values(), wanted.get(1));
        Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
        for (int i = 0; i < pairs.size(); i++) {
            converted.put(keys.items().get(i), values.items().get(i));
        }
        if (converted.size() < pairs.size()) {
            throw new SkiffException(ErrorCode.INVALID_ARGUMENT, "Two keys of the map are the same value in SQL");
        }
        DataType keyType = ((ArrayType) keys.type()).element();
        DataType valueType = ((ArrayType) values.type()).element();
        return new ParameterValue(
                expected instanceof MultisetType && valueType == SimpleType.INT
                        ? new MultisetType(keyType, true)
                        : new MapType(keyType, valueType),
                converted);
    }

    private static List<?> byName(Map<?, ?> pairs, RowType row) {
        for (Object name : pairs.keySet()) {
            if (!(name instanceof String field) || row.indexOf(field) < 0) {
                throw new SkiffException(ErrorCode.UNKNOWN_COLUMN, row + " has no field '" + name + "'");
            }
        }
        return row.names().stream().map(pairs::get).toList();
    }

    private static int digits(int nanos) {
        return nanos % 1000 == 0 ? MICRO_DIGITS : NANO_DIGITS;
    }

    private static SkiffException unknown(Object value) {
        return new SkiffException(
                ErrorCode.TYPE_MISMATCH,
                "An object of " + value.getClass() + " has no SQL type; give it as a string or a number");
    }
}
