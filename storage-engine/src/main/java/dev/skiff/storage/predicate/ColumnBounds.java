package dev.skiff.storage.predicate;

import org.jspecify.annotations.Nullable;

/**
 * What is known about one column in some set of rows: a manifest, a file, a row group or a page.
 *
 * @param min a scalar at or below every value, or null if none is known
 * @param max a scalar at or above every value, or null if none is known. NaN is above every number, so a maximum that
 *     was collected without regard to NaN is no bound
 */
public record ColumnBounds(@Nullable Object min, @Nullable Object max, boolean mayHaveNulls, boolean mayHaveValues) {
    public static final ColumnBounds UNKNOWN = new ColumnBounds(null, null, true, true);
    public static final ColumnBounds ALL_NULL = new ColumnBounds(null, null, true, false);

    /** A column that has this value, or NULL, in every row. */
    public static ColumnBounds exactly(@Nullable Object value) {
        return value == null ? ALL_NULL : new ColumnBounds(value, value, false, true);
    }

    /** From statistics, where a null count may be unknown. */
    public static ColumnBounds of(@Nullable Object min, @Nullable Object max, @Nullable Long nullCount, long rowCount) {
        return new ColumnBounds(
                min, max, nullCount == null || nullCount > 0, nullCount == null || nullCount < rowCount);
    }
}
