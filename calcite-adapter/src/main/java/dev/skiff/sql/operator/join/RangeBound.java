package dev.skiff.sql.operator.join;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.compare.Comparisons;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Chars;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An inequality that every matching pair of a join passes: a value of the build row is above or below one of the probe
 * row. Each value is over the columns of its own side.
 */
public record RangeBound(Expression build, boolean above, boolean strict, Expression probe) {
    /** Far more than the share by which a value, or the sum of two, changes when it is rounded to a DOUBLE. */
    private static final double VALUE_SLACK = 1e-14;

    /** The same for a difference, which may have been rounded to a FLOAT. */
    private static final double DISTANCE_SLACK = 1e-6;

    private static final double SECONDS_PER_DAY = 86_400;

    /** {@code low < high}, or {@code low <= high}, over the columns of a pair. */
    private record Less(Expression low, Expression high, boolean strict) {}

    /** The bounds that follow from a condition over the probe's columns and then the build's. */
    public static List<RangeBound> of(@Nullable Expression condition, int probeWidth) {
        List<Less> given = new ArrayList<>();
        for (Expression part : condition == null ? List.<Expression>of() : Expressions.conjuncts(condition)) {
            if (part instanceof Expression.Call call && part.isDeterministic()) {
                addInequality(call, given);
            }
        }
        List<Less> all = new ArrayList<>(given);
        given.forEach(less -> addBand(less, given, all));
        List<RangeBound> bounds = new ArrayList<>();
        for (Less less : all) {
            boolean above = readsBuildOnly(less.high(), probeWidth);
            Expression build = above ? less.high() : less.low();
            Expression probe = above ? less.low() : less.high();
            if (readsBuildOnly(build, probeWidth)
                    && probe.columns().stream().allMatch(column -> column < probeWidth)
                    && areOrderedAlike(build.type(), probe.type())) {
                bounds.add(new RangeBound(build.remap(column -> column - probeWidth), above, less.strict(), probe));
            }
        }
        return bounds;
    }

    private static void addInequality(Expression.Call call, List<Less> inequalities) {
        Predicate.Operator operator = Comparisons.operatorOf(call.function());
        if (operator != null && operator.holds(-1) != operator.holds(1)) {
            int low = operator.holds(-1) ? 0 : 1;
            inequalities.add(
                    new Less(call.arguments().get(low), call.arguments().get(1 - low), !operator.holds(0)));
        }
    }

    private static boolean readsBuildOnly(Expression value, int probeWidth) {
        List<Integer> columns = value.columns();
        return !columns.isEmpty() && columns.get(0) >= probeWidth;
    }

    private static boolean areOrderedAlike(DataType first, DataType second) {
        if (first.kind() == TypeKind.STRING && second.kind() == TypeKind.STRING) {
            return Chars.isChar(first) == Chars.isChar(second);
        }
        return first.equals(second) && !first.kind().isNested() && first.kind() != TypeKind.NULL;
    }

    /** Solves a limit on {@code a - b} or {@code abs(a - b)} for a and for b. */
    private static void addBand(Less less, List<Less> given, List<Less> solved) {
        List<Expression> absolute = argumentsOf("abs", less.low());
        List<Expression> capped = argumentsOf("-", absolute.size() == 1 ? absolute.get(0) : less.low());
        if (isDifference(capped) && isFinite(less.high())) {
            addGap(capped.get(0), capped.get(1), less.high(), "+", solved);
            if (absolute.size() == 1) {
                addGap(capped.get(1), capped.get(0), less.high(), "+", solved);
            }
        }
        List<Expression> floored = argumentsOf("-", less.high());
        // NaN passes any lower limit, so a difference that could be NaN must have an upper one too.
        if (isDifference(floored)
                && isFinite(less.low())
                && (floored.stream().allMatch(RangeBound::isFinite)
                        || given.stream()
                                .anyMatch(other -> other.low().equals(less.high()) && isFinite(other.high())))) {
            addGap(floored.get(1), floored.get(0), less.low(), "-", solved);
        }
    }

    /** Adds what follows from {@code low <= high + distance}, or minus it. As DOUBLEs, the sums cannot overflow. */
    private static void addGap(Expression low, Expression high, Expression distance, String sign, List<Less> solved) {
        Expression length = position(distance);
        Expression signed = Expressions.call(sign, Expressions.literal(SimpleType.DOUBLE, 0.0), length);
        Expression gap = Expressions.call("+", signed, slack(length, DISTANCE_SLACK));
        Expression from = position(low);
        Expression to = position(high);
        solved.add(new Less(
                from, Expressions.call("+", to, Expressions.call("+", gap, slack(to, VALUE_SLACK))), false));
        solved.add(new Less(
                Expressions.call("-", from, Expressions.call("+", gap, slack(from, VALUE_SLACK))), to, false));
    }

    private static Expression slack(Expression value, double share) {
        return Expressions.call("*", Expressions.call("abs", value), Expressions.literal(SimpleType.DOUBLE, share));
    }

    /** A number as a DOUBLE, and a point in time in the unit of its differences: days for dates, and else seconds. */
    private static Expression position(Expression value) {
        TypeKind kind = value.type().kind();
        if (kind.isNumeric()) {
            return Expressions.cast(value, SimpleType.DOUBLE);
        }
        Expression seconds = Expressions.call("epoch", value);
        return kind == TypeKind.DATE
                ? Expressions.call("/", seconds, Expressions.literal(SimpleType.DOUBLE, SECONDS_PER_DAY))
                : seconds;
    }

    /** The arguments if the value is a call of this function, perhaps widened; else none. */
    private static List<Expression> argumentsOf(String function, Expression value) {
        if (value instanceof Expression.Cast cast
                && cast.input().type().kind().isNumeric()
                && (cast.type().kind() == TypeKind.DOUBLE
                        || TypeRules.isLossless(cast.input().type(), cast.type()))) {
            return argumentsOf(function, cast.input());
        }
        // A decimal of the greatest precision may have been rounded.
        boolean rounded = value.type() instanceof DecimalType result
                && value.children().stream()
                        .anyMatch(child -> child.type() instanceof DecimalType own && own.scale() > result.scale());
        return value instanceof Expression.Call call && call.function().name().equals(function) && !rounded
                ? call.arguments()
                : List.of();
    }

    private static boolean isDifference(List<Expression> operands) {
        if (operands.size() != 2) {
            return false;
        }
        DataType first = operands.get(0).type();
        DataType second = operands.get(1).type();
        boolean points = first.kind() == TypeKind.DATE || (first.kind().isTimestamp() && first.layout() == Layout.LONG);
        return points
                ? first.equals(second)
                : first.kind().isNumeric() && second.kind().isNumeric();
    }

    private static boolean isFinite(Expression value) {
        if (value instanceof Expression.Cast cast && cast.type().kind() == TypeKind.DOUBLE) {
            return cast.input().type().kind().isNumeric() && isFinite(cast.input());
        }
        return !value.type().kind().isApproximate()
                || (value instanceof Expression.Literal literal
                        && literal.value() instanceof Number number
                        && Double.isFinite(number.doubleValue()));
    }
}
