package dev.skiff.sql.transfer.convert;

import dev.skiff.sql.transfer.DatePattern;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import java.time.DateTimeException;
import java.time.Month;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the numbers, dates and times of one column as people spell them into the spelling that CAST takes, or says what
 * is ambiguous. Several threads may use it at once.
 */
public final class Spellings {
    public static final String AMBIGUOUS_POINT =
            "its point may start a fraction or part the thousands; set 'decimal-separator' to '.' or ','";

    private static final Pattern ONE_POINT_GROUP = Pattern.compile("[-+−]?[1-9]\\d{0,2}\\.\\d{3}");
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
    private static final int DAYS = 31;

    private final FileOptions options;

    // A date of the column that was read in that order.
    private volatile @Nullable String dayFirst;
    private volatile @Nullable String monthFirst;

    public Spellings(FileOptions options) {
        this.options = options;
    }

    public FileOptions options() {
        return options;
    }

    /** A number of JSON or of a folder's name, whose point is beyond doubt, as these options will read it right. */
    public static String ofPlainNumber(String text, DataType type, FileOptions options) {
        if (type.kind().isInteger() && text.endsWith(".000")) {
            return text.substring(0, text.length() - ".000".length());
        }
        return type.kind().isNumeric() && options.hasDecimalComma() ? text.replace('.', ',') : text;
    }

    public static String trim(String text) {
        boolean plain =
                text.isEmpty() || (isVisibleAscii(text.charAt(0)) && isVisibleAscii(text.charAt(text.length() - 1)));
        return plain ? text : OUTER_SPACE.matcher(text).replaceAll("");
    }

    public boolean looksLikeNumberOrDate(String text) {
        return looksLikeNumber(text) || looksLikeDate(text);
    }

    public static boolean looksLikeNumber(String text) {
        return NUMBER.matcher(text).matches();
    }

    public boolean looksLikeDate(String text) {
        try {
            if (options.dateFormat() != null && options.dateFormat().toIso(text) != null) {
                return true;
            }
        } catch (DateTimeException e) {
            // A pattern such as yyyyMMdd begins to match any long number.
            return !looksLikeNumber(text);
        }
        Matcher date = YEAR_FIRST.matcher(text);
        boolean begins = date.lookingAt()
                || (date.usePattern(YEAR_LAST).reset().lookingAt() && hasDayAndMonth(date))
                || (date.usePattern(NAMED_MONTH).reset().lookingAt() && monthOf(date) > 0);
        return begins
                && (date.end() == text.length()
                        || TIME.matcher(text.substring(date.end())).matches());
    }

    /** As {@link #number}, for a column in which 1.000 is as likely a thousand as one. */
    String wholeNumber(String spelled) {
        if (options.decimalSeparator() == null
                && ONE_POINT_GROUP.matcher(spelled).matches()) {
            throw new SkiffException(
                    ErrorCode.MALFORMED_INPUT,
                    spelled.endsWith("000")
                            ? AMBIGUOUS_POINT
                            : "it is not a whole number; if the point parts thousands, set 'decimal-separator' to ','");
        }
        return number(spelled);
    }

    /** The number with a point and without groups. Text that is no number comes back as it is. */
    public String number(String spelled) {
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
        if (options.hasDecimalComma() && text.indexOf('.') >= 0 && looksLikeNumber(text)) {
            throw ambiguous("it has a point, but 'decimal-separator' is a comma");
        }
        return options.hasDecimalComma() ? text.replace(',', '.') : text;
    }

    /** The date, and the time of day if one follows, in ISO's order. Text that is no date comes back as it is. */
    public String dateTime(String text) {
        DatePattern pattern = options.dateFormat();
        try {
            String iso = pattern == null ? null : pattern.toIso(text);
            if (iso != null) {
                return iso;
            }
        } catch (DateTimeException e) {
            if (!YEAR_FIRST.matcher(text).lookingAt()) {
                throw ambiguous("it is no date under the 'date-format' " + pattern + " (" + e.getMessage() + ")");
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
        if (!date.usePattern(YEAR_LAST).reset().lookingAt() || !hasDayAndMonth(date)) {
            return text;
        }
        int first = Integer.parseInt(date.group(1));
        int second = Integer.parseInt(date.group(3));
        String remedy = "; set 'date-format' to " + "'dd/MM/yyyy' or 'MM/dd/yyyy'".replace("/", date.group(2));
        // Dates with points have the day first, unless the pattern or another date of the column casts doubt on that.
        if (first <= MONTHS
                && second <= MONTHS
                && first != second
                && (pattern != null || !date.group(2).equals("."))) {
            throw ambiguous("the day or the month may come first" + remedy);
        }
        if (first != second) {
            keepOrder(text, second > MONTHS, remedy);
        }
        return second > MONTHS
                ? iso(date.group(4), first, date.group(3), text.substring(date.end()))
                : iso(date.group(4), second, date.group(1), text.substring(date.end()));
    }

    /** Whether some dates have had the day first and others the month. No further one of either kind is read. */
    public boolean hasBothOrders() {
        return dayFirst != null && monthFirst != null;
    }

    private void keepOrder(String text, boolean isMonthFirst, String remedy) {
        if (isMonthFirst && monthFirst == null) {
            monthFirst = text;
        } else if (!isMonthFirst && dayFirst == null) {
            dayFirst = text;
        }
        if (hasBothOrders()) {
            throw ambiguous("the column has the month first in '" + monthFirst
                    + "', but seems to have the day first in '" + dayFirst + "'" + remedy);
        }
    }

    /** Whether a match of YEAR_LAST can be a date in either order, and is not rather a version such as 1.2.10. */
    private static boolean hasDayAndMonth(Matcher date) {
        int first = Integer.parseInt(date.group(1));
        int second = Integer.parseInt(date.group(3));
        boolean version = date.group(2).equals(".") && date.group(4).length() == 2 && date.end() < "31.12.26".length();
        return !version
                && Math.min(first, second) >= 1
                && Math.min(first, second) <= MONTHS
                && Math.max(first, second) <= DAYS;
    }

    /** A space and the time on a 24-hour clock, with whatever follows it; the text itself if it is no time. */
    public static String clock(String text) {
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

    private String iso(String year, int month, String day, String rest) {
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

    private SkiffException ambiguous(String reason) {
        return new SkiffException(
                ErrorCode.MALFORMED_INPUT,
                reason + (options.use().findsTypes() ? "; 'all-text' would keep it as text" : ""));
    }
}
