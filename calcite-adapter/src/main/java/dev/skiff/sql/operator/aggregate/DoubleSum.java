package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.hash.ArraySizes;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import java.util.Arrays;

/** SUM and AVG of floating-point numbers. */
final class DoubleSum implements Accumulator {
    private final boolean average;
    private double[] sums = {};
    private long[] counts = {};

    DoubleSum(boolean average) {
        this.average = average;
    }

    @Override
    public void grow(int groups) {
        if (groups > sums.length) {
            sums = Arrays.copyOf(sums, ArraySizes.grown(sums.length, groups));
            counts = Arrays.copyOf(counts, sums.length);
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        double[] values = ((DoubleVector) arguments.column(0).flatten()).values();
        for (int row = 0; row < arguments.size(); row++) {
            sums[groups[row]] += values[row];
            counts[groups[row]]++;
        }
    }

    @Override
    public Batch state(int from, int count) {
        return Batch.of(
                new DoubleVector(SimpleType.DOUBLE, Arrays.copyOfRange(sums, from, from + count), null, count),
                OutputColumns.ofLongs(Arrays.copyOfRange(counts, from, from + count)));
    }

    @Override
    public void merge(int[] groups, Batch states) {
        double[] moreSums = ((DoubleVector) states.column(0).flatten()).values();
        long[] moreCounts = OutputColumns.longs(states.column(1));
        for (int row = 0; row < states.size(); row++) {
            sums[groups[row]] += moreSums[row];
            counts[groups[row]] += moreCounts[row];
        }
    }

    @Override
    public FlatVector result(int from, int count) {
        DoubleVector.Builder out = new DoubleVector.Builder(SimpleType.DOUBLE, count);
        for (int group = from; group < from + count; group++) {
            if (counts[group] == 0) {
                out.appendNull();
            } else {
                out.append(average ? sums[group] / (double) counts[group] : sums[group]);
            }
        }
        return out.build();
    }

    @Override
    public long retainedBytes() {
        return 16L * sums.length;
    }
}
