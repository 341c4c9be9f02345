package dev.skiff.sql.function.number;

import dev.skiff.sql.function.cast.ScalarCasts;
import dev.skiff.sql.function.core.Argument;
import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.time.DateTruncation;
import dev.skiff.storage.type.SimpleType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;

/** Functions that keep numbers exact: signs, rounding and bits. */
public enum NumberFunction implements ScalarFunction {
    ABS("abs(x NUMBER) NUMBER; (x INTERVAL) INTERVAL", "The absolute value.", "abs(-1.50) => 1.50"),
    SIGN("sign, signum(x DOUBLE) INT", "-1, 0 or 1.", "sign(-4.2) => -1"),
    ROUND(
            "round(x NUMBER, places INT?) NUMBER",
            "Rounds halves away from zero. Negative places round to tens, hundreds and so on.",
            "round(1.005, 2) => 1.01"),
    BROUND(
            "bround, round_even(x NUMBER, places INT?) NUMBER",
            "Rounds halves to the even neighbour.",
            "bround(2.5) => 2"),
    TRUNC(
            "trunc, truncate(x NUMBER, places INT?) NUMBER; (value DATETIME, unit STRING) DATETIME",
            "Rounds towards zero, or a date down to the start of its unit.",
            "trunc(-1.99, 1) => -1.9"),
    FLOOR("floor(x NUMBER, places INT?) NUMBER", "Rounds down.", "floor(-1.5) => -2"),
    CEIL("ceil, ceiling(x NUMBER, places INT?) NUMBER", "Rounds up.", "ceil(1.2) => 2"),
    DIV("div(a NUMBER, b NUMBER) BIGINT", "The quotient, cut towards zero.", "div(7.5, 2) => 3"),
    PMOD("pmod(a NUMBER, b NUMBER) NUMBER", "The remainder that has the sign of `b`.", "pmod(-7, 3) => 2"),
    TRY_DIVIDE(
            "try_divide, safe_divide(a DOUBLE, b DOUBLE) DOUBLE",
            "The quotient, or NULL if `b` is zero.",
            "try_divide(1, 0) => NULL"),
    GCD("gcd(a BIGINT, b BIGINT) BIGINT", "The greatest common divisor.", "gcd(12, 18) => 6"),
    LCM("lcm(a BIGINT, b BIGINT) BIGINT", "The least common multiple.", "lcm(4, 6) => 12"),
    FACTORIAL("factorial(n INT) BIGINT", "The product of 1 to `n`, for `n` up to 20.", "factorial(5) => 120"),
    WIDTH_BUCKET(
            "width_bucket(x DOUBLE, low DOUBLE, high DOUBLE, count INT) INT",
            "Which of `count` equal buckets `x` falls in, from 1; 0 and `count + 1` lie outside.",
            "width_bucket(5.35, 0, 10, 5) => 3"),
    BITAND("bitand(a INT, b INT) INT; (a BIGINT, b BIGINT) BIGINT", "The bits that are set in both.", "12 & 10 => 8"),
    BITOR(
            "bitor, |(a INT, b INT) INT; (a BIGINT, b BIGINT) BIGINT",
            "The bits that are set in either.",
            "bitor(12, 10) => 14"),
    BITXOR(
            "bitxor, xor(a INT, b INT) INT; (a BIGINT, b BIGINT) BIGINT",
            "The bits that are set in exactly one.",
            "bitxor(12, 10) => 6"),
    BITNOT("bitnot(a INT) INT; (a BIGINT) BIGINT", "Every bit inverted.", "bitnot(0) => -1"),
    SHIFTLEFT(
            "shiftleft(a INT, bits INT) INT; (a BIGINT, bits INT) BIGINT",
            "`a` times two to the power of `bits`.",
            "shiftleft(1, 4) => 16"),
    SHIFTRIGHT(
            "shiftright, >>(a INT, bits INT) INT; (a BIGINT, bits INT) BIGINT",
            "`a` divided by two to the power of `bits`, rounded down.",
            "shiftright(-9, 1) => -5"),
    BIT_COUNT(
            "bit_count, bitcount(a INT) INT; (a BIGINT) INT", "The number of bits that are set.", "bit_count(7) => 3");

    private final Declaration declaration;

    NumberFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.NUMERIC, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        return switch (this) {
            case ABS -> call.kernel(invocation -> SignKernels.negate(invocation, true));
            case SIGN -> call.eachRow(row -> (int) Math.signum(row.real(0)));
            case ROUND -> Rounding.bind(call, RoundingMode.HALF_UP);
            case BROUND -> Rounding.bind(call, RoundingMode.HALF_EVEN);
            case TRUNC ->
                call.kind(0).isNumeric()
                        ? Rounding.bind(call, RoundingMode.DOWN)
                        : DateTruncation.bind(call, 1, 0, false);
            case FLOOR -> Rounding.bind(call, RoundingMode.FLOOR);
            case CEIL -> Rounding.bind(call, RoundingMode.CEILING);
            case DIV ->
                call.eachRow(row -> Decimals.of(row.value(0))
                        .divide(Decimals.of(divisor(row)), 0, RoundingMode.DOWN)
                        .longValueExact());
            case PMOD -> pmod(call);
            case TRY_DIVIDE -> call.eachRow(row -> row.real(1) == 0 ? null : row.real(0) / row.real(1));
            case GCD -> call.eachRow(NumberFunction::gcd);
            case LCM ->
                call.eachRow(row -> gcd(row) == 0
                        ? 0L
                        : Math.absExact(Math.multiplyExact(row.bigint(0) / gcd(row), row.bigint(1))));
            case FACTORIAL -> call.eachRow(NumberFunction::factorial);
            case WIDTH_BUCKET -> call.eachRow(NumberFunction::widthBucket);
            case BITAND -> bitwise(call, (a, b) -> a & b);
            case BITOR -> bitwise(call, (a, b) -> a | b);
            case BITXOR -> bitwise(call, (a, b) -> a ^ b);
            case BITNOT -> bitwise(call, (a, b) -> ~a);
            case SHIFTLEFT -> call.eachRow(row -> shift(row, 1));
            case SHIFTRIGHT -> call.eachRow(row -> shift(row, -1));
            case BIT_COUNT ->
                call.eachRow(row ->
                        row.value(0) instanceof Integer bits ? Integer.bitCount(bits) : Long.bitCount(row.bigint(0)));
        };
    }

    private static Number divisor(Row row) {
        Number divisor = (Number) row.value(1);
        if (divisor.doubleValue() == 0) {
            throw row.divisionByZero();
        }
        return divisor;
    }

    private static BoundFunction pmod(Binding call) {
        if (call.kind(0).isInteger() && call.kind(1).isInteger()) {
            return call.castAll(SimpleType.BIGINT)
                    .eachRow(row -> Math.floorMod(row.bigint(0), divisor(row).longValue()));
        }
        return call.returns(TypeRules.unify(List.of(new Argument(call.type(0)), new Argument(call.type(1))), "PMOD"))
                .eachRow(row -> {
                    BigDecimal divisor = Decimals.of(divisor(row));
                    BigDecimal rest = Decimals.of(row.value(0)).remainder(divisor);
                    return ScalarCasts.number(
                            rest.signum() == -divisor.signum() ? rest.add(divisor) : rest, row.resultType());
                });
    }

    private static long gcd(Row row) {
        return BigInteger.valueOf(row.bigint(0))
                .gcd(BigInteger.valueOf(row.bigint(1)))
                .longValueExact();
    }

    private static long factorial(Row row) {
        if (row.integer(0) < 0) {
            throw row.invalid("the number is negative");
        }
        return LongStream.rangeClosed(1, row.integer(0)).reduce(1, Math::multiplyExact);
    }

    private static int widthBucket(Row row) {
        double share = (row.real(0) - row.real(1)) / (row.real(2) - row.real(1));
        int count = row.integer(3);
        if (count <= 0 || row.real(1) == row.real(2) || Double.isNaN(share)) {
            throw row.invalid("the count must be positive, and the bounds must be different numbers");
        }
        if (share < 0 || share >= 1) {
            return share < 0 ? 0 : Math.addExact(count, 1);
        }
        return (int) (count * (row.real(0) - row.real(1)) / (row.real(2) - row.real(1))) + 1;
    }

    private static BoundFunction bitwise(Binding call, LongBinaryOperator operator) {
        return call.kernel(invocation -> {
            int size = invocation.size();
            long[] left = Objects.requireNonNull(Decimals.narrow(invocation.expanded(0), size));
            long[] right =
                    Objects.requireNonNull(Decimals.narrow(invocation.expanded(invocation.argumentCount() - 1), size));
            long[] results = new long[size];
            Arrays.setAll(results, row -> operator.applyAsLong(left[row], right[row]));
            return Decimals.vector(invocation.resultType(), results, invocation.validity(), size);
        });
    }

    private static Object shift(Row row, int direction) {
        if (row.integer(1) < 0) {
            throw row.invalid("the number of bits is negative");
        }
        BigInteger value = BigInteger.valueOf(((Number) row.value(0)).longValue());
        return ScalarCasts.number(
                new BigDecimal(value.shiftLeft(direction * Math.min(Long.SIZE, row.integer(1)))), row.resultType());
    }
}
