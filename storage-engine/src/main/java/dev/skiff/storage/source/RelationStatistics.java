package dev.skiff.storage.source;

import dev.skiff.storage.predicate.ColumnBounds;
import java.util.List;
import java.util.Map;

/**
 * What a planner can know about a relation without reading it.
 *
 * @param rowCount an estimate; for a primary-key table it may count several versions of a key
 * @param columns one for each column of the row type, or empty if nothing is known
 * @param uniqueKey the positions of columns that together identify a row, or empty if there are none
 * @param distinctCounts by position, about how many values a column has in the whole table, if that has been analysed
 */
public record RelationStatistics(
        long rowCount, List<ColumnBounds> columns, List<Integer> uniqueKey, Map<Integer, Long> distinctCounts) {
    public RelationStatistics(long rowCount, List<ColumnBounds> columns, List<Integer> uniqueKey) {
        this(rowCount, columns, uniqueKey, Map.of());
    }

    public static RelationStatistics ofRowCount(long rowCount) {
        return new RelationStatistics(rowCount, List.of(), List.of());
    }
}
