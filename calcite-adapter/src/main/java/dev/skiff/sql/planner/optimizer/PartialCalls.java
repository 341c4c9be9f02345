package dev.skiff.sql.planner.optimizer;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.planner.logical.ColumnFactory;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Definition;
import dev.skiff.sql.planner.logical.Fallibility;
import dev.skiff.sql.planner.logical.GroupCall;
import dev.skiff.sql.planner.logical.Nullability;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The calls of an aggregate in two steps: partial ones on an input of its joins, and final ones that combine those. */
final class PartialCalls {
    /** With more digits, the sum of a group that no join keeps could overflow. */
    private static final int MAX_SUMMED_DIGITS = 26;

    private static final Expression ZERO = Expressions.literal(SimpleType.BIGINT, 0L);
    private static final Expression ONE = Expressions.literal(SimpleType.BIGINT, 1L);

    private final BitSet input;
    private final boolean optional;
    private final ColumnFactory columns;
    private final Map<GroupCall, Column> partial = new LinkedHashMap<>();
    private final Map<Column, GroupCall> combining = new LinkedHashMap<>();
    private final List<Definition> definitions = new ArrayList<>();

    private PartialCalls(BitSet input, boolean optional, ColumnFactory columns) {
        this.input = input;
        this.optional = optional;
        this.columns = columns;
    }

    /**
     * Null if some call cannot be divided.
     *
     * @param input the columns of the input that is grouped first
     * @param optional whether an outer join may put NULLs in place of that input
     */
    static @Nullable PartialCalls of(Plan.Aggregate aggregate, BitSet input, boolean optional, ColumnFactory columns) {
        PartialCalls calls = new PartialCalls(input, optional, columns);
        for (int i = 0; i < aggregate.calls().size(); i++) {
            if (!calls.add(aggregate.calls().get(i), aggregate.results().get(i))) {
                return null;
            }
        }
        return calls;
    }

    List<GroupCall> partialCalls() {
        return List.copyOf(partial.keySet());
    }

    List<Column> partialResults() {
        return List.copyOf(partial.values());
    }

    List<GroupCall> finalCalls() {
        return List.copyOf(combining.values());
    }

    List<Column> finalResults() {
        return List.copyOf(combining.keySet());
    }

    /** The aggregate's results that are computed from the final ones. */
    List<Definition> definitions() {
        return definitions;
    }

    private boolean add(GroupCall call, Column result) {
        AggregateFunction function = (AggregateFunction) call.function().function();
        if (!call.order().isEmpty()) {
            return false;
        }
        boolean extreme = function == AggregateFunction.MIN || function == AggregateFunction.MAX;
        GroupCall combined = call.distinct() && !extreme
                ? null
                : switch (function) {
                    case MIN, MAX, SUM, COUNT -> combine(function, call);
                    default -> null;
                };
        if (combined != null && function == AggregateFunction.COUNT) {
            definitions.add(new Definition(result, Expressions.coalesce(List.of(addFinal(combined), ZERO))));
        } else if (combined != null) {
            combining.put(result, combined);
        } else if (extreme || (call.distinct() && !function.dependsOnOrder())) {
            // It does not matter how often a value comes, and the input is grouped by what the call reads.
            combining.put(result, call);
        } else {
            return function == AggregateFunction.AVG && addAverage(call, result);
        }
        return true;
    }

    private boolean addAverage(GroupCall call, Column result) {
        GroupCall sum = combine(AggregateFunction.SUM, call);
        GroupCall count = combine(AggregateFunction.COUNT, call);
        if (sum == null || count == null) {
            return false;
        }
        // Where the count is 0 the sum is NULL, and so is the quotient.
        definitions.add(new Definition(result, quotient(addFinal(sum), addFinal(count), result.type())));
        return true;
    }

    /** Divides straight to the average's type, since a cast of the usual quotient of decimals would round a second time. */
    private static Expression quotient(Expression sum, Expression count, DataType type) {
        Expression dividend = type == SimpleType.DOUBLE ? Expressions.cast(sum, type) : sum;
        Expression.Call usual = (Expression.Call) Expressions.call("/", dividend, count);
        BoundFunction divide = usual.function();
        return new Expression.Call(
                new BoundFunction(
                        divide.name(),
                        divide.argumentTypes(),
                        type,
                        divide.strict(),
                        divide.volatility(),
                        divide.kernel()),
                usual.arguments());
    }

    private Column addFinal(GroupCall call) {
        Column result = columns.create(call.type());
        combining.put(result, call);
        return result;
    }

    private @Nullable GroupCall combine(AggregateFunction function, GroupCall call) {
        Expression value = null;
        if (call.arguments().isEmpty()) {
            Expression rows = addPartial(GroupCall.of(function, List.of()));
            value = optional ? Expressions.coalesce(List.of(rows, ONE)) : rows;
        } else if (call.arguments().size() == 1) {
            value = partialValue(function, call.arguments().get(0));
        }
        if (value == null) {
            return null;
        }
        return GroupCall.of(function == AggregateFunction.COUNT ? AggregateFunction.SUM : function, List.of(value))
                .onlyWhere(call.filter() == null ? List.of() : List.of(call.filter()));
    }

    /** The function's result for the rows that one row of the grouped input stands for. */
    private @Nullable Expression partialValue(AggregateFunction function, Expression argument) {
        if (function == AggregateFunction.SUM && !hasRoomToSum(argument.type())) {
            return null;
        }
        GroupCall call = GroupCall.of(function, List.of(argument));
        if (argument instanceof Expression.Literal literal && literal.value() == null) {
            return Expressions.literal(call.type(), null);
        }
        if (ColumnSets.containsAll(input, ColumnSets.of(argument))
                && Fallibility.cannotFail(argument)
                && (!optional || !Nullability.strictColumns(argument).isEmpty())) {
            return addPartial(call);
        }
        if (!(argument instanceof Expression.Case choice)) {
            return null;
        }
        // All those rows take the same branch, since they are grouped by what its conditions read.
        List<Expression> branches = new ArrayList<>();
        for (Expression branch : Plans.concat(choice.results(), List.of(choice.otherwise()))) {
            Expression value = partialValue(function, branch);
            if (value == null) {
                return null;
            }
            branches.add(value);
        }
        Expression otherwise = branches.remove(branches.size() - 1);
        return new Expression.Case(choice.conditions(), branches, otherwise, call.type());
    }

    private static boolean hasRoomToSum(DataType type) {
        return type instanceof DecimalType decimal
                ? decimal.precision() <= MAX_SUMMED_DIGITS
                : type.kind().isNumeric() && type.kind() != TypeKind.BIGINT;
    }

    private Column addPartial(GroupCall call) {
        return partial.computeIfAbsent(call, key -> columns.create(call.type()));
    }
}
