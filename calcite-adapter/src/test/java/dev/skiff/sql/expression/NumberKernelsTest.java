package dev.skiff.sql.expression;

import static dev.skiff.sql.expression.Expressions.call;
import static dev.skiff.sql.expression.Expressions.cast;
import static dev.skiff.sql.expression.Expressions.column;
import static dev.skiff.sql.expression.Expressions.literal;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleBinaryOperator;
import org.junit.jupiter.api.Test;

class NumberKernelsTest {
    private final Samples samples = new Samples(1);

    @Test
    void arithmeticAgreesWithBigDecimal() {
        for (DataType left : Samples.EXACT_TYPES) {
            for (DataType right : Samples.EXACT_TYPES) {
                for (String operator : List.of("+", "-", "*", "/", "%")) {
                    Expression expression = call(operator, column(0, left), column(1, right));
                    for (int round = 0; round < 4; round++) {
                        Batch batch = Batch.of(samples.vector(left, 9), samples.vector(right, 9));
                        Oracle.check(
                                expression,
                                batch,
                                Oracle.strict(
                                        row -> exact(operator, big(row.get(0)), big(row.get(1)), expression.type())));
                    }
                }
            }
        }
    }

    @Test
    void castsBetweenExactTypesRoundHalfUpOrOverflow() {
        for (DataType from : Samples.EXACT_TYPES) {
            for (int round = 0; round < 6; round++) {
                Batch batch = Batch.of(samples.vector(from, 12));
                for (DataType to : Samples.EXACT_TYPES) {
                    Oracle.check(cast(column(0, from), to), batch, Oracle.strict(row -> fit(big(row.get(0)), to)));
                }
                Oracle.check(
                        cast(column(0, from), SimpleType.DOUBLE),
                        batch,
                        Oracle.strict(row -> big(row.get(0)).doubleValue()));
                Oracle.check(cast(cast(column(0, from), StringType.STRING), from), batch, row -> row.get(0));
            }
        }
    }

    @Test
    void signsAndRoundingAgreeWithBigDecimal() {
        Map<String, RoundingMode> modes = new TreeMap<>(Map.of(
                "round",
                RoundingMode.HALF_UP,
                "bround",
                RoundingMode.HALF_EVEN,
                "trunc",
                RoundingMode.DOWN,
                "floor",
                RoundingMode.FLOOR,
                "ceil",
                RoundingMode.CEILING));
        for (DataType type : Samples.EXACT_TYPES) {
            for (int places = -2; places < 8; places++) {
                Batch batch = Batch.of(samples.vector(type, 20));
                Oracle.check(
                        call("abs", column(0, type)),
                        batch,
                        Oracle.strict(row -> fit(big(row.get(0)).abs(), type)));
                Oracle.check(
                        call("negate", column(0, type)),
                        batch,
                        Oracle.strict(row -> fit(big(row.get(0)).negate(), type)));
                int scale = places;
                modes.forEach((name, mode) -> {
                    Expression rounded = call(name, column(0, type), literal(SimpleType.INT, scale));
                    Oracle.check(
                            rounded,
                            batch,
                            Oracle.strict(row -> fit(big(row.get(0)).setScale(scale, mode), rounded.type())));
                });
            }
        }
    }

    @Test
    void floatingPointFailsOnlyWhereFiniteOperandsGiveNoNumber() {
        Map<String, DoubleBinaryOperator> operators = new TreeMap<>(
                Map.of("+", Double::sum, "-", (a, b) -> a - b, "*", (a, b) -> a * b, "/", (a, b) -> a / b));
        for (int round = 0; round < 50; round++) {
            Batch batch = Batch.of(samples.vector(SimpleType.DOUBLE, 20), samples.vector(SimpleType.DOUBLE, 20));
            operators.forEach((name, operator) -> Oracle.check(
                    call(name, column(0, SimpleType.DOUBLE), column(1, SimpleType.DOUBLE)),
                    batch,
                    Oracle.strict(row -> {
                        double a = (Double) row.get(0);
                        double b = (Double) row.get(1);
                        double result = operator.applyAsDouble(a, b);
                        if (name.equals("/") && b == 0) {
                            return ErrorCode.DIVISION_BY_ZERO;
                        }
                        return Double.isFinite(a) && Double.isFinite(b) && !Double.isFinite(result)
                                ? ErrorCode.NUMERIC_OVERFLOW
                                : result;
                    })));
        }
    }

    static BigDecimal big(Object number) {
        return new BigDecimal(number.toString());
    }

    private static Object exact(String operator, BigDecimal a, BigDecimal b, DataType type) {
        if (b.signum() == 0 && "/%".contains(operator)) {
            return ErrorCode.DIVISION_BY_ZERO;
        }
        return fit(
                switch (operator) {
                    case "+" -> a.add(b);
                    case "-" -> a.subtract(b);
                    case "*" -> a.multiply(b);
                    case "/" ->
                        type instanceof DecimalType decimal
                                ? a.divide(b, decimal.scale(), RoundingMode.HALF_UP)
                                : a.divideToIntegralValue(b);
                    default -> a.remainder(b);
                },
                type);
    }

    private static Object fit(BigDecimal value, DataType type) {
        if (type instanceof DecimalType decimal) {
            BigDecimal rounded = value.setScale(decimal.scale(), RoundingMode.HALF_UP);
            return rounded.precision() > decimal.precision() ? ErrorCode.NUMERIC_OVERFLOW : rounded;
        }
        BigInteger whole = value.setScale(0, RoundingMode.HALF_UP).toBigInteger();
        int bits = 8 << Samples.EXACT_TYPES.indexOf(type);
        if (whole.bitLength() >= bits) {
            return ErrorCode.NUMERIC_OVERFLOW;
        }
        return bits == 64 ? (Object) whole.longValue() : (Object) whole.intValue();
    }
}
