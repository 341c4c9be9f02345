package dev.skiff.sql.expression;

import dev.skiff.sql.expression.Expression.Call;
import dev.skiff.sql.expression.Expression.Cast;
import dev.skiff.sql.expression.Expression.Literal;
import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.function.compare.Comparisons;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.storage.predicate.Predicate.Operator;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import org.jspecify.annotations.Nullable;

/** A comparison of something with a literal that is not NULL, the literal on the right. */
record Bound(Expression input, Operator operator, DataType literalType, Object value) {
    static @Nullable Bound of(Expression expression) {
        if (expression instanceof Call call
                && call.arguments().size() == 2
                && call.arguments().get(1) instanceof Literal literal) {
            Operator operator = Comparisons.operatorOf(call.function());
            Object value = literal.value();
            return operator == null || value == null
                    ? null
                    : new Bound(call.arguments().get(0), operator, literal.type(), value);
        }
        return null;
    }

    /**
     * The same comparison, made in the type that the input has before it is widened: {@code CAST(i AS DECIMAL) > 6.5}
     * becomes {@code i >= 7}. That spares a cast of every row and lets statistics decide. Null if nothing is gained.
     */
    @Nullable
    Expression narrowed() {
        Expression inner = unwidened(input);
        DataType type = inner.type();
        if (type.layout() == Layout.BYTES) {
            return inner == input ? null : Expressions.call(operator.symbol(), inner, new Literal(literalType, value));
        }
        Object near = type.equals(literalType) || type.kind().isNested()
                ? null
                : Casts.nearest(value, literalType, finest(type));
        Object back = near == null ? null : Casts.nearest(near, finest(type), finest(literalType));
        if (back == null) {
            return null;
        }
        Literal neighbour = new Literal(type, near);
        int order = Comparisons.compareScalars(back, value);
        if (order == 0) {
            return compare(inner, operator, neighbour);
        }
        // No value of the type lies between the literal and its neighbour, and none equals the literal.
        Expression below = compare(inner, order < 0 ? Operator.LESS_OR_EQUAL : Operator.LESS, neighbour);
        Expression above = compare(inner, order < 0 ? Operator.GREATER : Operator.GREATER_OR_EQUAL, neighbour);
        return switch (operator) {
            case LESS, LESS_OR_EQUAL -> below;
            case GREATER, GREATER_OR_EQUAL -> above;
            case EQUAL -> Expressions.and(below, above);
            case NOT_EQUAL -> Expressions.or(below, above);
        };
    }

    /** A type with all the values that a column of this one may hold: Paimon stores finer times than it declares. */
    static DataType finest(DataType type) {
        if (type instanceof TimestampType timestamp) {
            return new TimestampType(
                    type.layout() == Layout.LONG ? TimestampType.MAX_LONG_PRECISION : TimestampType.MAX_PRECISION,
                    timestamp.localZone());
        }
        return type instanceof TimeType ? new TimeType(TimestampType.MAX_PRECISION) : type;
    }

    /** The expression without the casts around it that change no value. */
    static Expression unwidened(Expression expression) {
        Expression inner = expression;
        while (inner instanceof Cast cast && TypeRules.isLossless(cast.input().type(), cast.type())) {
            inner = cast.input();
        }
        return inner;
    }

    private static Expression compare(Expression left, Operator operator, Expression right) {
        return Expressions.call(operator.symbol(), left, right);
    }
}
