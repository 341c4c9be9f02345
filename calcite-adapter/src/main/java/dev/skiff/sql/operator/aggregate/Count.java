package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.hash.ArraySizes;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import java.util.Arrays;

/** Counts rows. */
final class Count implements Accumulator {
    private long[] counts = {};

    @Override
    public void grow(int groups) {
        if (groups > counts.length) {
            counts = Arrays.copyOf(counts, ArraySizes.grown(counts.length, groups));
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        int size = arguments.size();
        long[] target = counts;
        if (target.length == 1) {
            target[0] += size;
            return;
        }
        for (int row = 0; row < size; row++) {
            target[groups[row]]++;
        }
    }

    @Override
    public Batch state(int from, int count) {
        return Batch.of(result(from, count));
    }

    @Override
    public void merge(int[] groups, Batch states) {
        long[] more = OutputColumns.longs(states.column(0));
        for (int row = 0; row < states.size(); row++) {
            counts[groups[row]] += more[row];
        }
    }

    @Override
    public FlatVector result(int from, int count) {
        return OutputColumns.ofLongs(Arrays.copyOfRange(counts, from, from + count));
    }

    @Override
    public long retainedBytes() {
        return 8L * counts.length;
    }
}
