package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.hash.ArraySizes;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An aggregate whose state is a few doubles, the first of them a count. A value is added as a state of its own. */
abstract sealed class DoubleFold implements Accumulator permits Product, HigherMoments {
    static final int COUNT = 0;
    /** Where the state of a single value has that value. All else in it but the count is zero. */
    static final int VALUE = 1;

    private final int width;
    private double[] states = {};

    DoubleFold(int width) {
        this.width = width;
    }

    /** Adds another state to the one that begins at a place. Neither is empty, and the caller adds the counts. */
    abstract void combine(double[] target, int at, double[] other);

    /** Of a state that is not empty. */
    abstract @Nullable Double finish(double[] source, int at);

    @Override
    public void grow(int groups) {
        if ((long) width * groups > states.length) {
            states = Arrays.copyOf(states, ArraySizes.grown(states.length, (long) width * groups));
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        double[] values = values(arguments, 0);
        double[] single = new double[width];
        single[COUNT] = 1;
        for (int row = 0; row < arguments.size(); row++) {
            single[VALUE] = values[row];
            add(groups[row], single);
        }
    }

    private void add(int group, double[] other) {
        int at = width * group;
        if (states[at + COUNT] == 0) {
            System.arraycopy(other, 0, states, at, width);
        } else if (other[COUNT] > 0) {
            combine(states, at, other);
            states[at + COUNT] += other[COUNT];
        }
    }

    @Override
    public Batch state(int from, int count) {
        List<Vector> columns = new ArrayList<>();
        for (int part = 0; part < width; part++) {
            double[] values = new double[count];
            for (int i = 0; i < count; i++) {
                values[i] = states[width * (from + i) + part];
            }
            columns.add(new DoubleVector(SimpleType.DOUBLE, values, null, count));
        }
        return new Batch(columns, count);
    }

    @Override
    public void merge(int[] groups, Batch others) {
        double[][] columns = new double[width][];
        Arrays.setAll(columns, part -> values(others, part));
        double[] other = new double[width];
        for (int row = 0; row < others.size(); row++) {
            for (int part = 0; part < width; part++) {
                other[part] = columns[part][row];
            }
            add(groups[row], other);
        }
    }

    @Override
    public FlatVector result(int from, int count) {
        DoubleVector.Builder out = new DoubleVector.Builder(SimpleType.DOUBLE, count);
        for (int group = from; group < from + count; group++) {
            out.appendObject(states[width * group + COUNT] == 0 ? null : finish(states, width * group));
        }
        return out.build();
    }

    private static double[] values(Batch batch, int column) {
        return ((DoubleVector) batch.column(column).flatten()).values();
    }

    @Override
    public long retainedBytes() {
        return 8L * states.length;
    }
}
