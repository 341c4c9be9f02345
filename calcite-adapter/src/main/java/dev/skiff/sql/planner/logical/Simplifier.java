package dev.skiff.sql.planner.logical;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.And;
import dev.skiff.sql.expression.Expression.Case;
import dev.skiff.sql.expression.Expression.Coalesce;
import dev.skiff.sql.expression.Expression.IsNull;
import dev.skiff.sql.expression.Expression.Literal;
import dev.skiff.sql.expression.Expression.Not;
import dev.skiff.sql.expression.Expression.Or;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.expression.Folder;
import dev.skiff.sql.function.core.Environment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Folds constants with the executor's own evaluator, and puts conditions into the form that the optimiser looks for. */
public final class Simplifier {
    public static final Expression TRUE = Expressions.literal(true);
    public static final Expression FALSE = Expressions.literal(false);

    private final Folder folder;

    public Simplifier(Environment environment) {
        folder = new Folder(Folder.Known.STATEMENT, environment);
    }

    public Environment environment() {
        return folder.environment();
    }

    /** An expression with the same value in every row. */
    public Expression simplify(Expression expression) {
        return folder.rewrite(expression, Simplifier::reshape);
    }

    private static Expression reshape(Expression node) {
        if (node instanceof Case choice) {
            return withoutDeadBranches(choice);
        }
        return node instanceof Not not && !(not.input() instanceof Literal) ? negate(not.input()) : node;
    }

    private static Expression withoutDeadBranches(Case choice) {
        List<Expression> conditions = new ArrayList<>();
        List<Expression> results = new ArrayList<>();
        Expression otherwise = choice.otherwise();
        for (int i = 0; i < choice.conditions().size(); i++) {
            Expression condition = choice.conditions().get(i);
            if (condition.equals(TRUE)) {
                otherwise = choice.results().get(i);
                break;
            }
            if (!(condition instanceof Literal)) {
                conditions.add(condition);
                results.add(choice.results().get(i));
            }
        }
        return conditions.isEmpty() ? otherwise : new Case(conditions, results, otherwise, choice.type());
    }

    /** Moves NOT inwards. Negating a comparison is exact, since NaN has a place in the order. */
    private static Expression negate(Expression condition) {
        if (condition instanceof And and) {
            return Expressions.or(Plans.each(and.operands(), Simplifier::negate));
        }
        if (condition instanceof Or or) {
            return Expressions.and(Plans.each(or.operands(), Simplifier::negate));
        }
        Comparison comparison = Comparison.of(condition);
        return comparison == null || comparison.operator().equals(Comparison.SAME)
                ? Expressions.not(condition)
                : Expressions.call(Comparison.negated(comparison.operator()), comparison.left(), comparison.right());
    }

    /**
     * Conditions that together are true for the same rows as these, though one may be false where they are unknown.
     * Just {@link #FALSE} if no row can pass.
     */
    public List<Expression> conjuncts(Collection<Expression> conditions) {
        Set<Expression> seen = new LinkedHashSet<>();
        List<Expression> parts = new ArrayList<>();
        for (Expression condition : conditions) {
            for (Expression part : Expressions.conjuncts(asFilter(simplify(condition)))) {
                if (part.equals(FALSE)) {
                    return List.of(FALSE);
                }
                if (!part.equals(TRUE) && (seen.add(part) || !part.isDeterministic())) {
                    parts.add(part);
                }
            }
        }
        return parts;
    }

    private static Expression asFilter(Expression condition) {
        if (Folder.isNull(condition)) {
            return FALSE;
        }
        if (condition instanceof Coalesce test
                && test.operands().size() == 2
                && test.operands().get(1).equals(FALSE)) {
            return asFilter(test.operands().get(0));
        }
        if (condition instanceof And || condition instanceof Or) {
            Expression junction = Expressions.withoutDecided(
                    condition.withChildren(Plans.each(condition.children(), Simplifier::asFilter)));
            return junction instanceof Or or ? factor(or) : junction;
        }
        return condition;
    }

    /** Turns {@code (a AND b) OR (a AND c)} into {@code a AND (b OR c)}, so that a can be a join's key. */
    private static Expression factor(Or or) {
        Set<Expression> common =
                new LinkedHashSet<>(Expressions.conjuncts(or.operands().get(0)));
        common.removeIf(part -> !part.isDeterministic());
        for (int i = 1; i < or.operands().size() && !common.isEmpty(); i++) {
            common.retainAll(
                    new LinkedHashSet<>(Expressions.conjuncts(or.operands().get(i))));
        }
        if (common.isEmpty()) {
            return or.operands().size() == 2 ? asNullSafeEquality(or) : asList(or);
        }
        List<Expression> alternatives = new ArrayList<>();
        for (Expression operand : or.operands()) {
            List<Expression> rest = new ArrayList<>(Expressions.conjuncts(operand));
            rest.removeAll(common);
            alternatives.add(Expressions.and(rest));
        }
        Expression rest = Expressions.withoutDecided(new Or(alternatives));
        return Expressions.withoutDecided(new And(Plans.concat(List.copyOf(common), List.of(rest))));
    }

    /** Turns {@code x = 1 OR x = 2 OR x = 3} into IN, which takes the same time however many values there are. */
    private static Expression asList(Or or) {
        Comparison first = Comparison.of(or.operands().get(0));
        if (first == null
                || !first.left().isDeterministic()
                || first.left().type().kind().isNested()) {
            return or;
        }
        List<Expression> items = new ArrayList<>();
        for (Expression operand : or.operands()) {
            Comparison equality = Comparison.of(operand);
            if (equality == null
                    || !equality.operator().equals("=")
                    || !equality.left().equals(first.left())
                    || !(equality.right() instanceof Literal)
                    || !equality.right().type().equals(first.left().type())) {
                return or;
            }
            items.add(equality.right());
        }
        return new Expression.InList(first.left(), items);
    }

    /** Recognises {@code a = b OR (a IS NULL AND b IS NULL)}, with which tools join on columns that may be NULL. */
    private static Expression asNullSafeEquality(Or or) {
        for (int i = 0; i < 2; i++) {
            Comparison equality = Comparison.of(or.operands().get(i));
            if (equality != null && equality.operator().equals("=")) {
                Set<Expression> bothNull =
                        Set.copyOf(List.of(new IsNull(equality.left()), new IsNull(equality.right())));
                if (bothNull.equals(
                        Set.copyOf(Expressions.conjuncts(or.operands().get(1 - i))))) {
                    return new Comparison(Comparison.SAME, equality.left(), equality.right()).toExpression();
                }
            }
        }
        return or;
    }
}
