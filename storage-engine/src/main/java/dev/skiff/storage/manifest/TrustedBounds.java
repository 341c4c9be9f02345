package dev.skiff.storage.manifest;

import dev.skiff.storage.predicate.CharPredicates;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.Vector;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What a manifest's statistics prove of the values that a read of the file gives. Some prove less than they claim. */
public final class TrustedBounds {
    private static final Instant FIRST_GREGORIAN_YEAR = Instant.parse("1583-01-01T00:00:00Z");

    /** ORC moves the last second before 1970 up by one, and its older writers kept bounds in milliseconds. */
    private static final int ORC_SLACK_SECONDS = 2;

    /** More than the two calendars are apart from the year 1 to 1582. */
    private static final Duration CALENDAR_SLACK = Duration.ofDays(11);

    private TrustedBounds() {}

    /** Whether this is a timestamp that Paimon writes to ORC by the Julian calendar, and then reads some days off. */
    public static boolean isJulian(Object value) {
        return (value instanceof Instant || value instanceof LocalDateTime)
                && Timestamps.asInstant(value).isBefore(FIRST_GREGORIAN_YEAR);
    }

    /**
     * The lowest or highest key that a key of an ORC file may stand for, in the file or in a manifest. A CHAR loses its
     * trailing spaces there, and an early timestamp changes its calendar.
     */
    static BinaryRow outerKey(BinaryRow key, List<DataType> types, boolean highest) {
        if (types.stream().noneMatch(type -> Chars.isChar(type) || type instanceof TimestampType)) {
            return key;
        }
        List<Vector> columns = new ArrayList<>();
        for (DataType type : types) {
            Object value = key.value(columns.size(), type);
            if (value != null && isJulian(value)) {
                Instant moved = Timestamps.asInstant(value).plus(highest ? CALENDAR_SLACK : CALENDAR_SLACK.negated());
                value = Timestamps.asScalar(moved, (TimestampType) type);
            }
            Vector column = Vector.ofList(type, Collections.singletonList(value));
            columns.add(highest ? Chars.pad(column) : Chars.trim(column));
        }
        return BinaryRow.of(columns, 0);
    }

    static ColumnBounds of(ColumnBounds stored, DataType type, DataFile file) {
        boolean isOrc = file.isOrc();
        Object min = stored.min();
        Object max = stored.max();
        // ORC and Avro read a decimal that is past its precision as NULL.
        if (type instanceof DecimalType decimal
                && stored.mayHaveValues()
                && !(min instanceof BigDecimal low
                        && decimal.holds(low)
                        && max instanceof BigDecimal high
                        && decimal.holds(high))) {
            return ColumnBounds.UNKNOWN;
        }
        if (max instanceof String text && !text.isEmpty()) {
            max = upperBound(text, file.fileName().endsWith(".avro"));
        }
        if (isOrc && type.kind().isApproximate()) {
            // ORC overlooks a NaN, or takes it for both bounds if it comes first.
            min = null;
            max = null;
        } else if (isOrc && type instanceof TimestampType timestamp) {
            min = min == null || isJulian(min) ? null : min;
            max = max == null || isJulian(max)
                    ? null
                    : Timestamps.asScalar(Timestamps.asInstant(max).plusSeconds(ORC_SLACK_SECONDS), timestamp);
        } else if (isOrc && Chars.isChar(type) && min instanceof String padded) {
            min = CharPredicates.stem(padded);
        }
        return min == stored.min() && max == stored.max()
                ? stored
                : new ColumnBounds(min, max, stored.mayHaveNulls(), stored.mayHaveValues());
    }

    /**
     * Paimon raises the last character of a maximum that it cuts. After U+D7FF comes a surrogate, which it stores as a
     * question mark. Where it cuts row by row, a later value can then take that maximum's place.
     */
    private static String upperBound(String max, boolean cutRowByRow) {
        char last = max.charAt(max.length() - 1);
        boolean mayBeLow = last == '?' || (cutRowByRow && last > '?' && last < Character.MIN_SURROGATE);
        return mayBeLow ? max.substring(0, max.length() - 1) + (char) (Character.MAX_SURROGATE + 1) : max;
    }
}
