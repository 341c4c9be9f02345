package dev.skiff.sql.planner.optimizer;

import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.planner.logical.ColumnFactory;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.GroupCall;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plans;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns an uncorrelated scalar subquery that a condition on joined tables reads into an aggregate. As one more input of
 * the inner joins, it can then narrow its table before the others are joined.
 */
final class ScalarSubqueries {
    private final ColumnFactory columns;

    ScalarSubqueries(ColumnFactory columns) {
        this.columns = columns;
    }

    Plan apply(Plan plan) {
        Plan inner = plan.mapInputs(this::apply);
        return inner instanceof Plan.Filter filter
                ? filter.mapInputs(input -> convert(input, ColumnSets.of(filter.conditions())))
                : inner;
    }

    private Plan convert(Plan plan, BitSet read) {
        if (plan instanceof Plan.Compute) {
            return plan.mapInputs(input -> convert(input, read));
        }
        if (!(plan instanceof Plan.Join join)) {
            return plan;
        }
        Plan left = convert(join.left(), read);
        boolean converts = join.kind() == JoinKind.SINGLE
                && !join.lateral()
                && join.conditions().isEmpty()
                && Plans.outerReferences(join.right()).isEmpty()
                && Plans.outputSet(join.right()).intersects(read)
                && Plans.anyNode(left, node -> node instanceof Plan.Join other && other.kind() == JoinKind.INNER);
        return converts
                ? new Plan.Join(JoinKind.INNER, left, onlyRow(join.right()), List.of())
                : join.with(left, join.right(), join.conditions());
    }

    private Plan onlyRow(Plan query) {
        Map<Integer, Column> renamed = new HashMap<>();
        Plan copy = columns.copy(query, renamed);
        List<Column> results = Plans.output(query);
        List<GroupCall> calls = Plans.each(
                results,
                column ->
                        GroupCall.of(AggregateFunction.SINGLE_VALUE, List.of(ColumnSets.substitute(column, renamed))));
        return new Plan.Aggregate(copy, List.of(), null, calls, results);
    }
}
