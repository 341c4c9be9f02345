package dev.skiff.sql.function.number;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Integers and decimals as their unscaled digits, in 64 bits or in 128. */
public final class Decimals {
    private static final long[] POWERS_OF_TEN = new long[DecimalType.MAX_LONG_PRECISION + 1];

    static {
        POWERS_OF_TEN[0] = 1;
        for (int i = 1; i < POWERS_OF_TEN.length; i++) {
            POWERS_OF_TEN[i] = 10 * POWERS_OF_TEN[i - 1];
        }
    }

    private Decimals() {}

    /** For exponents of 0 to 18. */
    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    public static int scale(DataType exactType) {
        return exactType instanceof DecimalType decimal ? decimal.scale() : 0;
    }

    /** The first values of an integer or decimal vector as unscaled longs; null if one of them needs more bits. */
    public static long @Nullable [] narrow(FlatVector values, int size) {
        if (values instanceof LongVector longs) {
            return longs.values();
        }
        long[] narrow = new long[size];
        if (values instanceof IntVector vector) {
            int[] ints = vector.values();
            for (int i = 0; i < size; i++) {
                narrow[i] = ints[i];
            }
            return narrow;
        }
        long[] words = ((Int128Vector) values).words();
        long excess = 0;
        for (int i = 0; i < size; i++) {
            narrow[i] = words[2 * i];
            excess |= words[2 * i + 1] ^ (words[2 * i] >> 63);
        }
        return excess == 0 ? narrow : null;
    }

    /** The first values of an integer or decimal vector as the words of an {@link Int128Vector}. */
    static long[] wide(FlatVector values, int size) {
        return values instanceof Int128Vector wide
                ? wide.words()
                : widen(Objects.requireNonNull(narrow(values, size)), 1, size);
    }

    /** Each value times the factor, in 128 bits. */
    public static long[] widen(long[] values, long factor, int size) {
        long[] words = new long[2 * size];
        for (int i = 0; i < size; i++) {
            words[2 * i] = values[i] * factor;
            words[2 * i + 1] = Math.multiplyHigh(values[i], factor);
        }
        return words;
    }

    /** Whether all of the first values lie between {@code -limit} and {@code limit}. */
    public static boolean allWithin(long[] values, int size, long limit) {
        long signs = 0;
        for (int i = 0; i < size; i++) {
            signs |= (limit - values[i]) | (limit + values[i]);
        }
        return signs >= 0;
    }

    /** Unscaled values, which are known to fit, in the layout of an integer or decimal type. */
    public static FlatVector vector(DataType type, long[] values, long @Nullable [] validity, int size) {
        if (type.layout() == Layout.INT) {
            int[] ints = new int[size];
            for (int i = 0; i < size; i++) {
                ints[i] = (int) values[i];
            }
            return new IntVector(type, ints, validity, size);
        }
        return type.layout() == Layout.LONG
                ? new LongVector(type, values, validity, size)
                : new Int128Vector(type, widen(values, 1, size), validity, size);
    }

    /** The greatest unscaled value of an integer or decimal type, or the greatest long if that is less. */
    public static long limit(DataType type) {
        return switch (type.kind()) {
            case TINYINT -> Byte.MAX_VALUE;
            case SMALLINT -> Short.MAX_VALUE;
            case DECIMAL ->
                type.layout() == Layout.LONG ? powerOfTen(((DecimalType) type).precision()) - 1 : Long.MAX_VALUE;
            default -> type.layout() == Layout.INT ? Integer.MAX_VALUE : Long.MAX_VALUE;
        };
    }

    /** The quotient, with halves rounded away from zero. Neither argument may be the least long. */
    public static long divideHalfUp(long dividend, long divisor) {
        long quotient = dividend / divisor;
        long remainder = Math.abs(dividend - quotient * divisor);
        return remainder >= Math.abs(divisor) - remainder ? quotient + ((dividend ^ divisor) >> 63 | 1) : quotient;
    }

    /**
     * The value rounded half up to the type's scale.
     *
     * @throws ArithmeticException if it has too many digits before the point
     */
    public static BigDecimal fit(BigDecimal value, DecimalType type) {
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
    public static BigDecimal of(Object number) {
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
