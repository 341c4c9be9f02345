package dev.skiff.sql.transfer.jdbc;

import dev.skiff.sql.transfer.jdbc.SourceColumn.Comparisons;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalTime;
import java.util.Locale;
import java.util.Map;

/** Gives each column of the source a type that keeps its values. One that has no such type is read as its text. */
record SourceTypes(int code, String name, int precision, int scale, boolean signed) {
    private static final int MICROSECONDS = 6;

    /** The digits after the point of a number that declares none, or more than a DECIMAL has. */
    private static final int OPEN_SCALE = 18;

    private static final SourceColumn TEXT = new SourceColumn(StringType.STRING, ResultSet::getString);
    private static final SourceColumn BYTES = new SourceColumn(BinaryType.BYTES, SourceValues::bytes);
    private static final SourceColumn DOUBLE = new SourceColumn(SimpleType.DOUBLE, SourceValues::doubleValue);

    private static final Map<String, DataType> POSTGRESQL_ARRAYS = Map.of(
            "_bool", SimpleType.BOOLEAN,
            "_int2", SimpleType.SMALLINT,
            "_int4", SimpleType.INT,
            "_int8", SimpleType.BIGINT,
            "_float4", SimpleType.FLOAT,
            "_float8", SimpleType.DOUBLE,
            "_text", StringType.STRING,
            "_varchar", StringType.STRING,
            "_uuid", StringType.STRING);

    static SourceColumn of(SourceProduct product, ResultSetMetaData result, int position) throws SQLException {
        SourceTypes declared = new SourceTypes(
                result.getColumnType(position),
                String.valueOf(result.getColumnTypeName(position)).toLowerCase(Locale.ROOT),
                result.getPrecision(position),
                result.getScale(position),
                result.isSigned(position));
        return switch (product) {
            case POSTGRESQL -> declared.inPostgresql();
            case MYSQL -> declared.inMysql();
            case SQLITE -> declared.inSqlite();
            case OTHER -> declared.standard();
        };
    }

    private SourceColumn inPostgresql() {
        DataType element = POSTGRESQL_ARRAYS.get(name);
        if (element != null) {
            return new SourceColumn(new ArrayType(element), SourceValues::array);
        }
        return switch (name) {
            case "text", "varchar" -> TEXT.comparing(Comparisons.EQUALITY);
            case "bool", "date" -> standard().comparing(Comparisons.ALL);
            case "timestamp" -> timestamp(MICROSECONDS).comparing(Comparisons.ALL);
            case "timestamptz" -> instant(MICROSECONDS).comparing(Comparisons.ALL);
            case "time" -> timeFromText();
            case "money" -> decimal(0, 0).comparing(Comparisons.NONE).selectedAs("CAST(%s AS numeric)");
            case "oid" -> integer(SimpleType.BIGINT).comparing(Comparisons.NONE);
            case "bit", "timetz", "char" -> TEXT;
            default -> standard();
        };
    }

    private SourceColumn inMysql() {
        return switch (name.replace(" unsigned", "")) {
            case "varchar", "tinytext", "text", "mediumtext", "longtext" -> TEXT.comparing(Comparisons.EQUALITY);
            // MySQL gives a CHAR without its padding.
            case "char", "enum", "set" -> TEXT;
            // As text, a FLOAT comes with only six digits.
            case "float" -> new SourceColumn(SimpleType.FLOAT, SourceValues::floatValue).selectedAs("%s + 0e0");
            case "date" -> withoutZeroDates(standard());
            case "datetime" -> withoutZeroDates(timestamp(MICROSECONDS));
            case "timestamp" ->
                withoutZeroDates(new SourceColumn(new TimestampType(MICROSECONDS, true), SourceValues::instantInUtc));
            case "time" -> timeFromText();
            // A comparison takes 24 for the year 2024.
            case "year" -> integer(SimpleType.SMALLINT).comparing(Comparisons.NONE);
            case "bit" -> precision > 1 ? BYTES : standard();
            default -> standard();
        };
    }

