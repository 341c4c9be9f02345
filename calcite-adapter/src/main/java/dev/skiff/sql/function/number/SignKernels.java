package dev.skiff.sql.function.number;

import dev.skiff.sql.function.core.Invocation;
import dev.skiff.sql.function.core.Row;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.FlatVector;
import java.math.BigDecimal;

/** Changes the signs of numbers and intervals. */
public final class SignKernels {
    private SignKernels() {}

    /** Negates every value or, for ABS, only the negative ones. */
    public static FlatVector negate(Invocation call, boolean onlyNegative) {
        int size = call.size();
        DataType type = call.resultType();
        if (type.layout() == Layout.DOUBLE) {
            double[] values = call.doubles(0);
            double[] results = new double[size];
            for (int i = 0; i < size; i++) {
                results[i] = onlyNegative ? Math.abs(values[i]) : -values[i];
            }
            return call.result(results);
        }
        long[] values = Decimals.narrow(call.expanded(0), size);
        if (values == null
                || (type.layout() == Layout.INT128 && !Decimals.allWithin(values, size, Long.MAX_VALUE / 2))) {
            return Row.map(
                    call,
                    row -> onlyNegative ? ((BigDecimal) row.value(0)).abs() : ((BigDecimal) row.value(0)).negate());
        }
        long least = -Decimals.limit(type);
        long[] results = new long[size];
        for (int i = 0; i < size; i++) {
            if (values[i] < least && call.isLive(i)) {
                throw call.overflow(i);
            }
            results[i] = onlyNegative ? Math.abs(values[i]) : -values[i];
        }
        return Decimals.vector(type, results, call.validity(), size);
    }
}
