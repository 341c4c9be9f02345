package dev.skiff.tck;

import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Array;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The text that scripts expect for a row, whichever engine returned it: values between {@code " | "}. */
public final class RowText {
    private static final int DOUBLE_DIGITS = 12;
    private static final int FLOAT_DIGITS = 6;

    /** A ROW value, for engines that have no {@link Struct}. */
    public record Fields(List<?> values) {}

    private RowText() {}

    public static String of(List<?> values) {
        return join(values, " | ");
    }

    public static String ofCurrentRow(ResultSet result) throws SQLException {
        List<Object> values = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            values.add(result.getObject(column));
        }
        return of(values);
    }

    private static String join(List<?> values, String separator) {
        return values.stream().map(RowText::value).collect(Collectors.joining(separator));
    }

    private static String value(Object raw) {
        Object value = plain(raw);
        if (value instanceof String text) {
            String line = text.replace("\n", "\\n").replace("\r", "\\r");
            return text.isEmpty() || !text.strip().equals(text) ? "'" + line + "'" : line;
        } else if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros().toPlainString();
        } else if (value instanceof Double || value instanceof Float) {
            return rounded(((Number) value).doubleValue(), value instanceof Float ? FLOAT_DIGITS : DOUBLE_DIGITS);
        } else if (value instanceof byte[] bytes) {
            return "x'" + HexFormat.of().formatHex(bytes) + "'";
        } else if (value instanceof LocalDateTime moment) {
            return moment.toLocalDate() + " " + value(moment.toLocalTime());
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof Fields row) {
            return "(" + join(row.values(), ", ") + ")";
        } else if (value instanceof List<?> elements) {
            return "[" + join(elements, ", ") + "]";
        } else if (value instanceof Map<?, ?> pairs) {
            return pairs.entrySet().stream()
                    .map(pair -> value(pair.getKey()) + "=" + value(pair.getValue()))
                    .sorted()
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return value == null ? "NULL" : value.toString();
    }

    /** Replaces JDBC's own classes by those of {@code java.time} and {@code java.util}. */
    private static Object plain(Object value) {
        try {
            if (value instanceof Timestamp timestamp) {
                return timestamp.toLocalDateTime();
            } else if (value instanceof Time time) {
                return LocalTime.ofInstant(Instant.ofEpochMilli(time.getTime()), ZoneId.systemDefault());
            } else if (value instanceof OffsetDateTime moment) {
                return plain(moment.toInstant());
            } else if (value instanceof Instant instant) {
                return LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            } else if (value instanceof Blob blob) {
                return blob.getBytes(1, (int) blob.length());
            } else if (value instanceof Array array) {
                return Arrays.asList((Object[]) array.getArray());
            } else if (value instanceof Struct struct) {
                return new Fields(Arrays.asList(struct.getAttributes()));
            }
            return value;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String rounded(double value, int digits) {
        if (!Double.isFinite(value)) {
            return Double.toString(value);
        }
        BigDecimal number = new BigDecimal(value, new MathContext(digits)).stripTrailingZeros();
        return Math.abs(number.scale()) > 20 ? number.toString() : number.toPlainString();
    }
}