    /** A column may hold any value there, and its declared type only says which it prefers. */
    private SourceColumn inSqlite() {
        if (name.contains("int")) {
            return integer(SimpleType.BIGINT);
        } else if (name.matches(".*(real|floa|doub).*")) {
            return DOUBLE;
        }
        return name.contains("blob") ? BYTES : name.contains("decimal") ? decimal(0, 0) : TEXT;
    }

    private SourceColumn standard() {
        return switch (code) {
            case Types.BOOLEAN, Types.BIT -> new SourceColumn(SimpleType.BOOLEAN, SourceValues::truth);
            case Types.TINYINT -> integer(signed ? SimpleType.TINYINT : SimpleType.SMALLINT);
            case Types.SMALLINT -> integer(signed ? SimpleType.SMALLINT : SimpleType.INT);
            case Types.INTEGER -> integer(signed ? SimpleType.INT : SimpleType.BIGINT);
            case Types.BIGINT -> signed ? integer(SimpleType.BIGINT) : decimal(20, 0);
            case Types.DECIMAL, Types.NUMERIC -> decimal(precision, scale);
            case Types.REAL -> new SourceColumn(SimpleType.FLOAT, SourceValues::floatValue);
            case Types.FLOAT, Types.DOUBLE -> DOUBLE;
            case Types.CHAR, Types.NCHAR ->
                precision > 0 && precision < Integer.MAX_VALUE
                        ? new SourceColumn(new StringType(precision, true), ResultSet::getString)
                        : TEXT;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> BYTES;
            case Types.DATE -> new SourceColumn(SimpleType.DATE, SourceValues::date);
            case Types.TIME ->
                new SourceColumn(
                        new TimeType(TimestampType.MAX_PRECISION), (row, at) -> row.getObject(at, LocalTime.class));
            case Types.TIMESTAMP -> timestamp(TimestampType.MAX_PRECISION);
            case Types.TIMESTAMP_WITH_TIMEZONE -> instant(TimestampType.MAX_PRECISION);
            default -> TEXT;
        };
    }

    private static SourceColumn integer(SimpleType type) {
        return new SourceColumn(type, (row, at) -> SourceValues.integer(row, at, type)).comparing(Comparisons.ALL);
    }

    private static SourceColumn decimal(int digits, int places) {
        int most = DecimalType.MAX_PRECISION;
        DecimalType type = digits < 1 || places < 0 || places > digits
                ? new DecimalType(most, OPEN_SCALE)
                : new DecimalType(Math.min(digits, most), digits > most ? Math.min(places, OPEN_SCALE) : places);
        return new SourceColumn(type, (row, at) -> SourceValues.decimal(row, at, type)).comparing(Comparisons.ALL);
    }

    private static SourceColumn timestamp(int digits) {
        return new SourceColumn(new TimestampType(digits, false), SourceValues::timestamp);
    }

    private static SourceColumn instant(int digits) {
        return new SourceColumn(new TimestampType(digits, true), SourceValues::instant);
    }

    /** These databases have times of 24 hours and more, which their drivers would fold into a day. */
    private static SourceColumn timeFromText() {
        return new SourceColumn(new TimeType(MICROSECONDS), (row, at) -> {
            String text = row.getString(at);
            return text == null ? null : LocalTime.parse(text);
        });
    }

    /** Some of MySQL's drivers give NULL for the date 0000-00-00. */
    private static SourceColumn withoutZeroDates(SourceColumn column) {
        SourceColumn.Getter getter = (row, at) -> {
            Object value = column.getter().get(row, at);
            String text = value == null ? row.getString(at) : null;
            if (text != null) {
                throw SourceValues.misfit(text);
            }
            return value;
        };
        return new SourceColumn(column.type(), getter).comparing(Comparisons.ALL);
    }
}
