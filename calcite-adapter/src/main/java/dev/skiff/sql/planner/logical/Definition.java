package dev.skiff.sql.planner.logical;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import java.util.function.UnaryOperator;

/** A column and the value that it holds. */
public record Definition(Column column, Expression value) {
    /** A column that is passed on as it is. */
    public static Definition of(Column column) {
        return new Definition(column, column);
    }

    Definition map(UnaryOperator<Expression> change) {
        return new Definition((Column) change.apply(column), change.apply(value));
    }
}
