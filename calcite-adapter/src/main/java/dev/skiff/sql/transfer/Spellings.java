package dev.skiff.sql.transfer;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites numbers, dates and times as people spell them into the spelling that CAST takes, or says what is ambiguous. */
record Spellings(FileOptions options) {
    private static final Pattern OUTER_SPACE = Pattern.compile("^[\\s\\h]+|[\\s\\h]+$");
    private static final Pattern NUMBER = Pattern.compile("[-+−]?(\\d[\\d.,'\\h]*|[.,]\\d+)([eE][-+]?\\d+)?");
    private static final Pattern GROUPED =
            Pattern.compile("[-+]?[1-9]\\d{0,2}([.,'\\h])\\d{3}(\\1\\d{3})*((?!\\1)[.,]\\d*)?");
    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})[-/.年](\\d{1,2})[-/.月](\\d{1,2})(?!\\d)日?");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d{1,2})([-/.])(\\d{1,2})\\2(\\d{4}|\\d{2})(?![\\d.])");
    private static final Pattern NAMED_MONTH = Pattern.compile(
            "(?:(\\d{1,2})[- ](\\p{Alpha}{3,9})|(\\p{Alpha}{3,9})\\.? (\\d{1,2}))[-, ]+(\\d{4}|\\d{2})(?!\\d)");
    private static final Pattern TIME =
            Pattern.compile("(?i)[T ,]*(\\d{1,2})(:\\d\\d)(:\\d\\d(?:[.,]\\d+)?)?\\h*([ap]m)?(.*)");
    private static final int MONTHS = 12;

    static String trim(String text) {
        boolean plain =
                text.isEmpty() || (isVisibleAscii(text.charAt(0)) && isVisibleAscii(text.charAt(text.length() - 1)));
        return plain ? text : OUTER_SPACE.matcher(text).replaceAll("");
    }

    boolean looksLikeNumberOrDate(String text) {
        return looksLikeNumber(text) || looksLikeDate(text);
    }

    static boolean looksLikeNumber(String text) {
        return NUMBER.matcher(text).matches();
    }

    boolean looksLikeDate(String text) {
        if (options.dateFormat() != null && options.dateFormat().parseUnresolved(text, new ParsePosition(0)) != null) {
            return true;
        }
        Matcher named = NAMED_MONTH.matcher(text);
        return YEAR_FIRST.matcher(text).lookingAt()
                || YEAR_LAST.matcher(text).lookingAt()
                || (named.lookingAt() && monthOf(named) > 0);
    }

    /** The number with a point and without groups. Text that is no number comes back as it is. */
    String number(String spelled) {
        String text = spelled.replace('−', '-');
        Character point = options.decimalSeparator();
        Matcher grouped = GROUPED.matcher(text);
        if (grouped.matches()) {
            char separator = grouped.group(1).charAt(0);
            // In 1,234 and 1.234 the one mark may part the thousands or start the fraction.
            boolean partsGroups = point != null
                    ? separator != point
                    : grouped.group(2) != null || grouped.group(3) != null || (separator != '.' && separator != ',');
            text = partsGroups ? text.replace(grouped.group(1), "") : text;
        }
        if (point == null
                && text.indexOf(',') >= 0
                && looksLikeNumber(text)
                && text.indexOf(',') == text.lastIndexOf(',')) {
            throw ambiguous(
                    "its comma may start a fraction or part the thousands; set 'decimal-separator' to ',' or '.'");
        }
        if (point != null && point == ',' && text.indexOf('.') >= 0 && looksLikeNumber(text)) {
            throw ambiguous("it has a point, but 'decimal-separator' is a comma");
        }
        return point != null && point == ',' ? text.replace(',', '.') : text;
    }

    /** The date, and the time of day if one follows, in ISO's order. Text that is no date comes back as it is. */
    String dateTime(String text) {
        ParsePosition position = new ParsePosition(0);
        if (options.dateFormat() != null && options.dateFormat().parseUnresolved(text, position) != null) {
            try {
                TemporalAccessor parsed = options.dateFormat().parse(text.substring(0, position.getIndex()));
                LocalTime time = parsed.query(TemporalQueries.localTime());
                return LocalDate.from(parsed)
                        + (time == null
                                ? clock(text.substring(position.getIndex()))
                                : " " + time + text.substring(position.getIndex()));
            } catch (DateTimeException e) {
                throw ambiguous("it is no date under the 'date-format'");
            }
        }
        Matcher date = YEAR_FIRST.matcher(text);
        if (date.lookingAt()) {
            return iso(date.group(1), Integer.parseInt(date.group(2)), date.group(3), text.substring(date.end()));
        }
        if (date.usePattern(NAMED_MONTH).reset().lookingAt() && monthOf(date) > 0) {
            return iso(
                    date.group(5),
                    monthOf(date),
                    date.group(date.group(1) == null ? 4 : 1),
                    text.substring(date.end()));
        }
        if (!date.usePattern(YEAR_LAST).reset().lookingAt()) {
            return text;
        }
        int first = Integer.parseInt(date.group(1));
        int second = Integer.parseInt(date.group(3));
        // Wherever dates are written with points, the day comes first.
        if (first <= MONTHS
                && second <= MONTHS
                && first != second
                && !date.group(2).equals(".")) {
            throw ambiguous("the day or the month may come first; set 'date-format' to "
                    + "'dd/MM/yyyy' or 'MM/dd/yyyy'".replace("/", date.group(2)));
        }
        return second > MONTHS
                ? iso(date.group(4), first, date.group(3), text.substring(date.end()))
                : iso(date.group(4), second, date.group(1), text.substring(date.end()));
    }

    /** A space and the time on a 24-hour clock, with whatever follows it; the text itself if it is no time. */
    static String clock(String text) {
        Matcher time = TIME.matcher(text);
        if (!time.matches() || (time.group(4) != null && Integer.parseInt(time.group(1)) > 12)) {
            return text;
        }
        int hour = Integer.parseInt(time.group(1));
        if (time.group(4) != null) {
            hour = hour % 12 + (time.group(4).equalsIgnoreCase("pm") ? 12 : 0);
        }
        return " " + twoDigits(hour) + time.group(2)
                + (time.group(3) == null ? ":00" : time.group(3).replace(',', '.')) + time.group(5);
    }

    private static String iso(String year, int month, String day, String rest) {
        if (year.length() < 4) {
            throw ambiguous("its year has no century; set 'date-format', in which yy means the years from 2000");
        }
        return year + "-" + twoDigits(month) + "-" + twoDigits(Integer.parseInt(day)) + clock(rest);
    }

    /** The number of the month that a match of NAMED_MONTH names, or 0. */
    private static int monthOf(Matcher date) {
        String name = date.group(date.group(2) == null ? 3 : 2).toUpperCase(Locale.ROOT);
        return Arrays.stream(Month.values())
                .filter(month -> month.name().startsWith(name))
                .mapToInt(Month::getValue)
                .findFirst()
                .orElse(0);
    }

    private static String twoDigits(int number) {
        return (number < 10 ? "0" : "") + number;
    }

    private static boolean isVisibleAscii(char character) {
        return character > ' ' && character < 0x7f;
    }

    private static SkiffException ambiguous(String reason) {
        return new SkiffException(ErrorCode.MALFORMED_INPUT, reason);
    }
}
