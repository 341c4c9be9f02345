package dev.skiff.storage.read.branch;

import dev.skiff.storage.index.DeletionVector;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.source.Split;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.LongVector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A chain's rows under deletion vectors. A masked record must still hide the older ones of earlier partitions, so the vectors
 * apply after the merge, to its winners.
 *
 * @param located merged without vectors, and with the file and the position of each row as its last columns
 * @param vectors by the name of their data file
 */
record UnmaskedRows(Relation located, Map<String, Supplier<DeletionVector>> vectors) implements Relation {
    @Override
    public String name() {
        return located.name();
    }

    @Override
    public RowType rowType() {
        return new RowType(located.rowType().fields().subList(0, place().get(0)));
    }

    @Override
    public RelationStatistics statistics(Predicate predicate, TaskContext context) {
        return RelationStatistics.ofRowCount(
                located.statistics(predicate, context).rowCount());
    }

    @Override
    public ScanPlan plan(ScanRequest request, TaskContext context) {
        List<Integer> tested =
                Stream.concat(request.tested().stream(), place().stream()).toList();
        ScanPlan plan = located.plan(
                new ScanRequest(request.columns(), tested, request.predicate(), ScanRequest.NO_LIMIT), context);
        return new ScanPlan(
                plan.splits().stream()
                        .<Split>map(split -> new Masked(this, split))
                        .toList(),
                plan.description());
    }

    private List<Integer> place() {
        int width = located.rowType().size();
        return List.of(width - 2, width - 1);
    }

    private record Masked(UnmaskedRows rows, Split whole) implements Split {
        @Override
        public long estimatedRows() {
            return whole.estimatedRows();
        }

        @Override
        public BatchReader open(List<RowFilter> filters, TaskContext context) {
            RowFilter live = new Live(rows, new HashMap<>());
            return whole.open(Stream.concat(Stream.of(live), filters.stream()).toList(), context);
        }
    }

    private record Live(UnmaskedRows rows, Map<String, DeletionVector> read) implements RowFilter {
        @Override
        public List<Integer> columns() {
            return rows.place();
        }

        @Override
        public int select(Batch batch, int[] passed) {
            LongVector positions = (LongVector) batch.column(1).flatten();
            int count = 0;
            for (int row = 0; row < batch.size(); row++) {
                DeletionVector deleted = read.computeIfAbsent(
                        String.valueOf(batch.column(0).getObject(row)),
                        file -> rows.vectors()
                                .getOrDefault(file, () -> DeletionVector.EMPTY)
                                .get());
                passed[count] = row;
                count += deleted.contains(positions.get(row)) ? 0 : 1;
            }
            return count;
        }
    }
}
