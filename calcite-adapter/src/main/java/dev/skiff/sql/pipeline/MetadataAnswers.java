package dev.skiff.sql.pipeline;

import dev.skiff.sql.operator.AggregateCall;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.Turn;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers MIN, MAX and COUNT(*) over a whole table from its metadata. That is decided anew for each run's snapshot. */
final class MetadataAnswers {
    private MetadataAnswers() {}

    /** The aggregate's only row, if no file need be read for it. */
    static Optional<Batch> of(PlanNode.Aggregate node, RunScope scope) {
        if (!(node.input() instanceof PlanNode.Scan scan)
                || !scan.filters().isEmpty()
                || scan.columns().isEmpty()
                || !node.keys().isEmpty()
                || !node.groupingSets().isEmpty()
                || !node.calls().stream().allMatch(MetadataAnswers::isStatistic)
                || !scope.context().allows(FastPath.METADATA_ANSWERS)) {
            return Optional.empty();
        }
        scope.context().awaitTurn(Turn.Size.SHORT);
        return scan.relation()
                .exactStatistics(scan.columns(), scope.context())
                .map(statistics -> new Batch(
                        node.calls().stream()
                                .<Vector>map(call ->
                                        ConstantVector.of(call.function().resultType(), value(call, statistics), 1))
                                .toList(),
                        1));
    }

    private static boolean isStatistic(AggregateCall call) {
        GroupFunction function = call.function().function();
        return call.filter() == AggregateCall.NO_FILTER
                && (function == AggregateFunction.MIN
                        || function == AggregateFunction.MAX
                        || (function == AggregateFunction.COUNT
                                && call.arguments().isEmpty()));
    }

    private static @Nullable Object value(AggregateCall call, RelationStatistics statistics) {
        if (call.arguments().isEmpty()) {
            return statistics.rowCount();
        }
        ColumnBounds bounds = statistics.columns().get(call.arguments().get(0));
        if (!bounds.mayHaveValues()) {
            return null;
        }
        return call.function().function() == AggregateFunction.MIN ? bounds.min() : bounds.max();
    }
}
