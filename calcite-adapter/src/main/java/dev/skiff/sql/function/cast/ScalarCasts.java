package dev.skiff.sql.function.cast;

import dev.skiff.sql.function.core.Limits;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.number.Decimals;
import dev.skiff.sql.function.time.Temporals;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Scalars;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Chars;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The meaning of each cast to a type that is not nested, on single values. */
public final class ScalarCasts {
    private static final DecimalType ANY_INTEGER = new DecimalType(19, 0);

    private ScalarCasts() {}

    /**
     * The value in the other type, not yet cut or padded to that type's length; null if it spells no such value.
     *
     * @throws ArithmeticException if it is out of the type's range
     */
    static @Nullable Object convert(Object value, DataType from, DataType to, ZoneId zone) {
        TypeKind target = to.kind();
        if (value instanceof String text) {
            String bare = Chars.isChar(from) || Chars.isChar(to) ? Chars.trim(text) : text;
            return target == TypeKind.STRING ? bare : parse(bare, to, zone);
        }
        if (target.isNumeric()) {
            return number(value instanceof Boolean truth ? Integer.valueOf(truth ? 1 : 0) : value, to);
        }
        return switch (target) {
            case STRING ->
                value instanceof Bytes bytes
                        ? new String(bytes.array(), StandardCharsets.UTF_8)
                        : ValueText.of(value, from, zone);
            case BOOLEAN -> value instanceof Number number ? Boolean.valueOf(number.doubleValue() != 0) : value;
            case DATE, TIME, TIMESTAMP, TIMESTAMP_LTZ -> Temporals.convert(value, to, zone);
            default -> value;
        };
    }

    /** The very same object unless it is longer than the type allows. */
    static Object cut(Object value, DataType type) {
        if (type instanceof StringType limit) {
            return Scalars.prefix(value, limit.length());
        }
        return type instanceof BinaryType limit ? Scalars.prefix(value, limit.length()) : value;
    }

    /** Fills the text of a CHAR up to its length. */
    static Object pad(Object value, DataType type) {
        if (!(value instanceof String text && Chars.isChar(type)) || type.equals(TypeRules.UNPADDED_CHAR)) {
            return value;
        }
        return text
                + " ".repeat(Limits.checkString(((StringType) type).length()) - text.codePointCount(0, text.length()));
    }

    static String expectedForm(DataType type) {
        return switch (type.kind()) {
            case BOOLEAN -> "true or false";
            case DATE -> "a valid date of the form 2024-12-31";
            case TIME -> "a valid time of the form 23:59:59";
            case TIMESTAMP, TIMESTAMP_LTZ -> "a valid timestamp of the form 2024-12-31 23:59:59";
            case INTERVAL_MONTHS -> "an interval of the form 1 year 2 months";
            case INTERVAL_MICROS -> "an interval of the form 3 days 04:05:06";

            default -> type.kind().isInteger() ? "a whole number" : "a number of that type";
        };
    }

    /** Decimals round half up. Floating-point values round to the even integer, as in PostgreSQL and DuckDB. */
    public static Object number(Object value, DataType to) {
        Number number = (Number) value;
        if (to.kind() == TypeKind.DOUBLE) {
            return number.doubleValue();
        }
        if (to.kind() == TypeKind.FLOAT) {
            if (Float.isInfinite(number.floatValue()) && Double.isFinite(number.doubleValue())) {
                throw new ArithmeticException("overflow");
            }
            return number.floatValue();
        }
        if (to instanceof DecimalType decimal) {
            return Decimals.fit(Decimals.of(value), decimal);
        }
        boolean approximate =
                (value instanceof Double || value instanceof Float) && Double.isFinite(number.doubleValue());
        BigDecimal exact = approximate ? new BigDecimal(Math.rint(number.doubleValue())) : Decimals.of(value);
        long whole = Decimals.fit(exact, ANY_INTEGER).longValueExact();
        if (whole > Decimals.limit(to) || whole < -Decimals.limit(to) - 1) {
            throw new ArithmeticException("overflow");
        }
        return to.kind() == TypeKind.BIGINT ? (Object) whole : (Object) (int) whole;
    }

    private static @Nullable Object parse(String text, DataType to, ZoneId zone) {
        if (!TypeRules.isExact(to.kind())) {
            return TextValues.parse(text, to, zone);
        }
        BigDecimal number = TextValues.decimal(text);
        if (number == null
                || (to.kind().isInteger() && number.stripTrailingZeros().scale() > 0)) {
            return null;
        }
        return number(number, to);
    }
}
