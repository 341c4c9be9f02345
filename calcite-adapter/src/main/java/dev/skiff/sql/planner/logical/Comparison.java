package dev.skiff.sql.planner.logical;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Call;
import dev.skiff.sql.expression.Expression.Not;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.compare.Comparisons;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A condition seen as two values and an operator.
 *
 * @param operator one of {@code = <> < <= > >=}, or {@link #SAME}
 */
public record Comparison(String operator, Expression left, Expression right) {
    /** IS NOT DISTINCT FROM. */
    public static final String SAME = "<=>";

    private static final String DISTINCT = "is_distinct_from";
    /** Null if the condition is no comparison. */
    public static @Nullable Comparison of(Expression condition) {
        if (condition instanceof Call call && Comparisons.operatorOf(call.function()) != null) {
            return new Comparison(
                    call.function().name(),
                    call.arguments().get(0),
                    call.arguments().get(1));
        }
        if (condition instanceof Not not
                && not.input() instanceof Call call
                && call.function().name().equals(DISTINCT)) {
            return new Comparison(
                    SAME, call.arguments().get(0), call.arguments().get(1));
        }
        return null;
    }

    /** The operator that holds where this one is false; not for {@link #SAME}. */
    public static String negated(String operator) {
        return changed(operator, Comparisons::negate);
    }

    private static String changed(String symbol, UnaryOperator<Predicate.Operator> change) {
        Predicate.Operator operator = Comparisons.operatorOf(symbol);
        return operator == null ? symbol : change.apply(operator).symbol();
    }

    public Expression toExpression() {
        return operator.equals(SAME)
                ? Expressions.not(Expressions.call(DISTINCT, left, right))
                : Expressions.call(operator, left, right);
    }

    /** The same condition with its sides exchanged. */
    public Comparison mirrored() {
        return new Comparison(changed(operator, Comparisons::mirror), /* left= */ right, /* right= */ left);
    }

    /** Whether this is an equality whose sides are held alike, so that a hash table can decide it. */
    public boolean isHashable() {
        return (operator.equals("=") || operator.equals(SAME)) && areHeldAlike(left.type(), right.type());
    }

    private static boolean areHeldAlike(DataType first, DataType second) {
        if (first.kind().isNested()) {
            return first.equals(second);
        }
        if (first instanceof DecimalType a && second instanceof DecimalType b && a.scale() != b.scale()) {
            return false;
        }
        return first.layout() == second.layout()
                && (first.kind() == second.kind()
                        || (first.kind().isInteger() && second.kind().isInteger()));
    }
}
