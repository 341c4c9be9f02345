package dev.skiff.sql.transfer.csv;

import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.transfer.convert.ExactCasts;
import dev.skiff.sql.transfer.convert.NumberGuess;
import dev.skiff.sql.transfer.convert.Spellings;
import dev.skiff.sql.transfer.convert.TextCasts;
import dev.skiff.sql.transfer.convert.TextRows;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Vector;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the type of a CSV column from all its values: the most specific one that keeps every one of them as it is. */
public final class TypeGuess {
    /** A plus sign or a leading zero would be lost, and marks a code or a telephone number. */
    private static final Pattern EXACT = Pattern.compile("-?(0|[1-9]\\d*)(?:\\.(\\d+))?");

    /** Without a point or a signed exponent, as in 12E3, it is more likely a code. */
    private static final Pattern SCIENTIFIC =
            Pattern.compile("-?\\d(\\.\\d{1,16}[eE][-+]?|[eE][-+])([12]?\\d?\\d|30[0-7])|NaN|-?Infinity");

    private static final Pattern TRUTH = Pattern.compile("(?i)true|false|yes|no");
    private static final Pattern TIME_OF_DAY = Pattern.compile("\\d\\d:\\d\\d:\\d\\d(?:\\.(\\d{1,9}))?(.*)");
    private static final int DOUBLE_DIGITS = 17;
    private static final int DATE_LENGTH = "2000-01-01".length();

    private enum Form {
        NONE,
        BOOLEAN,
        NUMBER,
        DATE_TIME,
        TIME,
        TEXT
    }

    private final Spellings spellings;
    private Form form = Form.NONE;
    private final NumberGuess numbers = new NumberGuess();

    /** The digits after the second. */
    private int scale;

    private boolean hasTime;
    private boolean hasOffset;
    private final Set<String> truthWords = new HashSet<>();
    private @Nullable Stray stray;

    /** The one text in a column whose other values have a type, such as n/a or a unit. */
    public record Stray(String place, String text) {}

    /**
     * All that the values so far decide about reading the column.
     *
     * @param stray what keeps a column of numbers or dates from having their type
     */
    public record Verdict(DataType type, Optional<Stray> stray, boolean hasBothDateOrders) {}

    TypeGuess(Spellings spellings) {
        this.spellings = spellings;
    }

    synchronized void add(TextRows rows, int column) {
        // The column is text from its stray value on; the rest of that batch is enough to show what else it holds.
        if (stray != null || form == Form.TEXT) {
            return;
        }
        BytesVector texts = rows.column(column);
        if (addsNothing(texts)) {
            return;
        }
        for (int row = 0; row < texts.size() && form != Form.TEXT; row++) {
            if (!texts.isNull(row)
                    && !(form == Form.NUMBER && addPlainNumber(texts.data(), texts.start(row), texts.end(row)))) {
                add(Spellings.trim(texts.getString(row)), rows, row);
            }
        }
    }

    /** Whether these are all true or false as before, or dates or timestamps in ISO's spelling with no more digits than before. */
    private boolean addsNothing(BytesVector texts) {
        if (form != Form.DATE_TIME) {
            return form == Form.BOOLEAN
                    && (truthWords.contains("true") || truthWords.contains("false"))
                    && Casts.plainly(texts, SimpleType.BOOLEAN) != null;
        }
        DataType seen =
                hasTime ? new TimestampType(Math.min(scale, TimestampType.MAX_LONG_PRECISION), false) : SimpleType.DATE;
        return spellings.options().dateFormat() == null && Casts.plainly(texts, seen) != null;
    }

    /** Does what {@link #addNumber} would for digits with at most one point, if they fit a long and a double; else false. */
    private boolean addPlainNumber(byte[] text, int from, int end) {
        int start = from < end && text[from] == '-' ? from + 1 : from;
        int point = endOfDigits(text, start, end);
        int whole = point - start;
        int fraction = Math.max(0, end - point - 1);
        boolean plain = whole > 0
                && (whole == 1 || text[start] != '0')
                && whole + fraction + 2 <= DOUBLE_DIGITS
                && (point == end
                        || (text[point] == '.'
                                && fraction > 0
                                && endOfDigits(text, point + 1, end) == end
                                && !spellings.options().hasDecimalComma()));
        if (plain) {
            numbers.addDigits(whole, fraction);
        }
        return plain;
    }

    private static int endOfDigits(byte[] text, int from, int end) {
        int position = from;
        while (position < end && text[position] >= '0' && text[position] <= '9') {
            position++;
        }
        return position;
    }

