package dev.skiff.sql.function.number;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.time.DateArithmetic;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;

/** Chooses the types and the kernel of {@code + - * / %}. */
public final class Arithmetic {
    private Arithmetic() {}

    public static BoundFunction bind(char operator, Binding call) {
        if (isTemporal(call.kind(0)) || isTemporal(call.kind(1))) {
            return DateArithmetic.bind(operator, call);
        }
        DataType left = operand(call, 0);
        DataType right = operand(call, 1);
        DataType result = TypeRules.arithmeticType(operator, left, right);
        call.returns(result);
        if (result instanceof DecimalType decimal) {
            boolean aligned = operator != '*' && operator != '/';
            return call.cast(0, aligned ? withScale(left, decimal.scale()) : left)
                    .cast(1, aligned ? withScale(right, decimal.scale()) : right)
                    .kernel(invocation -> DecimalArithmetic.apply(operator, invocation));
        }
        call.castAll(result);
        return result.kind().isApproximate()
                ? call.kernel(invocation -> DoubleArithmetic.apply(operator, invocation))
                : call.kernel(invocation -> IntegerArithmetic.apply(operator, invocation));
    }

    private static boolean isTemporal(TypeKind kind) {
        return TypeRules.isDateTime(kind) || kind == TypeKind.TIME || kind.isInterval();
    }

    /** NULL and strings take their type from the other operand. */
    private static DataType operand(Binding call, int position) {
        DataType other = call.type(1 - position);
        boolean guided = other.kind().isNumeric();
        DataType type = switch (call.kind(position)) {
            case NULL -> guided ? other : SimpleType.INT;
            case STRING ->
                guided && call.argument(position).constant() != null
                        ? TypeRules.readAs(call.argument(position), other)
                        : SimpleType.DOUBLE;
            default -> call.type(position);
        };
        if (!type.kind().isNumeric()) {
            throw call.mismatch();
        }
        return type;
    }

    /** The type itself if 38 digits are too few for that, as a cast could then fail where the result would not. */
    private static DataType withScale(DataType type, int scale) {
        DataType scaled = TypeRules.decimal(TypeRules.wholeDigits(TypeRules.asDecimal(type)), scale, scale);
        return Decimals.scale(type) == scale || !TypeRules.isLossless(type, scaled) ? type : scaled;
    }
}
