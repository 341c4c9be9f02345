package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.operator.WindowFrame;
import dev.skiff.sql.operator.WindowFunction;
import dev.skiff.sql.planner.logical.ColumnFactory;
import dev.skiff.sql.planner.logical.GroupCall;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.type.SimpleType;
import java.util.List;
import java.util.Objects;

/** Plans FETCH ... WITH TIES as a condition on the rows' ranks, which the executor makes a top-N. */
final class Ties {
    private Ties() {}

    /** The rows of a limit on sorted rows, and those that tie with the last of them. */
    static Plan keep(Plan.Limit limit, ColumnFactory columns) {
        Expression zero = Expressions.literal(SimpleType.BIGINT, 0L);
        Expression count = Expressions.cast(Objects.requireNonNull(limit.limit()), SimpleType.BIGINT);
        Expression skipped = limit.offset() == null
                ? zero
                : Expressions.coalesce(List.of(Expressions.cast(limit.offset(), SimpleType.BIGINT), zero));
        Column rank = columns.create(SimpleType.BIGINT);
        // A sum that overflows is no limit, and neither is NULL.
        Expression last = Expressions.attempt(Expressions.call("+", skipped, count));
        Expression wanted = Expressions.or(Expressions.isNull(last), Expressions.call("<=", rank, last));
        // LIMIT still deals with a count that is zero or negative.
        Expression none = Expressions.caseWhen(List.of(Expressions.call("<=", count, zero)), List.of(count), null);
        // Calcite drops the sort of what can only be one row.
        Plan rows = limit.input() instanceof Plan.Sort sort ? ranked(sort, rank, wanted) : limit.input();
        return new Plan.Limit(rows, limit.offset(), none);
    }

    private static Plan ranked(Plan.Sort sort, Column rank, Expression wanted) {
        Plan.Windowed call =
                new Plan.Windowed(rank, GroupCall.of(WindowFunction.RANK, List.of()), WindowFrame.DEFAULT, false);
        Plan window = new Plan.Window(sort.input(), List.of(), sort.order(), List.of(call));
        return new Plan.Sort(Plans.filter(window, List.of(wanted)), sort.order());
    }
}
