package dev.skiff.sql.transfer.jdbc;

import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads single values as Skiff's scalars. JDBC's typed getters may round, wrap or shift by a zone, so few of them are used. */
final class SourceValues {
    /** Beyond these years are only the values with which a driver stands for infinity. */
    private static final int MOST_YEARS = 290_000;

    private SourceValues() {}

    static SQLException misfit(Object value) {
        return new SQLDataException("it has the value " + value);
    }

    static @Nullable Boolean truth(ResultSet row, int position) throws SQLException {
        boolean value = row.getBoolean(position);
        return row.wasNull() ? null : value;
    }

    static @Nullable Object integer(ResultSet row, int position, SimpleType type) throws SQLException {
        Object value = row.getObject(position);
        if (value == null) {
            return null;
        }
        long whole = value instanceof Long || value instanceof Integer
                ? ((Number) value).longValue()
                : new BigDecimal(value.toString()).longValueExact();
        long kept = switch (type) {
            case TINYINT -> (byte) whole;
            case SMALLINT -> (short) whole;
            case INT -> (int) whole;
            default -> whole;
        };
        if (kept != whole) {
            throw misfit(value);
        }
        return type == SimpleType.BIGINT ? (Object) whole : (Object) (int) whole;
    }

    static @Nullable BigDecimal decimal(ResultSet row, int position, DecimalType type) throws SQLException {
        BigDecimal value = row.getBigDecimal(position);
        if (value == null) {
            return null;
        }
        BigDecimal scaled = value.setScale(type.scale(), RoundingMode.DOWN);
        if (!type.holds(value) || scaled.compareTo(value) != 0) {
            throw misfit(value);
        }
        return scaled;
    }

    static @Nullable Double doubleValue(ResultSet row, int position) throws SQLException {
        Object value = row.getObject(position);
        if (value != null && !(value instanceof Number)) {
            throw misfit(value);
        }
        return value == null ? null : ((Number) value).doubleValue();
    }

    static @Nullable Float floatValue(ResultSet row, int position) throws SQLException {
        Double value = doubleValue(row, position);
        return value == null ? null : value.floatValue();
    }

    static @Nullable Bytes bytes(ResultSet row, int position) throws SQLException {
        byte[] value = row.getBytes(position);
        return value == null ? null : new Bytes(value);
    }

    static @Nullable LocalDate date(ResultSet row, int position) throws SQLException {
        LocalDate value = row.getObject(position, LocalDate.class);
        if (value != null) {
            checkFinite(value.getYear(), row, position);
        }
        return value;
    }

    static @Nullable LocalDateTime timestamp(ResultSet row, int position) throws SQLException {
        LocalDateTime value = row.getObject(position, LocalDateTime.class);
        if (value != null) {
            checkFinite(value.getYear(), row, position);
        }
        return value;
    }

    static @Nullable Instant instant(ResultSet row, int position) throws SQLException {
        OffsetDateTime value = row.getObject(position, OffsetDateTime.class);
        if (value == null) {
            return null;
        }
        checkFinite(value.getYear(), row, position);
        return value.toInstant();
    }

    static @Nullable Instant instantInUtc(ResultSet row, int position) throws SQLException {
        LocalDateTime value = timestamp(row, position);
        return value == null ? null : value.toInstant(ZoneOffset.UTC);
    }

    static @Nullable List<@Nullable Object> array(ResultSet row, int position) throws SQLException {
        Array array = row.getArray(position);
        if (array == null) {
            return null;
        }
        List<@Nullable Object> elements = new ArrayList<>();
        for (Object element : (Object[]) array.getArray()) {
            if (element instanceof Object[]) {
                throw misfit(array);
            }
            elements.add(
                    element instanceof Short number
                            ? (Object) number.intValue()
                            : element instanceof UUID id ? id.toString() : element);
        }
        return elements;
    }

    private static void checkFinite(int year, ResultSet row, int position) throws SQLException {
        if (Math.abs(year) > MOST_YEARS) {
            throw misfit(row.getString(position));
        }
    }
}
