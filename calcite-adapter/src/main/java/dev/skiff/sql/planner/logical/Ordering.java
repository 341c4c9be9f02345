package dev.skiff.sql.planner.logical;

import dev.skiff.sql.expression.Expression;
import java.util.function.UnaryOperator;

/** One item of an ORDER BY. */
public record Ordering(Expression value, boolean descending, boolean nullsFirst) {
    public Ordering map(UnaryOperator<Expression> change) {
        return new Ordering(change.apply(value), descending, nullsFirst);
    }
}
