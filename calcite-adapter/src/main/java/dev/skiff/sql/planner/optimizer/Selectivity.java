package dev.skiff.sql.planner.optimizer;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Comparison;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Guesses the share of rows that pass conditions, taking values to be spread evenly and columns to be unrelated. */
final class Selectivity {
    private static final double EQUALITY = 0.05;
    private static final double PATTERN = 0.1;
    private static final double OTHER = 0.3;

    private final Function<Expression, @Nullable ColumnEstimate> estimates;

    Selectivity(Function<Expression, @Nullable ColumnEstimate> estimates) {
        this.estimates = estimates;
    }

    double of(List<Expression> conditions) {
        double share = 1;
        // A lower and an upper bound of one column are not unrelated: what each cuts off adds up.
        Map<Column, Double> ranges = new HashMap<>();
        // Nor are two lists of its values, of which one mostly follows from the other.
        Map<Expression, Double> lists = new HashMap<>();
        for (Expression condition : conditions) {
            Comparison comparison = directed(condition);
            Expression listed = listedValue(condition);
            double inRange = comparison == null ? Double.NaN : range(comparison);
            if (!Double.isNaN(inRange) && comparison != null && comparison.left() instanceof Column column) {
                ranges.merge(column, inRange, (a, b) -> a + b > 1 ? a + b - 1 : a * b * EQUALITY);
            } else if (listed != null) {
                lists.merge(listed, of(condition), Math::min);
            } else {
                share *= of(condition);
            }
        }
        for (double inList : lists.values()) {
            share *= inList;
        }
        for (double inRange : ranges.values()) {
            share *= inRange;
        }
        return share;
    }

    /** The value that the condition requires to be one of some constants, if that is all it does. */
    private static @Nullable Expression listedValue(Expression condition) {
        if (condition instanceof Expression.Or or) {
            Expression first = listedValue(or.operands().get(0));
            return or.operands().stream().allMatch(operand -> Objects.equals(first, listedValue(operand)))
                    ? first
                    : null;
        }
        Comparison comparison = Comparison.of(condition);
        boolean lists = condition instanceof Expression.InList
                || (comparison != null && comparison.operator().equals("="));
        return lists ? Implications.boundedColumn(condition) : null;
    }

    private static @Nullable Comparison directed(Expression condition) {
        Comparison given = Comparison.of(condition);
        if (given == null) {
            return null;
        }
        Comparison comparison = ColumnSets.of(given.left()).isEmpty() ? given.mirrored() : given;
        boolean sameScale = comparison.left().type().kind().isNumeric();
        return sameScale
                ? new Comparison(comparison.operator(), Implications.widened(comparison.left()), comparison.right())
                : comparison;
    }

    private double of(Expression condition) {
        if (condition instanceof Expression.Or or) {
            double missed = 1;
            for (Expression alternative : or.operands()) {
                missed *= 1 - of(Expressions.conjuncts(alternative));
            }
            return 1 - missed;
        }
        if (condition instanceof Expression.InList list) {
            return Math.min(1, list.items().size() * equality(list.input()));
        }
        Comparison comparison = directed(condition);
        if (comparison != null) {
            return switch (comparison.operator()) {
                case "=", Comparison.SAME ->
                    ColumnSets.of(comparison.right()).isEmpty() ? equality(comparison.left()) : PATTERN;
                case "<>" -> 1 - Math.min(OTHER, equality(comparison.left()));
                default -> OTHER;
            };
        }
        if (condition instanceof Expression.Not not) {
            return Math.max(EQUALITY, 1 - of(not.input()));
        }
        if (condition instanceof Expression.IsNull) {
            return EQUALITY;
        }
        return condition instanceof Expression.Call ? PATTERN : OTHER;
    }

    private double equality(Expression value) {
        ColumnEstimate column = estimates.apply(value);
        if (column == null) {
            return EQUALITY;
        }
        return column.counted() ? 1 / column.distinct() : Math.max(EQUALITY, 1 / column.distinct());
    }

    /** NaN unless this is an inequality between a column with known bounds and a literal. */
    private double range(Comparison comparison) {
        String operator = comparison.operator();
        ColumnEstimate column = comparison.left() instanceof Column ? estimates.apply(comparison.left()) : null;
        if (column == null
                || !(comparison.right() instanceof Expression.Literal literal)
                || !List.of("<", "<=", ">", ">=").contains(operator)) {
            return Double.NaN;
        }
        double below = (ColumnEstimate.position(literal.value()) - column.low()) / (column.high() - column.low());
        double share = operator.startsWith("<") ? below : 1 - below;
        return Math.max(
                1 / column.distinct(), Math.min(1, share + (operator.endsWith("=") ? 0.5 / column.distinct() : 0)));
    }
}
