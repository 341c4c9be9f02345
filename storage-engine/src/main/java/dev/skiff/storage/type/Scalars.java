package dev.skiff.storage.type;

import java.time.Period;
import java.util.Arrays;
import java.util.Comparator;

/**
 * Single values as Java objects, for literals, statistics, partitions and the edge of the API; never for a hot loop.
 *
 * <p>Each type has one class: Boolean; Integer (TINYINT and SMALLINT too); Long; Float; Double; BigDecimal at the type's
 * scale; String; {@link Bytes}; LocalDate; LocalTime; LocalDateTime; Instant (a timestamp with local time zone); Period
 * and Duration (intervals); a List (ARRAY, and the fields of a ROW); a Map (MAP, and MULTISET with counts); Variant;
 * {@link BlobValue}.
 */
public final class Scalars {
    /**
     * Paimon's order for values of one type that is not nested: strings by code point, -0.0 before 0.0, and NaN last.
     */
    public static final Comparator<Object> ORDER = Scalars::compare;

    private Scalars() {}

    /** Compares in {@link #ORDER}. */
    @SuppressWarnings("unchecked")
    public static int compare(Object left, Object right) {
        if (left instanceof String text) {
            return compareCodePoints(text, (String) right);
        }
        if (left instanceof Period period) {
            return Long.compare(period.toTotalMonths(), ((Period) right).toTotalMonths());
        }
        return ((Comparable<Object>) left).compareTo(right);
    }

    /** The first so many characters of a string, or bytes of a binary value; the very same object if it has no more. */
    public static Object prefix(Object value, int length) {
        if (value instanceof String text && text.length() > length && text.codePointCount(0, text.length()) > length) {
            return text.substring(0, text.offsetByCodePoints(0, length));
        }
        return value instanceof Bytes bytes && bytes.array().length > length
                ? new Bytes(Arrays.copyOf(bytes.array(), length))
                : value;
    }

    /** The order of the strings' UTF-8 bytes, which {@link String#compareTo} departs from beyond U+FFFF. */
    private static int compareCodePoints(String left, String right) {
        int common = Math.min(left.length(), right.length());
        for (int i = 0; i < common; i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return Integer.compare(left.length(), right.length());
    }
}
