package dev.skiff.storage.vector;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.TypeKind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Floating-point numbers; see {@link Layout#DOUBLE}. */
public final class DoubleVector extends FlatVector {
    private final double[] values;

    public DoubleVector(DataType type, double[] values, long @Nullable [] validity, int size) {
        super(type, Layout.DOUBLE, size, validity);
        this.values = values;
    }

    public double[] values() {
        return values;
    }

    public double get(int row) {
        return values[row];
    }

    @Override
    public DoubleVector gather(int[] rows, int count) {
        double[] picked = new double[count];
        for (int i = 0; i < count; i++) {
            picked[i] = values[rows[i]];
        }
        return new DoubleVector(type(), picked, gatherValidity(rows, count), count);
    }

    @Override
    public DoubleVector slice(int from, int count) {
        return new DoubleVector(
                type(), Arrays.copyOfRange(values, from, from + count), sliceValidity(from, count), count);
    }

    @Override
    public int compare(int row, FlatVector other, int otherRow) {
        return Double.compare(values[row], ((DoubleVector) other).values[otherRow]);
    }

    @Override
    Object box(int row) {
        double value = values[row];
        if (type().kind() == TypeKind.FLOAT) {
            return (float) value;
        }
        return value;
    }

    @Override
    long valueBytes() {
        return (long) Double.BYTES * values.length;
    }

    @Override
    FlatVector relabel(DataType newType, long @Nullable [] newValidity) {
        return new DoubleVector(newType, values, newValidity, size());
    }

    /** See {@link VectorBuilder}. */
    public static final class Builder extends VectorBuilder {
        private double[] values;

        public Builder(DataType type, int capacity) {
            super(type, capacity);
            values = new double[capacity];
        }

        public void append(double value) {
            reserve(1);
            values[size++] = value;
        }

        @Override
        public DoubleVector build() {
            return new DoubleVector(type, values, validity(), size);
        }

        @Override
        public long retainedBytes() {
            return (long) Double.BYTES * values.length;
        }

        @Override
        void resize(int newCapacity) {
            values = Arrays.copyOf(values, newCapacity);
        }

        @Override
        void appendScalar(Object scalar) {
            append(((Number) scalar).doubleValue());
        }

        @Override
        void writeRange(FlatVector source, int from, int count) {
            System.arraycopy(((DoubleVector) source).values, from, values, size, count);
        }

        @Override
        void writeRows(FlatVector source, int[] rows, int from, int count) {
            double[] sourceValues = ((DoubleVector) source).values;
            for (int i = 0; i < count; i++) {
                values[size + i] = sourceValues[rows[from + i]];
            }
        }
    }
}
