package dev.skiff.storage.read.cast;

import dev.skiff.storage.scan.TimeText;
import dev.skiff.storage.schema.PaimonText;
import dev.skiff.storage.schema.evolution.TypeChanges;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * Whether a value comes through a {@link ScalarCast}, in Skiff and in Paimon. It may lose digits of a fraction, and what
 * the new type has no place for by its nature, as a date has none for the time of day.
 *
 * @param shown the type that the column has now, which may not be that of the file
 */
public record ValueLoss(ScalarCast cast, DataType shown) {
    // Skiff reads more spellings than Paimon. These are the ones that both read, and as they were meant.
    private static final String DAY = "\\d{4}-\\d\\d?-\\d\\d?";
    private static final String CLOCK = "\\d\\d?:\\d\\d?:\\d\\d?(\\.\\d{1,9})?";
    private static final Pattern WHOLE = Pattern.compile("[+-]?\\d+(\\.\\d*)?");
    private static final Pattern NUMBER = Pattern.compile("[+-]?[\\d.]+([eE][+-]?\\d{1,3})?");
    private static final Pattern WORD = Pattern.compile("\\S+");
    private static final Pattern DATE = Pattern.compile("-?\\d+|" + DAY + "( .+)?");
    private static final Pattern TIME = Pattern.compile("\\d+|\\d\\d?:\\d\\d?|" + CLOCK);
    private static final Pattern INSTANT = Pattern.compile(DAY + "( " + CLOCK + ")?");
    private static final Pattern TIMESTAMP = Pattern.compile("-?\\d+|" + INSTANT);
    private static final int LAST_YEAR = 9999;

    /** Whether every value between two that come through does so too. */
    public boolean sparesRanges() {
        TypeKind from = cast.from().kind();
        TypeKind to = cast.to().kind();
        return (from.isInteger() || from == TypeKind.DECIMAL) && (to.isInteger() || to == TypeKind.DECIMAL);
    }

    public boolean loses(Object value) {
        try {
            if (value instanceof String text && !isClear(text)) {
                return true;
            }
            Object result = cast.apply(value);
            return result == null
                    || !keeps(value, result)
                    || (value instanceof String text && changesUnit(text, result));
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            return true;
        }
    }

    private boolean isClear(String text) {
        return switch (cast.to().kind()) {
            case TINYINT, SMALLINT, INT, BIGINT -> WHOLE.matcher(text).matches();
            case DECIMAL -> NUMBER.matcher(text).matches();
            case BOOLEAN -> WORD.matcher(text).matches();
            case DATE -> isClearDay(text, DATE);
            case TIME -> TIME.matcher(text).matches() && (!text.contains(":") || TimeText.time(text) != null);
            case TIMESTAMP -> isClearDay(text, TIMESTAMP);
            case TIMESTAMP_LTZ -> isClearDay(text, INSTANT);
            case FLOAT,
                    DOUBLE,
                    STRING,
                    BINARY,
                    INTERVAL_MONTHS,
                    INTERVAL_MICROS,
                    ARRAY,
                    MAP,
                    MULTISET,
                    ROW,
                    NULL,
                    VARIANT,
                    BLOB,
                    OPAQUE -> true;
        };
    }

    /** Digits count days in a DATE, milliseconds in a TIMESTAMP(3) and so on, so a second change can move the moment. */
    private boolean changesUnit(String text, Object result) {
        if (!(result instanceof TemporalAccessor) || shown.kind() == TypeKind.STRING || !text.matches("-?\\d+")) {
            return false;
        }
        Object now = new ScalarCast(cast.from(), shown, cast.zone()).apply(text);
        return now == null
                || !TypeChanges.canCast(shown, cast.to())
                || !result.equals(new ScalarCast(shown, cast.to(), cast.zone()).apply(now));
    }

    /** The strict parser throws for a day that there is not, which Paimon would move to the end of its month. */
    private static boolean isClearDay(String text, Pattern spelling) {
        return spelling.matcher(text).matches() && (text.indexOf('-', 1) < 0 || TimeText.dateTime(text) != null);
    }

    private boolean keeps(Object value, Object result) {
        if (cast.to() instanceof StringType type) {
            String text = PaimonText.of(value, cast.from());
            String needed = cast.from() instanceof StringType old && old.fixed() ? text.replaceFirst(" +$", "") : text;
            return needed.codePointCount(0, needed.length()) <= type.length()
                    && (!(value instanceof Bytes bytes) || Arrays.equals(bytes.array(), utf8(text)));
        }
        if (cast.to() instanceof BinaryType type) {
            return (value instanceof String text ? utf8(text) : ((Bytes) value).array()).length <= type.length();
        }
        if (result instanceof Number number) {
            return isNear(cast.number(value), number, value);
        }
        return !(result instanceof TemporalAccessor moment)
                || !moment.isSupported(ChronoField.YEAR)
                || (moment.get(ChronoField.YEAR) >= 0 && moment.get(ChronoField.YEAR) <= LAST_YEAR);
    }

    /** A floating-point number stands both for its exact value and for the digits that it prints as. */
    private static boolean isNear(Number before, Number after, Object stored) {
        if (!Double.isFinite(after.doubleValue())) {
            return stored.toString().matches("\\s*[+-]?(NaN|Infinity)\\s*");
        }
        BigDecimal printed = new BigDecimal(
                (stored instanceof String ? stored : before).toString().strip());
        return isNear(printed, new BigDecimal(after.toString()))
                || isNear(stored instanceof String ? printed : exact(before), exact(after));
    }

    private static boolean isNear(BigDecimal before, BigDecimal after) {
        return before.compareTo(after.subtract(BigDecimal.ONE)) > 0 && before.compareTo(after.add(BigDecimal.ONE)) < 0;
    }

    private static BigDecimal exact(Number number) {
        return number instanceof Double || number instanceof Float
                ? new BigDecimal(number.doubleValue())
                : new BigDecimal(number.toString());
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
