package dev.skiff.sql.planner.logical;

import dev.skiff.sql.expression.Evaluator;
import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.And;
import dev.skiff.sql.expression.Expression.Call;
import dev.skiff.sql.expression.Expression.Case;
import dev.skiff.sql.expression.Expression.Coalesce;
import dev.skiff.sql.expression.Expression.IsNull;
import dev.skiff.sql.expression.Expression.Literal;
import dev.skiff.sql.expression.Expression.Not;
import dev.skiff.sql.expression.Expression.Or;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.core.Environment;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Folds constants with the executor's own evaluator, and puts conditions into the form that the optimiser looks for. */
public final class Simplifier {
    public static final Expression TRUE = Expressions.literal(true);
    public static final Expression FALSE = Expressions.literal(false);

    private final Environment environment;

    public Simplifier(Environment environment) {
        this.environment = environment;
    }

    public Environment environment() {
        return environment;
    }

    /** An expression with the same value in every row. */
    public Expression simplify(Expression expression) {
        return expression.children().isEmpty() ? step(expression) : expression.rewrite(this::step);
    }

    private Expression step(Expression node) {
        if (node instanceof Literal || node instanceof Expression.Column) {
            return node;
        }
        if (node instanceof And || node instanceof Or) {
            return Expressions.withoutDecided(node);
        }
        if (node instanceof Case choice) {
            return withoutDeadBranches(choice);
        }
        List<Expression> children = node.children();
        if (node instanceof Call call
                && call.function().strict()
                && children.stream().anyMatch(Simplifier::isNull)) {
            return new Literal(node.type(), null);
        }
        if (node instanceof Not not && !(not.input() instanceof Literal)) {
            return negate(not.input());
        }
        return children.stream().allMatch(Literal.class::isInstance) && node.isFoldable() ? fold(node) : node;
    }

    /** A failure is left for the run, which may never reach the expression. */
    private Expression fold(Expression node) {
        try {
            return new Literal(
                    node.type(), Evaluator.constant(node, environment).value().getObject(0));
        } catch (SkiffException e) {
            if (e.code() == ErrorCode.CANCELLED || e.code() == ErrorCode.TIMEOUT) {
                throw e;
            }
            return node;
        }
    }

    private static boolean isNull(Expression value) {
        return value instanceof Literal literal && literal.value() == null;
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
        if (isNull(condition)) {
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
