package dev.skiff.storage.transaction;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One statement's new versions of rows that have ids, which they keep. */
sealed interface TrackedUpdates extends AutoCloseable permits MovedRows, ColumnUpdates {
    /** Null for a table without row tracking. */
    static @Nullable TrackedUpdates of(TableName table, TableSchema schema, TaskContext context) {
        if (!RowTracking.isOn(schema)) {
            return null;
        }
        return RowTracking.spreadsRows(schema)
                ? new ColumnUpdates(table, schema, context)
                : new MovedRows(schema, context);
    }

    /**
     * Takes the rows of {@link TableWriter#update} that have their ids, and hands back the work that is as in any append table.
     *
     * @param admitted the new rows as they are to be stored
     * @param inserted the names of the transaction's own files of new rows, which get their ids only at the commit
     */
    default void update(
            Batch oldRows,
            Batch newRows,
            Batch admitted,
            Set<String> inserted,
            Consumer<Batch> delete,
            Consumer<Batch> insert) {
        int width = newRows.columnCount();
        FlatVector files = oldRows.column(width).flatten();
        IntPredicate isNew = row -> !inserted.isEmpty() && inserted.contains(files.getObject(row));
        delete.accept(removesOldRows() ? oldRows : oldRows.where(isNew));
        insert.accept(admitted.where(isNew));
        // A statement passes on the very vectors of the columns that it does not assign.
        List<Integer> changed = IntStream.range(0, width)
                .filter(column -> oldRows.column(column) != newRows.column(column))
                .boxed()
                .toList();
        Batch ids = oldRows.project(List.of(width + 2)).where(isNew.negate());
        if (ids.size() > 0) {
            add(ids.column(0), admitted.where(isNew.negate()), changed);
        }
    }

    /** Whether the old versions must be removed as if they were deleted. */
    boolean removesOldRows();

    /**
     * Takes the new versions of some rows.
     *
     * @param changed the positions of the columns that may differ
     */
    void add(Vector rowIds, Batch newRows, List<Integer> changed);

    /** The draft with the files of all that was added. The rows must come from scans with the given predicate. */
    Draft write(Draft draft, Predicate scanned);

    @Override
    void close();
}
