package dev.skiff.storage.auth;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The literals of a row filter, as Jackson writes Java's values: a date or time as the list of its parts, without trailing
 * zeros after the minute, or else as ISO text; an instant as seconds since 1970; NaN and the infinities as text.
 */
final class RuleLiterals {
    private static final int NANO_DIGITS = 9;

    private RuleLiterals() {}

    /** The scalar, which the type must hold exactly: a rounded bound would show other rows. */
    static @Nullable Object read(RuleNode literal, DataType type) {
        if (literal.isNull()) {
            return null;
        }
        try {
            Object value = scalar(literal, type);
            if (value != null && value.equals(Vector.of(type, value).getObject(0))) {
                return value;
            }
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException | SkiffException e) {
            throw misfit(type);
        }
        throw misfit(type);
    }

    private static @Nullable Object scalar(RuleNode literal, DataType type) {
        String text = literal.text();
        boolean iso = literal.isString();
        List<Integer> parts = literal.elements().stream()
                .map(part -> Integer.valueOf(part.text()))
                .toList();
        return switch (type.kind()) {
            case BOOLEAN -> literal.kind().isBoolean() ? Boolean.valueOf(text) : null;
            case TINYINT, SMALLINT, INT -> new BigDecimal(text).intValueExact();
            case BIGINT -> new BigDecimal(text).longValueExact();
            case FLOAT -> Float.valueOf(text);
            case DOUBLE -> Double.valueOf(text);
            case DECIMAL -> new BigDecimal(text).setScale(((DecimalType) type).scale(), RoundingMode.UNNECESSARY);
            case STRING -> literal.isString() ? text : null;
            case DATE -> iso ? LocalDate.parse(text) : date(parts);
            case TIME -> iso ? LocalTime.parse(text) : time(parts);
            case TIMESTAMP -> iso ? LocalDateTime.parse(text) : dateTime(parts);
            case TIMESTAMP_LTZ -> iso ? Instant.parse(text) : instant(new BigDecimal(text));
            default -> null;
        };
    }

    private static LocalDate date(List<Integer> parts) {
        checkCount(parts, 3, 3);
        return LocalDate.of(parts.get(0), parts.get(1), parts.get(2));
    }

    private static LocalTime time(List<Integer> parts) {
        checkCount(parts, 2, 4);
        return LocalTime.of(
                parts.get(0), parts.get(1), parts.size() > 2 ? parts.get(2) : 0, parts.size() > 3 ? parts.get(3) : 0);
    }

    private static LocalDateTime dateTime(List<Integer> parts) {
        checkCount(parts, 5, 7);
        return date(parts.subList(0, 3)).atTime(time(parts.subList(3, parts.size())));
    }

    /** Jackson writes the second, a point and the nanosecond, so before 1970 the fraction still counts forward. */
    private static Instant instant(BigDecimal seconds) {
        BigDecimal whole = seconds.setScale(0, RoundingMode.DOWN);
        return Instant.ofEpochSecond(
                whole.longValueExact(),
                seconds.subtract(whole).abs().movePointRight(NANO_DIGITS).longValueExact());
    }

    private static void checkCount(List<Integer> parts, int least, int most) {
        if (parts.size() < least || parts.size() > most) {
            throw new DateTimeException(parts.size() + " parts");
        }
    }

    private static IllegalArgumentException misfit(DataType type) {
        return new IllegalArgumentException("one of its literals is no value of the type " + type);
    }
}
