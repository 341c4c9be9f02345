package dev.skiff.sql.planner.logical;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A call of an aggregate or window function, whose arguments have the types that it takes. */
public record GroupCall(
        GroupFunction.Bound function,
        List<Expression> arguments,
        boolean distinct,
        @Nullable Expression filter,
        List<Ordering> order) {

    /** A plain call, with casts where the function needs them. */
    public static GroupCall of(GroupFunction function, List<Expression> arguments) {
        return of(function.bind(arguments.stream().map(Expression::type).toList()), arguments);
    }

    public static GroupCall of(GroupFunction.Bound bound, List<Expression> arguments) {
        List<Expression> converted = new ArrayList<>();
        for (Expression argument : arguments) {
            converted.add(Expressions.cast(argument, bound.argumentTypes().get(converted.size())));
        }
        return new GroupCall(bound, converted, false, null, List.of());
    }

    public DataType type() {
        return function.resultType();
    }

    /** The arguments, the filter and the values to order by. */
    public List<Expression> operands() {
        List<Expression> operands = new ArrayList<>();
        map(operand -> {
            operands.add(operand);
            return operand;
        });
        return operands;
    }

    /** The same call on just the rows that also pass these conditions. */
    public GroupCall onlyWhere(List<Expression> conditions) {
        List<Expression> all = filter == null ? conditions : Plans.concat(conditions, List.of(filter));
        return all.isEmpty() ? this : new GroupCall(function, arguments, distinct, Expressions.and(all), order);
    }

    public GroupCall map(UnaryOperator<Expression> change) {
        return new GroupCall(
                function,
                Plans.each(arguments, change),
                distinct,
                filter == null ? null : change.apply(filter),
                Plans.each(order, key -> key.map(change)));
    }
}
