package dev.skiff.sql.lowering;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.operator.RankLimit;
import dev.skiff.sql.operator.WindowFunction;
import dev.skiff.sql.planner.logical.Comparison;
import dev.skiff.sql.planner.logical.Plan;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the top-N for each partition in a filter on a window's ranks, which is what QUALIFY and DISTINCT ON come to as well. */
final class RankLimits {
    private static final int MOST_ROWS = 1 << 16;

    /** Dense ranks are looked through one by one. */
    private static final int MOST_DENSE_RANKS = 64;

    /** No later row changes the result of these. */
    private static final Set<GroupFunction> RANKS =
            Set.of(WindowFunction.ROW_NUMBER, WindowFunction.RANK, WindowFunction.DENSE_RANK);

    private RankLimits() {}

    /** Null if the conditions set no limit that is worth knowing, or if a call needs the rows past it. */
    static @Nullable RankLimit find(List<Plan.Windowed> calls, List<Expression> conditions) {
        if (!calls.stream()
                .allMatch(call -> RANKS.contains(call.call().function().function()))) {
            return null;
        }
        for (Plan.Windowed call : calls) {
            boolean dense = call.call().function().function() == WindowFunction.DENSE_RANK;
            long most = conditions.stream()
                    .mapToLong(condition -> greatest(call.column(), condition))
                    .min()
                    .orElse(Long.MAX_VALUE);
            if (most <= (dense ? MOST_DENSE_RANKS : MOST_ROWS)) {
                return new RankLimit((int) Math.max(1, most), dense);
            }
        }
        return null;
    }

    /** The greatest rank that may satisfy the condition. */
    private static long greatest(Expression rank, Expression condition) {
        Comparison given = Comparison.of(condition);
        Comparison comparison = given != null && given.right().equals(rank) ? given.mirrored() : given;
        if (comparison == null
                || !comparison.left().equals(rank)
                || !(comparison.right() instanceof Expression.Literal literal
                        && literal.value() instanceof Long bound)) {
            return Long.MAX_VALUE;
        }
        return switch (comparison.operator()) {
            case "=", "<=" -> bound;
            case "<" -> Math.max(1, bound) - 1;
            default -> Long.MAX_VALUE;
        };
    }
}
