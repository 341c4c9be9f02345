package dev.skiff.sql.expression;

import dev.skiff.sql.function.FunctionCatalog;
import dev.skiff.sql.function.time.MixedInterval;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Builds the calls that involve both months and time, as calls on each of their parts; see {@link MixedInterval}. */
final class MixedIntervalCalls {
    private static final List<Expression> ZEROS = List.of(
            Expressions.literal(SimpleType.INTERVAL_MONTHS, Period.ZERO),
            Expressions.literal(SimpleType.INTERVAL_MICROS, Duration.ZERO),
            Expressions.literal(SimpleType.INTERVAL_HOURS, Duration.ZERO));

    private MixedIntervalCalls() {}

    /** Null if the call is an ordinary one. */
    static @Nullable Expression build(String name, List<Expression> arguments) {
        if (!mixes(arguments)) {
            return null;
        }
        String function = FunctionCatalog.find(name)
                .map(found -> found.declaration().name())
                .orElse(name);
        boolean onlyIntervals = arguments.stream().allMatch(MixedIntervalCalls::isInterval);
        return switch (function) {
            case "+", "-" -> onlyIntervals ? byParts(function, arguments) : moved(function, arguments);
            case "date_add", "date_sub" -> moved(function.equals("date_add") ? "+" : "-", arguments);
            case "negate" -> byParts(function, arguments);
            case "*" ->
                arguments.stream().anyMatch(factor -> factor.type().kind().isInteger())
                        ? byParts(function, arguments)
                        : null;
            case "extract", "epoch", "year", "month", "day", "hour", "minute", "second" ->
                sum(index -> onPart(function, arguments, index));
            case "=", "<>", "<", "<=", ">", ">=", "is_distinct_from", "is_not_distinct_from" ->
                compared(function, arguments.get(0), arguments.get(1));
            case "coalesce", "if" ->
                arguments.stream().anyMatch(each -> each.type().kind().isInterval())
                        ? Expressions.call(function, alike(arguments))
                        : null;
            default -> null;
        };
    }

    /** The values of a choice, in which all intervals have become mixed ones unless they are of one kind. */
    static List<Expression> alike(List<Expression> values) {
        return mixes(values)
                ? values.stream()
                        .map(each -> each.type().kind().isInterval() ? of(index -> part(each, index)) : each)
                        .toList()
                : values;
    }

    private static boolean mixes(List<Expression> values) {
        boolean months = false;
        boolean time = false;
        for (Expression value : values) {
            months |= isMixed(value) || value.type() == SimpleType.INTERVAL_MONTHS;
            time |= isMixed(value) || value.type().kind() == TypeKind.INTERVAL_MICROS;
        }
        return months && time;
    }

    private static boolean isMixed(Expression value) {
        return value.type().equals(MixedInterval.TYPE);
    }

    private static boolean isInterval(Expression value) {
        return isMixed(value) || value.type().kind().isInterval();
    }

    /** The months, the days or the hours, for the indexes 0 to 2. */
    private static Expression part(Expression interval, int index) {
        Expression none = ZEROS.get(index);
        if (!isMixed(interval)) {
            return interval.type() == none.type() ? interval : none;
        }
        if (interval instanceof Expression.Call call && call.function().equals(MixedInterval.OF_PARTS)) {
            // Otherwise each step of a chain would repeat all that came before it twice.
            return call.arguments().get(index);
        }
        return interval instanceof Expression.Literal literal && literal.value() instanceof List<?> parts
                ? Expressions.literal(none.type(), parts.get(index))
                : Expressions.field(interval, index);
    }

    private static Expression onPart(String function, List<Expression> arguments, int index) {
        return Expressions.call(
                function,
                arguments.stream()
                        .map(each -> isInterval(each) ? part(each, index) : each)
                        .toList());
    }

    private static Expression byParts(String function, List<Expression> arguments) {
        return of(index -> onPart(function, arguments, index));
    }

    private static Expression of(IntFunction<Expression> parts) {
        return new Expression.Call(MixedInterval.OF_PARTS, List.of(parts.apply(0), parts.apply(1), parts.apply(2)));
    }

    private static Expression sum(IntFunction<Expression> parts) {
        return Expressions.call("+", Expressions.call("+", parts.apply(0), parts.apply(1)), parts.apply(2));
    }

    /** The months move a date first, then the days, and then the hours. */
    private static @Nullable Expression moved(String operator, List<Expression> arguments) {
        int interval = isMixed(arguments.get(0)) && operator.equals("+") ? 0 : 1;
        if (arguments.size() != 2 || !isMixed(arguments.get(interval))) {
            return null;
        }
        Expression moved = arguments.get(1 - interval);
        for (int index = 0; index < ZEROS.size(); index++) {
            Expression step = part(arguments.get(interval), index);
            moved = step.equals(ZEROS.get(index)) && index != 1 ? moved : Expressions.call(operator, moved, step);
        }
        return moved;
    }

    private static @Nullable Expression compared(String operator, Expression left, Expression right) {
        Expression first = length(left);
        Expression second = length(right);
        return first == null || second == null ? null : Expressions.call(operator, first, second);
    }

    /** In a comparison a month counts as 30 days. Null if the value is no interval, nor the text of a plain one. */
    private static @Nullable Expression length(Expression interval) {
        if (interval instanceof Expression.Literal literal && literal.value() instanceof String text) {
            return length(Expressions.cast(interval, MixedInterval.typeOf(text)));
        }
        if (!isInterval(interval)) {
            return interval.type() == SimpleType.NULL ? interval : null;
        }
        Expression months = Expressions.call(
                "/", part(interval, 0), Expressions.literal(SimpleType.INTERVAL_MONTHS, Period.ofMonths(1)));
        Expression days =
                Expressions.call("*", Expressions.literal(SimpleType.INTERVAL_MICROS, Duration.ofDays(30)), months);
        return sum(index -> index == 0 ? days : part(interval, index));
    }
}