    private void add(String text, TextRows rows, int row) {
        if (TextCasts.meansNull(text)
                || (stray != null && form != Form.NONE && stray.text().equals(text))) {
            return;
        }
        Form found = formOf(text);
        if (found == Form.TEXT && stray == null) {
            stray = new Stray(rows.place(row), text);
        } else {
            form = form == Form.NONE || form == found ? found : Form.TEXT;
        }
    }

    synchronized Verdict verdict() {
        return new Verdict(type(), stray(), spellings.hasBothOrders());
    }

    /** A code such as 007 is meant as text. */
    private Optional<Stray> stray() {
        return Optional.ofNullable(stray)
                .filter(value -> (form == Form.NUMBER || form == Form.DATE_TIME)
                        && !value.text().matches("[+\\d ]+"));
    }

    private DataType type() {
        return switch (stray == null ? form : Form.TEXT) {
            // NO by itself may as well be Norway.
            case BOOLEAN ->
                truthWords.equals(Set.of("no")) || truthWords.equals(Set.of("yes"))
                        ? StringType.STRING
                        : SimpleType.BOOLEAN;
            case NUMBER -> numbers.type();
            case DATE_TIME -> hasTime ? new TimestampType(scale > 6 ? 9 : 6, hasOffset) : SimpleType.DATE;
            case TIME -> scale <= ExactCasts.STORED_TIME.precision() ? ExactCasts.STORED_TIME : StringType.STRING;
            case NONE, TEXT -> StringType.STRING;
        };
    }

    /** An ambiguous value keeps its form here, so that the conversion reports it if the whole column has that form. */
    private Form formOf(String text) {
        if (form != Form.NUMBER && spellings.looksLikeDate(text)) {
            try {
                return addDateTime(spellings.dateTime(text));
            } catch (SkiffException e) {
                return Form.DATE_TIME;
            }
        }
        if (Spellings.looksLikeNumber(text) || SCIENTIFIC.matcher(text).matches()) {
            try {
                return addNumber(spellings.number(text), text);
            } catch (SkiffException e) {
                return Form.NUMBER;
            }
        }
        if (TRUTH.matcher(text).matches()) {
            truthWords.add(text.toLowerCase(Locale.ROOT));
            return Form.BOOLEAN;
        }
        Matcher time = TIME_OF_DAY.matcher(text);
        return time.matches() && time.group(2).isEmpty() && casts(text, ExactCasts.FINEST_TIME)
                ? addTime(time, Form.TIME)
                : Form.TEXT;
    }

    private Form addNumber(String text, String spelled) {
        Matcher exact = EXACT.matcher(text);
        // Digits that only spaces or several points divide may as well be a telephone number or an address.
        boolean mayBeCode = spellings.options().decimalSeparator() == null
                && !text.equals(spelled)
                && spelled.matches("[\\d\\h]+|[\\d.]+");
        if (!exact.matches() || mayBeCode) {
            numbers.addApproximate();
            return SCIENTIFIC.matcher(text).matches() ? Form.NUMBER : Form.TEXT;
        }
        int whole = exact.end(1) - exact.start(1);
        int fraction = exact.end(2) - exact.start(2);
        numbers.addDigits(whole, fraction);
        // A double holds every integer of 15 digits, and the text that it printed itself.
        int digits = fraction == 0
                ? whole + 2
                : text.replaceFirst("^[-0.]+", "").replace(".", "").length();
        if (digits > DOUBLE_DIGITS) {
            numbers.ruleOutDouble();
        }
        if (whole > DecimalType.MAX_LONG_PRECISION && !casts(text, SimpleType.BIGINT)) {
            numbers.ruleOutLong();
        }
        return Form.NUMBER;
    }

    private Form addDateTime(String iso) {
        if (iso.length() == DATE_LENGTH) {
            return casts(iso, SimpleType.DATE) ? Form.DATE_TIME : Form.TEXT;
        }
        Matcher time = TIME_OF_DAY.matcher(Spellings.clock(iso.substring(Math.min(DATE_LENGTH, iso.length())))
                .strip());
        if (!time.matches() || TextCasts.hasSharedZoneName(iso) || !casts(iso, TypeRules.INSTANT)) {
            return Form.TEXT;
        }
        hasTime = true;
        hasOffset |= !time.group(2).isEmpty();
        return addTime(time, Form.DATE_TIME);
    }

    private Form addTime(Matcher time, Form found) {
        scale = Math.max(scale, time.end(1) - time.start(1));
        return found;
    }

    private static boolean casts(String text, DataType type) {
        return !Casts.tryCast(Vector.of(StringType.STRING, text), type, ZoneOffset.UTC)
                .isNull(0);
    }
}
