package dev.skiff.sql.function.time;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The three languages in which people write the format of a date, each compiled to a formatter of java.time. */
enum DatePatterns {
    JAVA,
    POSTGRESQL,
    C;

    /** Longer ones first, where one begins another. */
    private static final List<String> POSTGRESQL_TOKENS = List.of(
            "YYYY", "YY", "IYYY", "IW", "ID", "MONTH", "MON", "MM", "MI", "MS", "DDD", "DD", "DAY", "DY", "D", "HH24",
            "HH12", "HH", "SS", "US", "FF3", "FF6", "AM", "PM", "Q", "TZ", "OF", "FM");

    /** What else PostgreSQL gives a meaning, and so must not come out as text. Ordinal suffixes follow a field. */
    private static final Pattern POSTGRESQL_UNSUPPORTED = Pattern.compile(
            "(?i)SSSS|IDDD|TZ[HM]|FF[1245]|CC|RM|BC|AD|[AP]\\.M\\.|FX|TM|W|J|Y(?!Y)|I(?!YYY|W|D)|(?<=[DMYWQ])TH(?!H)");

    /** Each of these means something in Java too, but nothing that anyone wants when reading a date. */
    static DatePatterns javaOrPostgresql(String pattern) {
        String upper = pattern.toUpperCase(Locale.ROOT);
        boolean monthInLowerCase = pattern.contains("yy") && pattern.contains("mm") && !pattern.contains("M");
        return pattern.contains("YY")
                        || (pattern.contains("DD") && !pattern.contains("yy"))
                        || upper.contains("MI")
                        || upper.contains("HH24")
                        || monthInLowerCase
                ? POSTGRESQL
                : JAVA;
    }

