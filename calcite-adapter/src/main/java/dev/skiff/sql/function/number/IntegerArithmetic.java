package dev.skiff.sql.function.number;

import dev.skiff.sql.function.core.Invocation;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.FlatVector;

/**
 * Arithmetic on two operands with the layout of the result, ints or longs. The loops have no branches: they compute
 * every row, NULL or not, and only note whether any overflowed. Which one did, and whether it counts, is found out after.
 */
public final class IntegerArithmetic {
    private IntegerArithmetic() {}

    public static FlatVector apply(char operator, Invocation call) {
        return call.resultType().layout() == Layout.INT
                ? ints(operator, call, call.ints(0), call.ints(1))
                : longs(operator, call, call.longs(0), call.longs(1));
    }

    public static FlatVector ints(char operator, Invocation call, int[] left, int[] right) {
        int[] results = new int[call.size()];
        boolean suspect = switch (operator) {
            case '+' -> add(left, right, results);
            case '-' -> subtract(left, right, results);
            case '*' -> multiply(left, right, results);
            default -> divide(operator == '%', call, left, right, results);
        };
        long limit = Decimals.limit(call.resultType());
        for (int row = 0; (suspect || limit < Integer.MAX_VALUE) && row < results.length; row++) {
            long exact = call.isLive(row) ? exact(operator, left[row], right[row]) : 0;
            if (exact > limit || exact < -limit - 1) {
                throw call.overflow(row);
            }
        }
        return call.result(results);
    }

    static FlatVector longs(char operator, Invocation call, long[] left, long[] right) {
        long[] results = new long[call.size()];
        boolean suspect = switch (operator) {
            case '+' -> add(left, right, results);
            case '-' -> subtract(left, right, results);
            case '*' -> multiply(left, right, results);
            default -> divide(operator == '%', call, left, right, results);
        };
        for (int row = 0; suspect && row < results.length; row++) {
            try {
                results[row] = call.isLive(row) ? exact(operator, left[row], right[row]) : 0;
            } catch (ArithmeticException e) {
                throw call.overflow(row);
            }
        }
        return call.result(results);
    }

    private static long exact(char operator, long left, long right) {
        return switch (operator) {
            case '+' -> Math.addExact(left, right);
            case '-' -> Math.subtractExact(left, right);
            case '*' -> Math.multiplyExact(left, right);
            case '/' -> right == -1 ? Math.negateExact(left) : left / right;
            default -> left % right;
        };
    }

    private static boolean add(int[] left, int[] right, int[] results) {
        int signs = 0;
        for (int i = 0; i < results.length; i++) {
            int sum = left[i] + right[i];
            signs |= (left[i] ^ sum) & (right[i] ^ sum);
            results[i] = sum;
        }
        return signs < 0;
    }

    private static boolean add(long[] left, long[] right, long[] results) {
        long signs = 0;
        for (int i = 0; i < results.length; i++) {
            long sum = left[i] + right[i];
            signs |= (left[i] ^ sum) & (right[i] ^ sum);
            results[i] = sum;
        }
        return signs < 0;
    }

    private static boolean subtract(int[] left, int[] right, int[] results) {
        int signs = 0;
        for (int i = 0; i < results.length; i++) {
            int difference = left[i] - right[i];
            signs |= (left[i] ^ right[i]) & (left[i] ^ difference);
            results[i] = difference;
        }
        return signs < 0;
    }

    private static boolean subtract(long[] left, long[] right, long[] results) {
        long signs = 0;
        for (int i = 0; i < results.length; i++) {
            long difference = left[i] - right[i];
            signs |= (left[i] ^ right[i]) & (left[i] ^ difference);
            results[i] = difference;
        }
        return signs < 0;
    }

    private static boolean multiply(int[] left, int[] right, int[] results) {
        long lost = 0;
        for (int i = 0; i < results.length; i++) {
            long product = (long) left[i] * right[i];
            lost |= product ^ (int) product;
            results[i] = (int) product;
        }
        return lost != 0;
    }

    private static boolean multiply(long[] left, long[] right, long[] results) {
        long lost = 0;
        for (int i = 0; i < results.length; i++) {
            long product = left[i] * right[i];
            lost |= Math.multiplyHigh(left[i], right[i]) ^ (product >> 63);
            results[i] = product;
        }
        return lost != 0;
    }

    private static boolean divide(boolean remainder, Invocation call, int[] left, int[] right, int[] results) {
        boolean suspect = false;
        for (int i = 0; i < results.length; i++) {
            if (right[i] != 0) {
                results[i] = remainder ? left[i] % right[i] : left[i] / right[i];
                suspect |= left[i] == Integer.MIN_VALUE;
            } else if (call.isLive(i)) {
                throw call.divisionByZero(i);
            }
        }
        return suspect;
    }

    private static boolean divide(boolean remainder, Invocation call, long[] left, long[] right, long[] results) {
        boolean suspect = false;
        for (int i = 0; i < results.length; i++) {
            if (right[i] != 0) {
                results[i] = remainder ? left[i] % right[i] : left[i] / right[i];
                suspect |= left[i] == Long.MIN_VALUE;
            } else if (call.isLive(i)) {
                throw call.divisionByZero(i);
            }
        }
        return suspect;
    }
}
