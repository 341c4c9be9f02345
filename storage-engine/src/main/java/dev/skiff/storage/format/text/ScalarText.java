package dev.skiff.storage.format.text;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Scalars;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Base64;
import java.util.Locale;

/** The text of a value that is not nested, which is the same in CSV and JSON. As in Paimon, an instant is in the JVM's zone. */
final class ScalarText {
    private static final int LAST_YEAR = 9999;
    private static final DateTimeFormatter TIMESTAMP = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendLiteral(' ')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .toFormatter(Locale.ROOT);

    private ScalarText() {}

    static boolean hasText(DataType type) {
        TypeKind kind = type.kind();
        return kind.isNumeric()
                || kind.isTemporal()
                || kind == TypeKind.BOOLEAN
                || kind == TypeKind.STRING
                || kind == TypeKind.BINARY;
    }

    static SkiffException cannotStore(String format, String column, String what) {
        return new SkiffException(
                ErrorCode.UNSUPPORTED,
                "A " + format + " data file cannot store " + what + " in the column `" + column + "`");
    }

    static String print(Object value, String column) {
        if (value instanceof Instant instant) {
            LocalDateTime local = LocalDateTime.ofInstant(instant, ZoneId.systemDefault());
            if (!instantAt(local).equals(instant)) {
                throw cannotStore(
                        "text", column, instant + ", whose time of day comes twice in " + ZoneId.systemDefault() + ",");
            }
            return print(local, column);
        }
        if (value instanceof LocalDateTime time) {
            checkYear(time.toLocalDate(), column);
            return TIMESTAMP.format(time);
        }
        if (value instanceof LocalDate date) {
            checkYear(date, column);
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        if (value instanceof Bytes bytes) {
            return Base64.getEncoder().encodeToString(bytes.array());
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    }

    static Object parse(String text, DataType type) {
        try {
            return convert(text, type);
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new Corruption("'" + Scalars.prefix(text, 50) + "' is no " + type);
        }
    }

    /** In the keys of a map, Paimon writes a date or time as a count. */
    private static Object convert(String text, DataType type) {
        if (type instanceof DecimalType decimal) {
            BigDecimal value = new BigDecimal(text);
            if (value.precision() - value.scale() > decimal.precision() - decimal.scale() && value.signum() != 0) {
                throw new ArithmeticException();
            }
            return value.setScale(decimal.scale(), RoundingMode.UNNECESSARY);
        }
        if (type instanceof TimestampType timestamp) {
            LocalDateTime local = LocalDateTime.parse(text.replace(' ', 'T'));
            return timestamp.localZone() ? instantAt(local) : local;
        }
        if (type instanceof TimeType) {
            return text.indexOf(':') < 0
                    ? LocalTime.MIDNIGHT.plus(Duration.ofMillis(Integer.parseInt(text)))
                    : LocalTime.parse(text);
        }
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.valueOf(text);
            case TINYINT -> (int) Byte.parseByte(text);
            case SMALLINT -> (int) Short.parseShort(text);
            case INT -> Integer.valueOf(text);
            case BIGINT -> Long.valueOf(text);
            case FLOAT -> Float.valueOf(text);
            case DOUBLE -> Double.valueOf(text);
            case STRING -> text;
            case BINARY -> new Bytes(Base64.getDecoder().decode(text));
            case DATE ->
                text.indexOf('-', 1) < 0 ? LocalDate.ofEpochDay(Integer.parseInt(text)) : LocalDate.parse(text);
            // A type for which hasText is false.
            default -> throw new IllegalArgumentException();
        };
    }

    private static Instant instantAt(LocalDateTime local) {
        return local.atZone(ZoneId.systemDefault()).toInstant();
    }

    private static void checkYear(LocalDate date, String column) {
        if (date.getYear() < 1 || date.getYear() > LAST_YEAR) {
            throw cannotStore("text", column, "the year " + date.getYear());
        }
    }
}
