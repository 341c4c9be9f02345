package dev.skiff.sql.planner.optimizer;

import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.type.TypeKind;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a column's values where it is made, before any filter.
 *
 * @param distinct at least the number of different values
 * @param counted whether that number comes from the values, and is not just the number of rows
 * @param low the least value as a number, or NaN
 */
record ColumnEstimate(double distinct, boolean counted, boolean unique, double low, double high) {
    private static final double DENSE = 1.01;

    static ColumnEstimate unknown(double rows) {
        return new ColumnEstimate(Math.max(1, rows), false, false, Double.NaN, Double.NaN);
    }

    /** The same, with the number of values that ANALYZE found, if it found one and that is less. */
    ColumnEstimate atMost(@Nullable Long analysed) {
        return analysed == null || analysed >= distinct
                ? this
                : new ColumnEstimate(Math.max(1, analysed), true, false, low, high);
    }

    /** Manifests keep no count of distinct values, but a range of whole numbers or days bounds it. */
    static ColumnEstimate of(DataType type, ColumnBounds bounds, double rows, boolean key) {
        double low = position(bounds.min());
        double high = position(bounds.max());
        double possible = Double.NaN;
        if (bounds.min() != null && bounds.min().equals(bounds.max())) {
            possible = 1;
        } else if (type.kind().isInteger() || type.kind() == TypeKind.DATE) {
            possible = high - low + 1;
        } else if (type instanceof DecimalType decimal) {
            possible = (high - low) * Math.pow(10, decimal.scale()) + 1;
        } else if (type.kind() == TypeKind.BOOLEAN) {
            possible = 2;
        }
        boolean unique = key || (possible >= rows && possible <= rows * DENSE);
        boolean counted = possible < rows && !key;
        return new ColumnEstimate(Math.max(1, counted ? possible : rows), counted || unique, unique, low, high);
    }

    /** A scalar as a point on a line, or NaN. */
    static double position(@Nullable Object value) {
        if (value instanceof Number number) {
            return number.doubleValue();
        }
        if (value instanceof LocalDate date) {
            return (double) date.toEpochDay();
        }
        return value instanceof LocalDateTime || value instanceof Instant
                ? (double) Timestamps.asInstant(value).getEpochSecond()
                : Double.NaN;
    }
}
