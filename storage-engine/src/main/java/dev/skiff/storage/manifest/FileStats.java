package dev.skiff.storage.manifest;

import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Bounds and null counts of some columns. A null bound or count, or a missing one, is unknown. */
public record FileStats(BinaryRow min, BinaryRow max, List<@Nullable Long> nullCounts) {
    public static final FileStats EMPTY = new FileStats(BinaryRow.EMPTY, BinaryRow.EMPTY, List.of());

    /** From one scalar or null for each column. */
    public static FileStats of(
            List<DataType> types,
            List<? extends @Nullable Object> min,
            List<? extends @Nullable Object> max,
            List<@Nullable Long> nullCounts) {
        return new FileStats(
                BinaryRow.of(types, min),
                BinaryRow.of(types, max),
                Collections.unmodifiableList(new ArrayList<>(nullCounts)));
    }

    @Nullable
    Long nullCount(int position) {
        return position < nullCounts.size() ? nullCounts.get(position) : null;
    }

    /** The column at a position of these statistics, under the type that it was written with. */
    public ColumnBounds bounds(int position, DataType type, long rowCount) {
        if (position >= min.fieldCount() || position >= max.fieldCount()) {
            return ColumnBounds.UNKNOWN;
        }
        return ColumnBounds.of(min.value(position, type), max.value(position, type), nullCount(position), rowCount);
    }
}
