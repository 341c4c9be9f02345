package dev.skiff.sql.planner.optimizer;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.planner.logical.ColumnFactory;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Ordering;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plans;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lets aggregates and limits shrink the inputs of joins, once those have been ordered. */
final class WorkBelowJoins {
    private final ColumnFactory columns;
    private final Estimator estimator;

    WorkBelowJoins(ColumnFactory columns, Estimator estimator) {
        this.columns = columns;
        this.estimator = estimator;
    }

    @SuppressWarnings("ReferenceEquality")
    Plan apply(Plan original) {
        // The estimator knows nodes by their identity, so those that do not change are kept.
        List<Plan> inputs = Plans.each(original.inputs(), this::apply);
        boolean same = IntStream.range(0, inputs.size())
                .allMatch(i -> inputs.get(i) == original.inputs().get(i));
        Iterator<Plan> next = inputs.iterator();
        Plan plan = same ? original : estimator.carryOver(original, original.mapInputs(old -> next.next()));
        if (plan instanceof Plan.Aggregate aggregate) {
            return new EarlyAggregation(columns, estimator, aggregate).apply();
        }
        if (plan instanceof Plan.SetOperation operation && operation.kind() != Plan.SetKind.UNION && !operation.all()) {
            List<Plan.Branch> branches = Plans.each(operation.branches(), this::withFewerRepeats);
            return estimator.carryOver(
                    plan, new Plan.SetOperation(operation.kind(), false, branches, operation.defined()));
        }
        Expression taken = plan instanceof Plan.Limit limit ? limit.rowsTaken() : null;
        Plan limited = taken == null || !taken.isDeterministic()
                ? null
                : limitLeft(plan.inputs().get(0), List.of(), taken);
        return limited == null ? plan : plan.mapInputs(old -> limited);
    }

    @SuppressWarnings("ReferenceEquality")
    private Plan.Branch withFewerRepeats(Plan.Branch branch) {
        BitSet read = ColumnSets.of(branch.values());
        List<Expression.Column> keys = Plans.output(branch.plan()).stream()
                .filter(column -> read.get(column.index()))
                .toList();
        Plan distinct = Plans.distinct(branch.plan(), keys);
        Plan early =
                keys.isEmpty() ? distinct : new EarlyAggregation(columns, estimator, (Plan.Aggregate) distinct).apply();
        return early == distinct ? branch : new Plan.Branch(early, branch.values());
    }

    /**
     * A left join returns each left row at least once, so its first rows come from as many left ones. Null if there is
     * no such join.
     */
    private static @Nullable Plan limitLeft(Plan plan, List<Ordering> order, Expression taken) {
        BitSet sortedBy = ColumnSets.of(Plans.each(order, Ordering::value));
        Plan input = null;
        if (plan instanceof Plan.Sort sort && order.isEmpty()) {
            input = limitLeft(sort.input(), sort.order(), taken);
        } else if (plan instanceof Plan.Compute compute && !sortedBy.intersects(ColumnSets.of(compute.defined()))) {
            input = limitLeft(compute.input(), order, taken);
        } else if (plan instanceof Plan.Join join && mayLimit(join, order, sortedBy)) {
            Plan left = Objects.requireNonNullElse(limitLeft(join.left(), order, taken), join.left());
            Plan first = new Plan.Limit(order.isEmpty() ? left : new Plan.Sort(left, order), null, taken);
            return join.with(first, join.right(), join.conditions());
        }
        Plan limited = input;
        return limited == null ? null : plan.mapInputs(old -> limited);
    }

    /** Rows of a stream must not wait for each other, as they would if the join came to hold them. */
    private static boolean mayLimit(Plan.Join join, List<Ordering> order, BitSet sortedBy) {
        return (join.kind() == JoinKind.LEFT || join.kind() == JoinKind.SINGLE || join.kind() == JoinKind.MARK)
                && ColumnSets.containsAll(Plans.outputSet(join.left()), sortedBy)
                && order.stream().allMatch(key -> key.value().isDeterministic())
                && !Plans.anyNode(
                        join.left(),
                        node -> node instanceof Plan.Recursive
                                || (node instanceof Plan.Scan scan
                                        && scan.relation().isEndless()));
    }
}
