package dev.skiff.storage.read.file;

import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.Match;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.scan.FileFilter;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * What a reader is to return, with all columns as {@link RecordColumns}.
 *
 * @param pruning has the predicate by which rows may be skipped
 */
public record ReadSpec(
        TableFiles table,
        List<Integer> columns,
        FileFilter pruning,
        List<RowFilter> filters,
        boolean keepsRetractions) {
    public ReadSpec withFilters(List<RowFilter> newFilters) {
        return new ReadSpec(table, columns, pruning, newFilters, keepsRetractions);
    }

    /** Without the filters that all rows within the bounds pass. */
    public ReadSpec within(Function<Field, ColumnBounds> bounds, TaskContext context) {
        if (filters.isEmpty() || !context.allows(FastPath.FILE_PRUNING)) {
            return this;
        }
        return withFilters(filters.stream()
                .filter(filter -> Match.of(filter.impliedBy(), bounds) != Match.ALL)
                .toList());
    }

    /** The columns that have to be decoded. */
    public List<Integer> usedColumns() {
        List<Integer> used = new ArrayList<>(columns);
        filters.forEach(filter -> used.addAll(filter.columns()));
        used.removeIf(column -> column == RecordColumns.INSERT_TEXT);
        used.replaceAll(column -> column == RecordColumns.KIND_TEXT ? RecordColumns.KIND : column);
        return used;
    }

    /** The wanted columns of the rows that pass; the batch may be empty, and then has no columns. */
    public Batch select(LazyRows rows, TaskContext context) {
        if (rows.size() > 0 && !context.allows(FastPath.LATE_MATERIALIZATION)) {
            rows.batch(usedColumns());
        }
        rows.filter(filters);
        return rows.size() == 0 ? new Batch(List.of(), 0) : rows.batch(columns);
    }
}
