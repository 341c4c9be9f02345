package dev.skiff.sql.function.number;

import dev.skiff.sql.function.core.Argument;
import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** The types that Spark and Flink give to the results of decimal arithmetic, which decide where those are rounded. */
public final class EngineDecimals {
    private static final int KEPT_PLACES = 6;
    private static final int MAX_PLACES_OF_DOUBLE = 400;
    private static final int MORE_DIGITS_IN_TOTAL = 10;
    private static final int MORE_PLACES_IN_MEAN = 4;
    private static final DecimalType BIGINT_OPERAND = new DecimalType(20, 0);

    private EngineDecimals() {}

    public static BoundFunction arithmetic(char operator, Binding call) {
        DecimalType a = exact(call, 0);
        DecimalType b = exact(call, 1);
        int left = TypeRules.wholeDigits(a);
        int right = TypeRules.wholeDigits(b);
        DecimalType result = switch (operator) {
            case '*' -> TypeRules.decimal(left + right + 1, a.scale() + b.scale(), KEPT_PLACES);
            case '/' ->
                TypeRules.decimal(left + b.scale(), Math.max(KEPT_PLACES, a.scale() + b.precision() + 1), KEPT_PLACES);
            default -> TypeRules.decimal(Math.max(left, right) + 1, Math.max(a.scale(), b.scale()), KEPT_PLACES);
        };
        call.returns(result);
        // The kernels never round an operand.
        boolean keepsPlaces = result.scale() >= (operator == '/' ? a.scale() : Math.max(a.scale(), b.scale()));
        BoundFunction function = keepsPlaces
                ? call.kernel(invocation -> DecimalArithmetic.apply(operator, invocation))
                : call.eachRow(row -> DecimalArithmetic.exact(operator, row));
        return function.spelled(String.valueOf(operator));
    }

    public static DataType operandType(Argument argument, DataType type) {
        if (type.kind().isInteger() && argument.constant() instanceof Number constant) {
            return TypeRules.literalType(BigDecimal.valueOf(constant.longValue()));
        }
        return type.kind() == TypeKind.BIGINT ? BIGINT_OPERAND : type;
    }

    public static DataType totalType(Binding call) {
        DecimalType example = exact(call, 1);
        return new DecimalType(capped(example.precision() + MORE_DIGITS_IN_TOTAL), example.scale());
    }

    public static BoundFunction mean(Binding call) {
        exact(call, 0);
        DecimalType example = exact(call, 2);
        DecimalType type = new DecimalType(
                capped(example.precision() + MORE_PLACES_IN_MEAN), capped(example.scale() + MORE_PLACES_IN_MEAN));
        return call.returns(type)
                .seesNulls()
                .eachRow(row ->
                        row.nullable(0) == null || row.nullable(1) == null ? null : DecimalArithmetic.exact('/', row));
    }

    /** Decimals or floating-point numbers, cut towards zero, in their own type. */
    public static Vector withoutFractions(Vector numbers) {
        VectorBuilder whole = VectorBuilder.of(numbers.type(), numbers.size());
        for (int row = 0; row < numbers.size(); row++) {
            Object value = numbers.getObject(row);
            whole.appendObject(value == null ? null : withoutFraction(value));
        }
        return whole.build();
    }

    /** Any other scalar stays as it is. */
    public static Object withoutFraction(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.setScale(0, RoundingMode.DOWN).setScale(decimal.scale());
        } else if (value instanceof Double real) {
            return real - real % 1;
        }
        return value instanceof Float real ? (Object) (real - real % 1) : value;
    }

    /** Rounds the decimal that a double is written as, and not the binary fraction that it is. */
    public static double roundAsWritten(Row row) {
        double value = row.real(0);
        int places = Math.max(-MAX_PLACES_OF_DOUBLE, Math.min(MAX_PLACES_OF_DOUBLE, row.integer(1)));
        RoundingMode mode = (Boolean) row.value(2) ? RoundingMode.HALF_EVEN : RoundingMode.HALF_UP;
        return Double.isFinite(value)
                ? BigDecimal.valueOf(value).setScale(places, mode).doubleValue()
                : value;
    }

    private static int capped(int digits) {
        return Math.min(DecimalType.MAX_PRECISION, digits);
    }

    private static DecimalType exact(Binding call, int position) {
        if (call.argument(position).type() == SimpleType.NULL) {
            call.cast(position, SimpleType.INT);
        }
        if (!TypeRules.isExact(call.kind(position))) {
            throw call.mismatch();
        }
        return TypeRules.asDecimal(call.type(position));
    }
}
