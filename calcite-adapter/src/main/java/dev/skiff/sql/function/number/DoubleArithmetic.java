package dev.skiff.sql.function.number;

import dev.skiff.sql.function.core.Invocation;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.FlatVector;
import java.util.Arrays;

/** Floating-point arithmetic. Infinity and NaN pass through it, but finite operands may not produce them. */
final class DoubleArithmetic {
    private static final long EXPONENT = 0x7FF0_0000_0000_0000L;
    private static final long EXPONENT_UNIT = 1L << 52;

    private DoubleArithmetic() {}

    static FlatVector apply(char operator, Invocation call) {
        double[] left = call.doubles(0);
        double[] right = call.doubles(1);
        double[] results = new double[call.size()];
        switch (operator) {
            case '+' -> add(left, right, results);
            case '-' -> subtract(left, right, results);
            case '*' -> multiply(left, right, results);
            case '/' -> divide(left, right, results);
            default -> Arrays.setAll(results, i -> left[i] % right[i]);
        }
        for (int i = 0; call.resultType().kind() == TypeKind.FLOAT && i < results.length; i++) {
            results[i] = (float) results[i];
        }
        boolean suspect = !allFinite(results);
        for (int row = 0; suspect && row < results.length; row++) {
            if (Double.isFinite(results[row]) || !call.isLive(row)) {
                continue;
            }
            if (right[row] == 0 && (operator == '/' || operator == '%')) {
                throw call.divisionByZero(row);
            }
            if (Double.isFinite(left[row]) && Double.isFinite(right[row])) {
                throw call.overflow(row);
            }
        }
        return call.result(results);
    }

    /** An exponent of all ones, which only infinity and NaN have, carries into the sign. */
    static boolean allFinite(double[] values) {
        long signs = 0;
        for (double value : values) {
            signs |= (Double.doubleToRawLongBits(value) & EXPONENT) + EXPONENT_UNIT;
        }
        return signs >= 0;
    }

    private static void add(double[] left, double[] right, double[] results) {
        for (int i = 0; i < results.length; i++) {
            results[i] = left[i] + right[i];
        }
    }

    private static void subtract(double[] left, double[] right, double[] results) {
        for (int i = 0; i < results.length; i++) {
            results[i] = left[i] - right[i];
        }
    }

    private static void multiply(double[] left, double[] right, double[] results) {
        for (int i = 0; i < results.length; i++) {
            results[i] = left[i] * right[i];
        }
    }

    private static void divide(double[] left, double[] right, double[] results) {
        for (int i = 0; i < results.length; i++) {
            results[i] = left[i] / right[i];
        }
    }
}
