package dev.skiff.sql.operator;

import dev.skiff.sql.hash.SortKey;
import java.util.List;

/**
 * One aggregate of a GROUP BY. All numbers are positions of input columns; a constant argument is a column too.
 *
 * @param arguments columns that have the function's argument types
 * @param filter a BOOLEAN column that is true in the rows to aggregate, or {@link #NO_FILTER}
 * @param orderBy the order in which the function sees its rows; for WITHIN GROUP, the sorted value is also the first
 *     argument
 */
public record AggregateCall(
        GroupFunction.Bound function, List<Integer> arguments, boolean distinct, int filter, List<SortKey> orderBy) {
    public static final int NO_FILTER = -1;

    public AggregateCall {
        arguments = List.copyOf(arguments);
        orderBy = List.copyOf(orderBy);
    }

    public AggregateCall(GroupFunction.Bound function, List<Integer> arguments) {
        this(function, arguments, false, NO_FILTER, List.of());
    }
}
