package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** MEDIAN and the percentiles of sets of rows whose order is known. */
public final class Percentiles {
    private final FlatVector values;
    private final @Nullable DoubleVector fractions;
    private final boolean interpolates;
    private final VectorBuilder out;

    public Percentiles(GroupFunction.Bound function, Batch arguments) {
        values = arguments.column(0).flatten();
        boolean median = function.function() == AggregateFunction.MEDIAN;
        fractions = median ? null : (DoubleVector) arguments.column(1).flatten();
        interpolates = function.function() != AggregateFunction.PERCENTILE_DISC && values instanceof DoubleVector;
        out = VectorBuilder.of(function.resultType(), 0);
    }

    /** Appends the result for a set of so many rows, given the row at each place in their order. */
    void append(int size, IntUnaryOperator rowAt) {
        if (size == 0) {
            out.appendNull();
            return;
        }
        double place = place(size, rowAt.applyAsInt(0));
        appendBetween(rowAt.applyAsInt((int) Math.floor(place)), rowAt.applyAsInt((int) Math.ceil(place)), place % 1);
    }

    /** Appends the value that lies a share of the way from one row's to another's. */
    public void appendBetween(int belowRow, int aboveRow, double share) {
        if (share == 0) {
            out.appendRow(values, belowRow);
            return;
        }
        DoubleVector numbers = (DoubleVector) values;
        ((DoubleVector.Builder) out).append(between(numbers.get(belowRow), numbers.get(aboveRow), share));
    }

    static double between(double below, double above, double share) {
        return below == above ? below : below + (above - below) * share;
    }

    public FlatVector build() {
        return out.build();
    }

    /** Where the result lies in the order of a set, from 0; it may be between two rows. */
    public double place(int size, int firstRow) {
        return place(size, fractions == null ? 0.5 : fractions.get(firstRow), interpolates);
    }

    static double place(int size, double fraction, boolean interpolates) {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "The fraction of a percentile must be from 0 to 1, not " + fraction);
        }
        return interpolates ? fraction * (size - 1) : Math.max(0, Math.ceil(fraction * size) - 1);
    }
}
