package dev.skiff.sql.expression;

import dev.skiff.sql.function.compare.Comparisons;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A condition that holds exactly where a column has the value of a parameter or a literal. */
public record Equality(int column, DataType type, Expression value) {
    /** None if the condition is no such thing, or it would take more than a change of width to compare the two. */
    public static Optional<Equality> of(Expression condition) {
        if (!(condition instanceof Expression.Call call)
                || Comparisons.operatorOf(call.function()) != Predicate.Operator.EQUAL) {
            return Optional.empty();
        }
        Expression left = Bound.unwidened(call.arguments().get(0));
        Expression right = Bound.unwidened(call.arguments().get(1));
        return of(left, right).or(() -> of(right, left));
    }

    private static Optional<Equality> of(Expression tested, Expression value) {
        return tested instanceof Expression.Column column
                        && (value instanceof Expression.Parameter || value instanceof Expression.Literal)
                        && isAlike(column.type(), value.type())
                ? Optional.of(new Equality(column.index(), column.type(), value))
                : Optional.empty();
    }

    private static boolean isAlike(DataType column, DataType value) {
        if (column instanceof StringType text) {
            return !text.fixed() && value instanceof StringType other && !other.fixed();
        }
        return column.equals(value)
                || (column.kind().isInteger() && value.kind().isInteger());
    }

    /** The value in the column's type; null if it is NULL, or is not easily had in that type. */
    public @Nullable FlatVector valueIn(List<ConstantVector> parameters) {
        FlatVector given = value instanceof Expression.Parameter parameter
                ? parameters.get(parameter.index()).value()
                : Vector.of(value.type(), ((Expression.Literal) value).value());
        if (given.isNull(0) || !given.type().equals(value.type())) {
            return null;
        }
        if (!type.kind().isInteger() || given.type().equals(type)) {
            return given.withType(type);
        }
        long number = given instanceof LongVector longs ? longs.get(0) : ((IntVector) given).get(0);
        return switch (type.kind()) {
            case BIGINT -> new LongVector(type, new long[] {number}, null, 1);
            case INT -> narrow(number, (int) number);
            case SMALLINT -> narrow(number, (short) number);
            default -> narrow(number, (byte) number);
        };
    }

    private @Nullable FlatVector narrow(long number, int narrowed) {
        return number == narrowed ? new IntVector(type, new int[] {narrowed}, null, 1) : null;
    }
}
