package dev.skiff.sql.function.number;

import dev.skiff.sql.function.cast.QuickCasts;
import dev.skiff.sql.function.core.Invocation;
import dev.skiff.sql.function.core.Row;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic with a decimal result, on operands that are decimals or integers. A result type of fewer than 38 digits has
 * room for any result, so overflow is only possible near 10^38; batches that come near it, and results that need
 * rounding beyond a long, go through BigDecimal.
 */
final class DecimalArithmetic {
    /** Any magnitude of this many bits is below 10^38. */
    private static final int SAFE_BITS = 126;

    private DecimalArithmetic() {}

    static FlatVector apply(char operator, Invocation call) {
        boolean aligned = operator != '*' && operator != '/';
        int scale = Decimals.scale(call.resultType());
        FlatVector left = aligned ? QuickCasts.withScale(call.expanded(0), scale) : call.expanded(0);
        FlatVector right = aligned ? QuickCasts.withScale(call.expanded(1), scale) : call.expanded(1);
        if (left == null || right == null) {
            return Row.map(call, row -> exact(operator, row));
        }
        FlatVector quick = switch (operator) {
            case '+', '-' -> sum(operator, call, left, right);
            case '*' -> product(call, left, right);
            default -> quotient(operator, call, left, right);
        };
        return quick != null ? quick : Row.map(call, row -> exact(operator, row));
    }

    static BigDecimal exact(char operator, Row row) {
        DecimalType type = (DecimalType) row.resultType();
        BigDecimal left = Decimals.of(row.value(0));
        BigDecimal right = Decimals.of(row.value(1));
        if (right.signum() == 0 && (operator == '/' || operator == '%')) {
            throw row.divisionByZero();
        }
        return Decimals.fit(
                switch (operator) {
                    case '+' -> left.add(right);
                    case '-' -> left.subtract(right);
                    case '*' -> left.multiply(right);
                    case '/' -> left.divide(right, type.scale(), RoundingMode.HALF_UP);
                    default -> left.remainder(right);
                },
                type);
    }

    private static @Nullable FlatVector sum(char operator, Invocation call, FlatVector left, FlatVector right) {
        int size = call.size();
        if (call.resultType().layout() == Layout.LONG) {
            return IntegerArithmetic.longs(operator, call, longs(left, size), longs(right, size));
        }
        long[] words = new long[2 * size];
        boolean safe = addWide(Decimals.wide(left, size), Decimals.wide(right, size), operator == '-', words);
        return safe ? wideResult(call, words) : null;
    }

    /** Subtracts by adding the complement and one. */
    private static boolean addWide(long[] left, long[] right, boolean subtract, long[] words) {
        long flip = subtract ? -1 : 0;
        long magnitudes = 0;
        for (int i = 0; i < words.length; i += 2) {
            long a = left[i];
            long b = right[i] ^ flip;
            long low = a + b - flip;
            long carry = ((a & b) | ((a | b) & ~low)) >>> 63;
            long high = left[i + 1] + (right[i + 1] ^ flip) + carry;
            words[i] = low;
            words[i + 1] = high;
            magnitudes |= high ^ (high >> 63);
        }
        return magnitudes >>> (SAFE_BITS - 64) == 0;
    }

    private static @Nullable FlatVector product(Invocation call, FlatVector left, FlatVector right) {
        int size = call.size();
        if (Decimals.scale(call.resultType()) != Decimals.scale(left.type()) + Decimals.scale(right.type())) {
            return null;
        }
        if (call.resultType().layout() == Layout.LONG) {
            return call.result(multiply(longs(left, size), longs(right, size), size));
        }
        long[] words = new long[2 * size];
        FlatVector wider = left instanceof Int128Vector ? left : right;
        long[] factors = Decimals.narrow(wider == left ? right : left, size);
        if (factors != null && !(wider instanceof Int128Vector)) {
            multiplyToWide(longs(wider, size), factors, words);
            return wideResult(call, words);
        }
        boolean done = (factors != null && multiplyLowWords(((Int128Vector) wider).words(), factors, words))
                || multiplyWide(Decimals.wide(left, size), Decimals.wide(right, size), words);
        return done ? wideResult(call, words) : null;
    }

    private static long[] multiply(long[] left, long[] right, int size) {
        long[] products = new long[size];
        for (int i = 0; i < size; i++) {
            products[i] = left[i] * right[i];
        }
        return products;
    }

    private static void multiplyToWide(long[] left, long[] right, long[] words) {
        for (int i = 0; i < words.length / 2; i++) {
            words[2 * i] = left[i] * right[i];
            words[2 * i + 1] = Math.multiplyHigh(left[i], right[i]);
        }
    }

    /** False, with wrong results, unless every wide value fits a long. */
    private static boolean multiplyLowWords(long[] wide, long[] factors, long[] words) {
        long excess = 0;
        for (int i = 0; i < words.length / 2; i++) {
            long low = wide[2 * i];
            excess |= wide[2 * i + 1] ^ (low >> 63);
            words[2 * i] = low * factors[i];
            words[2 * i + 1] = Math.multiplyHigh(low, factors[i]);
        }
        return excess == 0;
    }

    /** False if a product may have too many digits. */
    private static boolean multiplyWide(long[] left, long[] right, long[] words) {
        for (int i = 0; i < words.length; i += 2) {
            long a = left[i];
            long b = right[i];
            if (bitLength(left[i + 1], a) + bitLength(right[i + 1], b) > SAFE_BITS) {
                return false;
            }
            long unsignedHigh = Math.multiplyHigh(a, b) + ((a >> 63) & b) + ((b >> 63) & a);
            words[i] = a * b;
            words[i + 1] = unsignedHigh + left[i + 1] * b + a * right[i + 1];
        }
        return true;
    }

    private static int bitLength(long high, long low) {
        long sign = high >> 63;
        return high == sign ? 64 - Long.numberOfLeadingZeros(low ^ sign) : 128 - Long.numberOfLeadingZeros(high ^ sign);
    }

    private static @Nullable FlatVector quotient(char operator, Invocation call, FlatVector left, FlatVector right) {
        int size = call.size();
        int shift = operator == '%'
                ? 0
                : Decimals.scale(call.resultType()) - Decimals.scale(left.type()) + Decimals.scale(right.type());
        long[] dividends = Decimals.narrow(left, size);
        long[] divisors = Decimals.narrow(right, size);
        if (shift > DecimalType.MAX_LONG_PRECISION || dividends == null || divisors == null) {
            return null;
        }
        long factor = Decimals.powerOfTen(shift);
        if (!Decimals.allWithin(dividends, size, Long.MAX_VALUE / 2 / factor)
                || !Decimals.allWithin(divisors, size, Long.MAX_VALUE / 2)) {
            return null;
        }
        long[] results = new long[size];
        for (int i = 0; i < size; i++) {
            if (divisors[i] != 0) {
                results[i] = operator == '%'
                        ? dividends[i] % divisors[i]
                        : Decimals.divideHalfUp(dividends[i] * factor, divisors[i]);
            } else if (call.isLive(i)) {
                throw call.divisionByZero(i);
            }
        }
        return Decimals.vector(call.resultType(), results, call.validity(), size);
    }

    private static long[] longs(FlatVector narrow, int size) {
        return Objects.requireNonNull(Decimals.narrow(narrow, size));
    }

    private static FlatVector wideResult(Invocation call, long[] words) {
        return new Int128Vector(call.resultType(), words, call.validity(), call.size());
    }
}
