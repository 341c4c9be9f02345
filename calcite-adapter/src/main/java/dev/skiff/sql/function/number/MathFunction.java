package dev.skiff.sql.function.number;

import dev.skiff.sql.function.cast.ScalarCasts;
import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Invocation;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.core.Volatility;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.vector.FlatVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;

/** Functions of floating-point numbers. An argument outside the domain, or a result beyond the range, is an error. */
public enum MathFunction implements ScalarFunction {
    SQRT("sqrt(x DOUBLE) DOUBLE", "The square root.", "sqrt(2.25) => 1.5"),
    CBRT("cbrt(x DOUBLE) DOUBLE", "The cube root.", "cbrt(27) => 3.0"),
    POWER("power, pow(x DOUBLE, y DOUBLE) DOUBLE", "`x` to the power of `y`.", "power(2, 10) => 1024.0"),
    EXP("exp(x DOUBLE) DOUBLE", "e to the power of `x`.", "exp(0) => 1.0"),
    EXPM1("expm1(x DOUBLE) DOUBLE", "`exp(x) - 1`, exact for small `x`.", "expm1(0) => 0.0"),
    LN("ln(x DOUBLE) DOUBLE", "The natural logarithm.", "ln(1) => 0.0"),
    LOG(
            "log(x DOUBLE) DOUBLE; (base DOUBLE, x DOUBLE) DOUBLE",
            "The logarithm, to base 10 unless a base is given. Flink's and Spark's `log(x)` is `ln(x)`.",
            "log(100) => 2.0"),
    LOG10("log10(x DOUBLE) DOUBLE", "The logarithm to base 10.", "log10(1000) => 3.0"),
    LOG2("log2(x DOUBLE) DOUBLE", "The logarithm to base 2.", "log2(8) => 3.0"),
    LOG1P("log1p(x DOUBLE) DOUBLE", "`ln(1 + x)`, exact for small `x`.", "log1p(0) => 0.0"),
    SIN("sin(radians DOUBLE) DOUBLE", "The sine.", "sin(0) => 0.0"),
    COS("cos(radians DOUBLE) DOUBLE", "The cosine.", "cos(0) => 1.0"),
    TAN("tan(radians DOUBLE) DOUBLE", "The tangent.", "tan(0) => 0.0"),
    COT("cot(radians DOUBLE) DOUBLE", "The cotangent.", "round(cot(1), 3) => 0.642"),
    ASIN("asin(x DOUBLE) DOUBLE", "The inverse sine.", "asin(0) => 0.0"),
    ACOS("acos(x DOUBLE) DOUBLE", "The inverse cosine.", "acos(1) => 0.0"),
    ATAN("atan(x DOUBLE) DOUBLE", "The inverse tangent.", "atan(0) => 0.0"),
    ATAN2("atan2(y DOUBLE, x DOUBLE) DOUBLE", "The angle of the point `(x, y)`.", "degrees(atan2(1, 0)) => 90.0"),
    SINH("sinh(x DOUBLE) DOUBLE", "The hyperbolic sine.", "sinh(0) => 0.0"),
    COSH("cosh(x DOUBLE) DOUBLE", "The hyperbolic cosine.", "cosh(0) => 1.0"),
    TANH("tanh(x DOUBLE) DOUBLE", "The hyperbolic tangent.", "tanh(0) => 0.0"),
    ASINH("asinh(x DOUBLE) DOUBLE", "The inverse hyperbolic sine.", "asinh(0) => 0.0"),
    ACOSH("acosh(x DOUBLE) DOUBLE", "The inverse hyperbolic cosine; NaN below 1.", "acosh(1) => 0.0"),
    ATANH("atanh(x DOUBLE) DOUBLE", "The inverse hyperbolic tangent; NaN beyond 1 and -1.", "atanh(0) => 0.0"),
    SEC("sec(radians DOUBLE) DOUBLE", "The secant.", "sec(0) => 1.0"),
    CSC("csc(radians DOUBLE) DOUBLE", "The cosecant; infinite at 0.", "csc(pi() / 2) => 1.0"),
    RINT("rint(x DOUBLE) DOUBLE", "The nearest whole number; of two, the even one.", "rint(2.5) => 2.0"),
    HYPOT("hypot(x DOUBLE, y DOUBLE) DOUBLE", "The length of the vector `(x, y)`.", "hypot(3, 4) => 5.0"),
    DEGREES("degrees(radians DOUBLE) DOUBLE", "Radians as degrees.", "degrees(pi()) => 180.0"),
    RADIANS("radians(degrees DOUBLE) DOUBLE", "Degrees as radians.", "radians(180) => 3.141592653589793"),
    PI("pi() DOUBLE", "The number π.", "pi() => 3.141592653589793"),
    E("e() DOUBLE", "The number e.", "e() => 2.718281828459045"),
    ISNAN("isnan, is_nan(x DOUBLE) BOOLEAN", "Whether `x` is NaN.", "isnan(1) => false"),
    ISINF("isinf, is_inf(x DOUBLE) BOOLEAN", "Whether `x` is infinite.", "isinf(CAST('-Infinity' AS DOUBLE)) => true"),
    ISFINITE("isfinite(x DOUBLE) BOOLEAN", "Whether `x` is neither infinite nor NaN.", "isfinite(1) => true"),
    RANDOM(
            "random, rand(seed BIGINT?) DOUBLE",
            "A random number from 0 to below 1. A seed fixes the sequence that each thread draws from.",
            "random() < 1 => true"),
    RANDN("randn(seed BIGINT?) DOUBLE", "A random number of the standard normal distribution.", "randn()"),
    UNIFORM(
            "uniform(low NUMBER, high NUMBER, seed BIGINT?) NUMBER",
            "A random number of their type from `low` to `high`; for integers, to below `high`.",
            "uniform(5, 6) => 5"),
    RAND_INTEGER("rand_integer(bound INT) INT", "A random integer from 0 to below the bound.", "rand_integer(1) => 0");

