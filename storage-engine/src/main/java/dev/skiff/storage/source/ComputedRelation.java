package dev.skiff.storage.source;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A relation whose rows come whole from one stream, such as a system table or a listing. */
public record ComputedRelation(
        String name, RowType rowType, long estimatedRows, Function<TaskContext, BatchReader> rows) implements Relation {
    @Override
    public RelationStatistics statistics(Predicate predicate, TaskContext context) {
        return RelationStatistics.ofRowCount(estimatedRows);
    }

    @Override
    public ScanPlan plan(ScanRequest request, TaskContext planning) {
        Split whole = new Split() {
            @Override
            public long estimatedRows() {
                return estimatedRows;
            }

            @Override
            public BatchReader open(List<RowFilter> filters, TaskContext context) {
                return narrow(rows.apply(context), filters, request.columns());
            }
        };
        return new ScanPlan(List.of(whole), "read=computed");
    }

    /** Applies a split's filters and projection to a stream of whole rows. */
    public static BatchReader narrow(BatchReader wholeRows, List<RowFilter> filters, List<Integer> columns) {
        return new BatchReader() {
            @Override
            public @Nullable Batch next() {
                for (Batch batch = wholeRows.next(); batch != null; batch = wholeRows.next()) {
                    Batch passing = filter(batch, filters);
                    if (passing.size() > 0) {
                        return passing.project(columns);
                    }
                }
                return null;
            }

            @Override
            public void close() {
                wholeRows.close();
            }
        };
    }

    private static Batch filter(Batch batch, List<RowFilter> filters) {
        Batch rest = batch;
        for (int i = 0; i < filters.size() && rest.size() > 0; i++) {
            int[] passed = new int[rest.size()];
            int count = filters.get(i).select(rest.project(filters.get(i).columns()), passed);
            rest = count == rest.size() ? rest : rest.gather(passed, count);
        }
        return rest;
    }
}