    DateTimeFormatter formatter(String pattern, boolean reading) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        try {
            switch (this) {
                case JAVA -> builder.appendPattern(checkJava(pattern));
                case POSTGRESQL -> appendPostgresql(reading ? builder.parseLenient() : builder, pattern, reading);
                case C -> appendC(reading ? builder.parseLenient() : builder, pattern);
            }
        } catch (IllegalArgumentException e) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "'" + pattern + "' is not a pattern for dates: " + e.getMessage(), e);
        }
        return builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
    }

    /** Patterns of the other two languages are often valid here too, but give nonsense. */
    private static String checkJava(String pattern) {
        String unquoted = pattern.replaceAll("'[^']*'", "");
        if (unquoted.matches("(?s).*%[a-zA-Z].*")) {
            throw new IllegalArgumentException("patterns with percent signs are for STRFTIME and STRPTIME");
        }
        if (unquoted.contains("Y") && !unquoted.contains("w")) {
            throw new IllegalArgumentException("Y is the year of a week; write yyyy for the year and dd for the day");
        }
        return pattern;
    }

    private static void appendPostgresql(DateTimeFormatterBuilder builder, String pattern, boolean reading) {
        boolean padded = true;
        int position = 0;
        while (position < pattern.length()) {
            int start = position;
            Matcher unsupported = POSTGRESQL_UNSUPPORTED
                    .matcher(pattern)
                    .region(start, pattern.length())
                    .useTransparentBounds(true);
            if (unsupported.lookingAt()) {
                throw new IllegalArgumentException(
                        unsupported.group() + " is not supported; as text, it needs double quotes");
            }
            String token = POSTGRESQL_TOKENS.stream()
                    .filter(each -> pattern.regionMatches(true, start, each, 0, each.length()))
                    .findFirst()
                    .orElse("");
            if (!token.isEmpty()) {
                position += token.length();
                appendToken(builder, pattern.substring(start, position), padded, padded && !reading);
                padded = !token.equals("FM");
            } else if (pattern.charAt(start) == '"' && pattern.indexOf('"', start + 1) > 0) {
                position = pattern.indexOf('"', start + 1) + 1;
                builder.appendLiteral(pattern.substring(start + 1, position - 1));
            } else {
                builder.appendLiteral(pattern.charAt(position++));
            }
        }
    }

    private static void appendToken(DateTimeFormatterBuilder builder, String token, boolean zeros, boolean blanks) {
        int two = zeros ? 2 : 1;
        switch (token.toUpperCase(Locale.ROOT)) {
            case "YYYY" -> builder.appendValue(ChronoField.YEAR, 4, 6, SignStyle.NORMAL);
            case "YY" -> builder.appendValueReduced(ChronoField.YEAR, 2, 2, 1970);
            case "IYYY" -> builder.appendValue(IsoFields.WEEK_BASED_YEAR, 4, 6, SignStyle.NORMAL);
            case "IW" -> number(builder, IsoFields.WEEK_OF_WEEK_BASED_YEAR, two);
            case "ID" -> number(builder, ChronoField.DAY_OF_WEEK, 1);
            case "D" -> number(builder, WeekFields.SUNDAY_START.dayOfWeek(), 1);
            case "Q" -> number(builder, IsoFields.QUARTER_OF_YEAR, 1);
            case "MONTH" -> builder.appendText(ChronoField.MONTH_OF_YEAR, names(Month.values(), token, 9, blanks));
            case "MON" -> builder.appendText(ChronoField.MONTH_OF_YEAR, names(Month.values(), token, 3, blanks));
            case "DAY" -> builder.appendText(ChronoField.DAY_OF_WEEK, names(DayOfWeek.values(), token, 9, blanks));
            case "DY" -> builder.appendText(ChronoField.DAY_OF_WEEK, names(DayOfWeek.values(), token, 3, blanks));
            case "MM" -> number(builder, ChronoField.MONTH_OF_YEAR, two);
            case "DDD" -> number(builder, ChronoField.DAY_OF_YEAR, zeros ? 3 : 1);
            case "DD" -> number(builder, ChronoField.DAY_OF_MONTH, two);
            case "HH24" -> number(builder, ChronoField.HOUR_OF_DAY, two);
            case "HH12", "HH" -> number(builder, ChronoField.CLOCK_HOUR_OF_AMPM, two);
            case "MI" -> number(builder, ChronoField.MINUTE_OF_HOUR, two);
            case "SS" -> number(builder, ChronoField.SECOND_OF_MINUTE, two);
            case "MS", "FF3" -> builder.appendFraction(ChronoField.NANO_OF_SECOND, 3, 3, false);
            case "US", "FF6" -> builder.appendFraction(ChronoField.NANO_OF_SECOND, 6, 6, false);
            case "AM", "PM" ->
                builder.appendText(
                        ChronoField.AMPM_OF_DAY, Map.of(0L, inCaseOf(token, "AM"), 1L, inCaseOf(token, "PM")));
            case "TZ" -> builder.appendZoneText(TextStyle.SHORT);
            case "OF" -> builder.appendOffset("+HHmm", "+00");
            default -> {}
        }
    }

    private static void appendC(DateTimeFormatterBuilder builder, String pattern) {
        for (int i = 0; i < pattern.length(); i++) {
            if (pattern.charAt(i) != '%') {
                builder.appendLiteral(pattern.charAt(i));
                continue;
            }
            boolean padded = !pattern.startsWith("-", i + 1);
            i += padded ? 1 : 2;
            char letter = i < pattern.length() ? pattern.charAt(i) : ' ';
            switch (letter) {
                case '%' -> builder.appendLiteral('%');
                // C's years of two digits begin a year before PostgreSQL's.
                case 'y' -> builder.appendValueReduced(ChronoField.YEAR, 2, 2, 1969);
                case 'F' -> appendC(builder, "%Y-%m-%d");
                case 'T' -> appendC(builder, "%H:%M:%S");
                case 'w' ->
                    builder.appendText(
                            ChronoField.DAY_OF_WEEK,
                            Map.of(1L, "1", 2L, "2", 3L, "3", 4L, "4", 5L, "5", 6L, "6", 7L, "0"));
                default -> appendToken(builder, tokenFor(letter), padded, false);
            }
        }
    }

    private static String tokenFor(char letter) {
        return switch (letter) {
            case 'Y' -> "YYYY";

            case 'G' -> "IYYY";
            case 'V' -> "IW";
            case 'u' -> "ID";
            case 'B' -> "Month";
            case 'b', 'h' -> "Mon";
            case 'A' -> "Day";
            case 'a' -> "Dy";
            case 'm' -> "MM";
            case 'j' -> "DDD";
            case 'd' -> "DD";
            case 'H' -> "HH24";
            case 'I' -> "HH12";
            case 'M' -> "MI";
            case 'S' -> "SS";
            case 'g' -> "MS";
            case 'f' -> "US";
            case 'p' -> "AM";
            case 'Z' -> "TZ";
            case 'z' -> "OF";
            default -> throw new IllegalArgumentException("%" + letter + " is not supported");
        };
    }

    private static void number(DateTimeFormatterBuilder builder, TemporalField field, int width) {
        if (width == 1) {
            builder.appendValue(field);
        } else {
            builder.appendValue(field, width);
        }
    }

    /** English names, numbered from 1, cut or filled to the width. */
    private static Map<Long, String> names(Enum<?>[] constants, String token, int width, boolean filled) {
        Map<Long, String> names = new HashMap<>();
        for (int i = 0; i < constants.length; i++) {
            String name = (constants[i].name() + " ".repeat(width)).substring(0, width);
            names.put(i + 1L, inCaseOf(token, filled ? name : name.strip()));
        }
        return names;
    }

    private static String inCaseOf(String token, String upperCase) {
        String lowerCase = upperCase.toLowerCase(Locale.ROOT);
        if (Character.isLowerCase(token.charAt(0))) {
            return lowerCase;
        }
        return Character.isLowerCase(token.charAt(1)) ? upperCase.charAt(0) + lowerCase.substring(1) : upperCase;
    }
}
