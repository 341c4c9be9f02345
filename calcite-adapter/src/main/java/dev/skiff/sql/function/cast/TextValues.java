package dev.skiff.sql.function.cast;

import dev.skiff.sql.function.number.Decimals;
import dev.skiff.sql.function.time.DateUnit;
import dev.skiff.sql.function.time.Temporals;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads values from their text, as a cast from a string does. Every method gives null for a text that is no value. */
public final class TextValues {
    private static final int MAX_NUMBER_LENGTH = 2000;
    private static final String CLOCK = "(\\d{1,2}):(\\d{1,2})(?::(\\d{1,2})(?:[.,](\\d{1,9})\\d*)?)?";
    private static final Pattern TIME = Pattern.compile(CLOCK);
    private static final Pattern TIMESTAMP =
            Pattern.compile("([+-]?\\d{4,6})[-/](\\d{1,2})[-/](\\d{1,2})(?:(?:T| +)" + CLOCK + " *([A-Za-z+-]\\S*)?)?");
    private static final Pattern INTERVAL_PART =
            Pattern.compile("\\G *(?:([+-]?)(\\d+):(\\d+)(?::(\\d+(?:\\.\\d+)?))?|([+-]?\\d+(?:\\.\\d+)?) *([a-z]+))");

    private TextValues() {}

    /** The scalar of a type that is neither exact nor nested. An offset in the text counts only for an instant. */
    public static @Nullable Object parse(String text, DataType type, ZoneId zone) {
        try {
            return switch (type.kind()) {
                case BOOLEAN -> truth(text.strip());
                case FLOAT, DOUBLE -> approximate(text.strip(), type.kind());
                case BINARY -> new Bytes(text.getBytes(StandardCharsets.UTF_8));
                case DATE, TIME, TIMESTAMP, TIMESTAMP_LTZ -> temporal(text.strip(), type, zone);
                case INTERVAL_MONTHS, INTERVAL_MICROS -> interval(text.strip(), type.kind());
                case TINYINT,
                        SMALLINT,
                        INT,
                        BIGINT,
                        DECIMAL,
                        STRING,
                        ARRAY,
                        MAP,
                        MULTISET,
                        ROW,
                        VARIANT,
                        BLOB,
                        NULL,
                        OPAQUE -> null;
            };
        } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
            return null;
        }
    }

    public static @Nullable BigDecimal decimal(String text) {
        String number = text.strip();
        try {
            return text.length() > MAX_NUMBER_LENGTH || !mayBeNumber(number) ? null : new BigDecimal(number);
        } catch (NumberFormatException e) {
            return null;
        }
    }

    /** Spares an exception for most texts that are none. */
    private static boolean mayBeNumber(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (!Character.isDigit(text.charAt(i)) && "+-.eE".indexOf(text.charAt(i)) < 0) {
                return false;
            }
        }
        return !text.isEmpty();
    }

    private static @Nullable Boolean truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "on", "1" -> Boolean.TRUE;
            case "false", "f", "no", "n", "off", "0" -> Boolean.FALSE;
            default -> null;
        };
    }

    private static @Nullable Object approximate(String text, TypeKind kind) {
        char last = text.isEmpty() ? ' ' : text.charAt(text.length() - 1);
        // Java would also read 1d, 1f and 0x1p3.
        boolean digits = (Character.isDigit(last) || last == '.') && text.indexOf('x') < 0 && text.indexOf('X') < 0;
        String number = digits
                ? text
                : switch (text.toLowerCase(Locale.ROOT)) {
                    case "nan", "+nan", "-nan" -> "NaN";
                    case "inf", "+inf", "infinity", "+infinity" -> "Infinity";
                    case "-inf", "-infinity" -> "-Infinity";
                    default -> "";
                };
        Number value = kind == TypeKind.FLOAT ? (Number) Float.valueOf(number) : (Number) Double.valueOf(number);
        return digits && Double.isInfinite(value.doubleValue()) ? null : value;
    }

    private static @Nullable Object temporal(String text, DataType type, ZoneId zone) {
        if (type.kind() == TypeKind.TIME) {
            Matcher time = TIME.matcher(text);
            if (time.matches()) {
                return Temporals.convert(clock(time, 1), type, zone);
            }
        }
        Matcher parts = TIMESTAMP.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        LocalDateTime clock = LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3))
                .atTime(clock(parts, 4));
        ZoneId written = parts.group(8) == null ? zone : zone(parts.group(8));
        return Temporals.convert(clock, type, written);
    }

    /**
     * A zone's name, in any case, or an offset.
     *
     * @throws DateTimeException if it is neither
     */
    public static ZoneId zone(String name) {
        return ZoneId.of(
                name.equalsIgnoreCase("utc") || name.equals("z") ? "Z" : ZoneNames.spelled(name), ZoneId.SHORT_IDS);
    }

    /** Loaded once a zone other than UTC is named. */
    private static final class ZoneNames {
        private static final Map<String, String> BY_LOWER_CASE = ZoneId.getAvailableZoneIds().stream()
                .collect(Collectors.toMap(name -> name.toLowerCase(Locale.ROOT), name -> name));

        static String spelled(String name) {
            return BY_LOWER_CASE.getOrDefault(name.toLowerCase(Locale.ROOT), name);
        }
    }

    private static LocalTime clock(Matcher parts, int firstGroup) {
        String fraction = parts.group(firstGroup + 3);
        long nanos = fraction == null ? 0 : Long.parseLong(fraction) * Decimals.powerOfTen(9 - fraction.length());
        return LocalTime.of(
                number(parts, firstGroup), number(parts, firstGroup + 1), number(parts, firstGroup + 2), (int) nanos);
    }

    private static int number(Matcher parts, int group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }

    /** PostgreSQL's form, such as {@code 1 year 2 months} or {@code 3 days 04:05:06}. */
    private static @Nullable Object interval(String text, TypeKind kind) {
        Matcher part = INTERVAL_PART.matcher(text.toLowerCase(Locale.ROOT));
        BigDecimal total = BigDecimal.ZERO;
        int end = 0;
        while (text.length() <= MAX_NUMBER_LENGTH && part.find()) {
            end = part.end();
            DateUnit unit = part.group(6) == null ? DateUnit.SECOND : DateUnit.find(part.group(6));
            if (unit == null || unit.isMonths() != (kind == TypeKind.INTERVAL_MONTHS)) {
                return null;
            }
            BigDecimal amount = part.group(6) == null ? seconds(part) : new BigDecimal(part.group(5));
            total = total.add(amount.multiply(BigDecimal.valueOf(unit.length())));
        }
        if (end == 0 || end < text.length()) {
            return null;
        }
        return kind == TypeKind.INTERVAL_MONTHS
                ? Period.ofMonths(total.intValueExact()).normalized()
                : Duration.of(
                        total.movePointLeft(3).setScale(0, RoundingMode.HALF_UP).longValueExact(), ChronoUnit.MICROS);
    }

    private static BigDecimal seconds(Matcher clock) {
        BigDecimal seconds = BigDecimal.valueOf(3600L * number(clock, 2) + 60L * number(clock, 3))
                .add(clock.group(4) == null ? BigDecimal.ZERO : new BigDecimal(clock.group(4)));
        return clock.group(1).equals("-") ? seconds.negate() : seconds;
    }
}
