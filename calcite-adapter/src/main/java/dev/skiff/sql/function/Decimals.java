package dev.skiff.sql.function;

import dev.skiff.storage.type.DecimalType;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Unscaled decimal digits. */
final class Decimals {
    private static final long[] POWERS_OF_TEN = new long[DecimalType.MAX_LONG_PRECISION + 1];

    static {
        POWERS_OF_TEN[0] = 1;
        for (int i = 1; i < POWERS_OF_TEN.length; i++) {
            POWERS_OF_TEN[i] = 10 * POWERS_OF_TEN[i - 1];
        }
    }

    private Decimals() {}

    /** For exponents of 0 to 18. */
    static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /** The quotient, with halves rounded away from zero. Neither argument may be the least long. */
    static long divideHalfUp(long dividend, long divisor) {
        long quotient = dividend / divisor;
        long remainder = Math.abs(dividend - quotient * divisor);
        return remainder >= Math.abs(divisor) - remainder ? quotient + ((dividend ^ divisor) >> 63 | 1) : quotient;
    }

    /**
     * The value rounded half up to the type's scale.
     *
     * @throws ArithmeticException if it has too many digits before the point
     */
    static BigDecimal fit(BigDecimal value, DecimalType type) {
        // Judged before rescaling, which would take for ever on a text such as 1e999999999.
        long magnitude = value.signum() == 0 ? Long.MIN_VALUE : (long) value.precision() - value.scale();
        if (magnitude < -type.scale()) {
            return BigDecimal.valueOf(0, type.scale());
        }
        if (magnitude <= type.precision() - type.scale()) {
            BigDecimal rounded = value.setScale(type.scale(), RoundingMode.HALF_UP);
            if (rounded.precision() <= type.precision()) {
                return rounded;
            }
        }
        throw new ArithmeticException("overflow");
    }

    /** Any number's scalar. A floating-point value stands for the shortest decimal that identifies it. */
    static BigDecimal of(Object number) {
        if (number instanceof BigDecimal decimal) {
            return decimal;
        }
        if (number instanceof Double || number instanceof Float) {
            if (!Double.isFinite(((Number) number).doubleValue())) {
                throw new ArithmeticException("not finite");
            }
            return new BigDecimal(number.toString());
        }
        return BigDecimal.valueOf(((Number) number).longValue());
    }
}
