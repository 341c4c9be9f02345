package dev.skiff.sql.planner.logical;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.TypeKind;

/** Tells which expressions may be computed for more rows than a query asks for, since no row can make them fail. */
public final class Fallibility {
    private Fallibility() {}

    public static boolean cannotFail(Expression value) {
        return isSafe(value) && value.children().stream().allMatch(Fallibility::cannotFail);
    }

    private static boolean isSafe(Expression node) {
        if (node instanceof Expression.Cast cast) {
            DataType from = cast.input().type();
            return TypeRules.isLossless(from, cast.type())
                    || (from.kind().isNumeric() && cast.type().kind() == TypeKind.DOUBLE);
        }
        if (!(node instanceof Expression.Call call) || Comparison.of(call) != null) {
            return !(node instanceof Expression.Iteration);
        }
        // Short of the greatest precision, a decimal result has room for any operands.
        boolean room = call.type() instanceof DecimalType result && result.precision() < DecimalType.MAX_PRECISION;
        return switch (call.function().name()) {
            case "+", "-", "*" -> room;
            case "/" ->
                room
                        && call.arguments().get(1) instanceof Expression.Literal divisor
                        && divisor.value() instanceof Number number
                        && number.doubleValue() != 0;
            default -> false;
        };
    }
}