    private final Declaration declaration;

    MathFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.NUMERIC, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        return switch (this) {
            case PI -> call.eachRow(row -> Math.PI);
            case E -> call.eachRow(row -> Math.E);
            case ISNAN -> call.eachRow(row -> Double.isNaN(row.real(0)));
            case ISINF -> call.eachRow(row -> Double.isInfinite(row.real(0)));
            case ISFINITE -> call.eachRow(row -> Double.isFinite(row.real(0)));
            case RANDOM ->
                call.varies(Volatility.PER_ROW)
                        .eachRow(row -> randomSource(row, 0).nextDouble());
            case RANDN ->
                call.varies(Volatility.PER_ROW)
                        .eachRow(row -> randomSource(row, 0).nextGaussian());
            case UNIFORM ->
                call.returns(call.unify(List.of(0, 1)))
                        .varies(Volatility.PER_ROW)
                        .eachRow(MathFunction::uniform);
            case RAND_INTEGER -> call.varies(Volatility.PER_ROW).eachRow(MathFunction::randomInteger);
            default -> call.kernel(this::apply);
        };
    }

    private FlatVector apply(Invocation call) {
        double[] first = call.doubles(0);
        double[] last = call.doubles(call.argumentCount() - 1);
        boolean binary = call.argumentCount() == 2;
        double[] results = new double[call.size()];
        for (int row = 0; row < results.length; row++) {
            results[row] = binary ? of(first[row], last[row]) : of(first[row]);
            if (!Double.isFinite(results[row]) && call.isLive(row)) {
                check(call, row, results[row], first[row], last[row]);
            }
        }
        return call.result(results);
    }

    private void check(Invocation call, int row, double result, double first, double last) {
        if (this == ACOSH || this == ATANH || this == CSC) {
            // These are Spark's, which has no errors for them.
            return;
        }
        boolean grows = this == POWER
                || this == EXP
                || this == EXPM1
                || this == SINH
                || this == COSH
                || this == HYPOT
                || this == DEGREES;
        if (Double.isNaN(first)
                || Double.isNaN(last)
                || (Double.isInfinite(result) && (Double.isInfinite(first) || Double.isInfinite(last)))) {
            return;
        }
        if (grows && first != 0 && Double.isInfinite(result)) {
            throw call.overflow(row);
        }
        throw new SkiffException(ErrorCode.INVALID_ARGUMENT, call.describe(row) + " is undefined");
    }

    private double of(double x) {
        return switch (this) {
            case SQRT -> Math.sqrt(x);
            case CBRT -> Math.cbrt(x);
            case EXP -> Math.exp(x);
            case EXPM1 -> Math.expm1(x);
            case LN -> Math.log(x);
            case LOG, LOG10 -> Math.log10(x);
            case LOG2 ->
                x == Math.scalb(1.0, Math.getExponent(x)) && Double.isFinite(x)
                        ? Math.getExponent(x)
                        : Math.log(x) / Math.log(2);
            case LOG1P -> Math.log1p(x);
            case SIN -> Math.sin(x);
            case COS -> Math.cos(x);
            case TAN -> Math.tan(x);
            case COT -> 1 / Math.tan(x);
            case ASIN -> Math.asin(x);
            case ACOS -> Math.acos(x);
            case ATAN -> Math.atan(x);
            case SINH -> Math.sinh(x);
            case COSH -> Math.cosh(x);
            case TANH -> Math.tanh(x);
            case ASINH -> Math.copySign(inverseHyperbolic(Math.abs(x), 1), x);
            case ACOSH -> x < 1 ? Double.NaN : inverseHyperbolic(x, -1);
            case ATANH -> (Math.log1p(x) - Math.log1p(-x)) / 2;
            case SEC -> 1 / Math.cos(x);
            case CSC -> 1 / Math.sin(x);
            case RINT -> Math.rint(x);
            case DEGREES -> Math.toDegrees(x);
            case RADIANS -> Math.toRadians(x);
            default -> throw new IllegalStateException(this + " is no function of one number");
        };
    }

    private double of(double a, double b) {
        return switch (this) {
            case POWER -> Math.pow(a, b);
            case LOG -> a == 0 ? Double.NaN : Math.log10(b) / Math.log10(a);
            case ATAN2 -> Math.atan2(a, b);
            case HYPOT -> Math.hypot(a, b);
            default -> throw new IllegalStateException(this + " is no function of two numbers");
        };
    }

    /** {@code ln(x + sqrt(x * x + offset))}, in forms that neither overflow for a large x nor lose a small one. */
    private static double inverseHyperbolic(double x, int offset) {
        if (x > 1e9) {
            return Math.log(x) + Math.log(2);
        }
        double root = Math.sqrt(x * x + offset);
        return x < 1 ? Math.log1p(x + x * x / (1 + root)) : Math.log(x + root);
    }

    /** The sequence of the seed in an optional argument. */
    public static Random randomSource(Row row, int seed) {
        return row.count() <= seed
                ? ThreadLocalRandom.current()
                : row.remember(row.bigint(seed), () -> new Random(row.bigint(seed)));
    }

    private static Object uniform(Row row) {
        BigDecimal low = Decimals.of(row.value(0));
        BigDecimal share = BigDecimal.valueOf(randomSource(row, 2).nextDouble());
        BigDecimal number = low.add(Decimals.of(row.value(1)).subtract(low).multiply(share));
        return ScalarCasts.number(
                row.resultType().kind().isInteger() ? number.setScale(0, RoundingMode.FLOOR) : number,
                row.resultType());
    }

    private static int randomInteger(Row row) {
        if (row.integer(0) <= 0) {
            throw row.invalid("the bound must be positive");
        }
        return ThreadLocalRandom.current().nextInt(row.integer(0));
    }
}
