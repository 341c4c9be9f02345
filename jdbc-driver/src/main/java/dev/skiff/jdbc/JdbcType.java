package dev.skiff.jdbc;

import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Date;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Period;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A data type as JDBC describes it. Column listings, result metadata and the list of types all come from here, so they
 * agree.
 *
 * @param code one of {@link Types}
 * @param name a spelling that DDL accepts once a tool has added the precision and scale in brackets
 * @param javaClass what {@code getObject} returns
 */
record JdbcType(int code, String name, Class<?> javaClass, int precision, int scale) {
    private static final int TIME_LENGTH = "00:00:00".length();
    private static final int DATE_LENGTH = "2000-01-01".length();
    private static final int TIMESTAMP_LENGTH = DATE_LENGTH + 1 + TIME_LENGTH;

    static JdbcType of(DataType type) {
        return switch (type.kind()) {
            case BOOLEAN -> new JdbcType(Types.BOOLEAN, "BOOLEAN", Boolean.class, 1, 0);
            case TINYINT -> new JdbcType(Types.TINYINT, "TINYINT", Integer.class, 3, 0);
            case SMALLINT -> new JdbcType(Types.SMALLINT, "SMALLINT", Integer.class, 5, 0);
            case INT -> new JdbcType(Types.INTEGER, "INTEGER", Integer.class, 10, 0);
            case BIGINT -> new JdbcType(Types.BIGINT, "BIGINT", Long.class, 19, 0);
            case FLOAT -> new JdbcType(Types.REAL, "FLOAT", Float.class, 7, 0);
            case DOUBLE -> new JdbcType(Types.DOUBLE, "DOUBLE", Double.class, 15, 0);
            case DECIMAL ->
                new JdbcType(
                        Types.DECIMAL,
                        "DECIMAL",
                        BigDecimal.class,
                        ((DecimalType) type).precision(),
                        ((DecimalType) type).scale());
            case STRING -> text((StringType) type);
            case BINARY -> binary((BinaryType) type);
            case DATE -> new JdbcType(Types.DATE, "DATE", Date.class, DATE_LENGTH, 0);
            case TIME -> temporal(Types.TIME, "TIME", Time.class, TIME_LENGTH, ((TimeType) type).precision());
            // Spark cannot read a table that has a TIMESTAMP_WITH_TIMEZONE, so only the name tells these two apart.
            case TIMESTAMP, TIMESTAMP_LTZ ->
                temporal(
                        Types.TIMESTAMP,
                        type.kind().name(),
                        Timestamp.class,
                        TIMESTAMP_LENGTH,
                        ((TimestampType) type).precision());
            case INTERVAL_MONTHS -> new JdbcType(Types.OTHER, type.toString(), Period.class, 0, 0);
            case INTERVAL_MICROS -> new JdbcType(Types.OTHER, type.toString(), Duration.class, 0, 0);
            case ARRAY -> new JdbcType(Types.ARRAY, ((ArrayType) type).toString(), Array.class, 0, 0);
            case MAP, MULTISET -> new JdbcType(Types.OTHER, type.toString(), Map.class, 0, 0);
            case ROW -> new JdbcType(Types.STRUCT, type.toString(), Struct.class, 0, 0);
            case NULL -> new JdbcType(Types.NULL, "NULL", Object.class, 0, 0);
            case VARIANT -> new JdbcType(Types.VARCHAR, "VARIANT", String.class, Integer.MAX_VALUE, 0);
            case BLOB -> new JdbcType(Types.BLOB, "BLOB", Blob.class, Integer.MAX_VALUE, 0);
            case OPAQUE -> new JdbcType(Types.OTHER, type.toString(), Object.class, 0, 0);
        };
    }

    boolean isNumber() {
        return Number.class.isAssignableFrom(javaClass);
    }

    boolean isText() {
        return javaClass == String.class;
    }

    @Nullable
    Integer columnSize() {
        return precision == 0 ? null : precision;
    }

    @Nullable
    Integer decimalDigits() {
        return code == Types.TIME
                        || code == Types.TIMESTAMP
                        || (isNumber() && code != Types.REAL && code != Types.DOUBLE)
                ? scale
                : null;
    }

    @Nullable
    Integer radix() {
        return isNumber() ? 10 : null;
    }

    /** The most bytes that a string or binary value has. A code point takes up to four in UTF-8. */
    @Nullable
    Integer octetLength() {
        if (isText()) {
            return (int) Math.min(Integer.MAX_VALUE, 4L * precision);
        }
        return javaClass == byte[].class ? precision : null;
    }

    /** The most characters that a value's text has. */
    int displaySize() {
        return switch (code) {
            case Types.BOOLEAN -> "false".length();
            case Types.NULL -> "NULL".length();
            case Types.REAL -> "-1.23456789E-38".length();
            case Types.DOUBLE -> "-1.2345678901234567E-308".length();
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> precision + 1;
            case Types.DECIMAL -> precision + 1 + (scale > 0 ? 1 : 0) + (scale == precision ? 1 : 0);
            case Types.ARRAY, Types.STRUCT, Types.OTHER -> Integer.MAX_VALUE;
            default -> precision;
        };
    }

    private static JdbcType text(StringType type) {
        if (type.fixed()) {
            return new JdbcType(Types.CHAR, "CHAR", String.class, type.length(), 0);
        }
        return new JdbcType(
                Types.VARCHAR, type.equals(StringType.STRING) ? "STRING" : "VARCHAR", String.class, type.length(), 0);
    }

    private static JdbcType binary(BinaryType type) {
        if (type.fixed()) {
            return new JdbcType(Types.BINARY, "BINARY", byte[].class, type.length(), 0);
        }
        return new JdbcType(
                Types.VARBINARY, type.equals(BinaryType.BYTES) ? "BYTES" : "VARBINARY", byte[].class, type.length(), 0);
    }

    private static JdbcType temporal(int code, String name, Class<?> javaClass, int wholeLength, int digits) {
        return new JdbcType(code, name, javaClass, digits == 0 ? wholeLength : wholeLength + 1 + digits, digits);
    }
}
