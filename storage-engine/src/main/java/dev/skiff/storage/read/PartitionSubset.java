package dev.skiff.storage.read;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.source.Split;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a relation that lie in some partitions.
 *
 * @param partitions values for all or some partition columns, by their exact names
 */
public record PartitionSubset(Relation whole, List<Map<String, @Nullable Object>> partitions) implements Relation {
    @Override
    public String name() {
        return whole.name();
    }

    @Override
    public RowType rowType() {
        return whole.rowType();
    }

    @Override
    public boolean isEndless() {
        return whole.isEndless();
    }

    @Override
    public RelationStatistics statistics(Predicate predicate, TaskContext context) {
        return whole.statistics(Predicate.and(predicate, condition()), context);
    }

    @Override
    public ScanPlan plan(ScanRequest request, TaskContext context) {
        Membership membership = new Membership(this);
        List<Integer> tested = Stream.concat(request.tested().stream(), membership.columns().stream())
                .distinct()
                .toList();
        ScanPlan plan = whole.plan(
                new ScanRequest(
                        request.columns(),
                        tested,
                        Predicate.and(request.predicate(), condition()),
                        ScanRequest.NO_LIMIT,
                        request.parts()),
                context);
        return new ScanPlan(
                plan.splits().stream()
                        .<Split>map(split -> new FilteredSplit(split, membership))
                        .toList(),
                plan.description());
    }

    private Predicate condition() {
        List<Predicate> choices = new ArrayList<>();
        for (Map<String, @Nullable Object> partition : partitions) {
            List<Predicate> parts = new ArrayList<>();
            partition.forEach((name, value) -> {
                Field column = rowType().field(rowType().indexOf(name));
                parts.add(
                        value == null
                                ? new Predicate.IsNull(column)
                                : new Predicate.Comparison(column, Predicate.Operator.EQUAL, value));
            });
            choices.add(Predicate.and(parts));
        }
        return Predicate.or(choices);
    }

    /** A scan may return rows that its predicate does not match. Where it has pruned exactly, it skips this test. */
    private record Membership(PartitionSubset subset) implements RowFilter {
        @Override
        public List<Integer> columns() {
            return names().stream().map(subset.rowType()::indexOf).toList();
        }

        @Override
        public int select(Batch batch, int[] passed) {
            List<String> names = names();
            int count = 0;
            for (int row = 0; row < batch.size(); row++) {
                passed[count] = row;
                count += contains(batch, row, names) ? 1 : 0;
            }
            return count;
        }

        @Override
        public Predicate impliedBy() {
            return subset.condition();
        }

        private boolean contains(Batch batch, int row, List<String> names) {
            return subset.partitions().stream()
                    .anyMatch(partition -> partition.keySet().stream()
                            .allMatch(name -> Objects.equals(
                                    partition.get(name),
                                    batch.column(names.indexOf(name)).getObject(row))));
        }

        private List<String> names() {
            return subset.partitions().stream()
                    .flatMap(partition -> partition.keySet().stream())
                    .distinct()
                    .toList();
        }
    }

    private record FilteredSplit(Split split, RowFilter membership) implements Split {
        @Override
        public long estimatedRows() {
            return split.estimatedRows();
        }

        @Override
        public BatchReader open(List<RowFilter> filters, TaskContext context) {
            return split.open(
                    Stream.concat(Stream.of(membership), filters.stream()).toList(), context);
        }
    }
}
