package dev.skiff.sql.planner.optimizer;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Comparison;
import dev.skiff.sql.planner.logical.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds conditions on one side of a join that its matching rows are bound to pass, so that its scans can use them. */
final class Implications {
    private Implications() {}

    /**
     * The implied conditions on the target's columns.
     *
     * @param between the conditions that read both sides
     * @param other the other side
     * @param pending the conditions that are on their way into the other side
     */
    static List<Expression> of(List<Expression> between, Plan other, List<Expression> pending, BitSet target) {
        List<Expression> implied = new ArrayList<>();
        List<Expression> facts = null;
        for (Expression condition : between) {
            Comparison equality = Comparison.of(condition);
            if (condition instanceof Expression.Or or) {
                addOneSided(or, target, implied);
            } else if (equality != null
                    && equality.operator().equals("=")
                    && equality.left() instanceof Column first
                    && equality.right() instanceof Column second
                    && first.type().equals(second.type())
                    && target.get(first.index()) != target.get(second.index())) {
                if (facts == null) {
                    facts = new ArrayList<>(pending);
                    addFacts(other, facts);
                }
                Column to = target.get(first.index()) ? first : second;
                Column from = to.equals(first) ? second : first;
                facts.stream()
                        .filter(fact -> from.equals(boundedColumn(fact)))
                        .forEach(fact -> implied.add(ColumnSets.substitute(fact, Map.of(from.index(), to))));
            }
        }
        return implied;
    }

    /** From {@code (a AND x) OR (b AND y)} follows {@code a OR b}. */
    private static void addOneSided(Expression.Or or, BitSet target, List<Expression> implied) {
        List<Expression> alternatives = new ArrayList<>();
        for (Expression alternative : or.operands()) {
            List<Expression> own = Expressions.conjuncts(alternative).stream()
                    .filter(part -> {
                        Column column = boundedColumn(part);
                        return column != null && target.get(column.index());
                    })
                    .toList();
            if (own.isEmpty()) {
                return;
            }
            alternatives.add(Expressions.and(own));
        }
        implied.add(Expressions.or(alternatives));
    }

    /** Adds conditions that hold for all rows of the plan. */
    private static void addFacts(Plan plan, List<Expression> facts) {
        if (plan instanceof Plan.Filter filter) {
            facts.addAll(filter.conditions());
        }
        if (plan instanceof Plan.Join join) {
            if (join.kind() != JoinKind.FULL) {
                addFacts(join.left(), facts);
            }
            if (join.kind() == JoinKind.INNER) {
                addFacts(join.right(), facts);
            }
        } else if (plan instanceof Plan.Unary unary) {
            // Of an aggregate's input only the plain keys can be asked about, since they keep their numbers.
            addFacts(unary.input(), facts);
        }
    }

    /** The column that the condition compares with constants, if that is all it does: then it cannot fail for a row. */
    static @Nullable Column boundedColumn(Expression condition) {
        Comparison comparison = Comparison.of(condition);
        List<Expression> operands = List.of();
        if (comparison != null) {
            Comparison directed = ColumnSets.of(comparison.left()).isEmpty() ? comparison.mirrored() : comparison;
            operands = List.of(directed.left(), directed.right());
        } else if (condition instanceof Expression.InList) {
            operands = condition.children();
        }
        if (operands.isEmpty()
                || !ColumnSets.of(operands.subList(1, operands.size())).isEmpty()) {
            return null;
        }
        return widened(operands.get(0)) instanceof Column column && condition.isDeterministic() ? column : null;
    }

    /** The input of a cast that keeps every value, or else the value itself. */
    static Expression widened(Expression value) {
        return value instanceof Expression.Cast cast
                        && TypeRules.isLossless(cast.input().type(), cast.type())
                ? cast.input()
                : value;
    }
}
