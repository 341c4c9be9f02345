package dev.skiff.storage.vector;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import java.time.LocalDate;
import java.time.Period;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** 32-bit integers; see {@link Layout#INT}. */
public final class IntVector extends FlatVector {
    private final int[] values;

    public IntVector(DataType type, int[] values, long @Nullable [] validity, int size) {
        super(type, Layout.INT, size, validity);
        this.values = values;
    }

    public int[] values() {
        return values;
    }

    public int get(int row) {
        return values[row];
    }

    @Override
    public IntVector gather(int[] rows, int count) {
        int[] picked = new int[count];
        for (int i = 0; i < count; i++) {
            picked[i] = values[rows[i]];
        }
        return new IntVector(type(), picked, gatherValidity(rows, count), count);
    }

    @Override
    public IntVector slice(int from, int count) {
        return new IntVector(type(), Arrays.copyOfRange(values, from, from + count), sliceValidity(from, count), count);
    }

    @Override
    public int compare(int row, FlatVector other, int otherRow) {
        return Integer.compare(values[row], ((IntVector) other).values[otherRow]);
    }

    @Override
    Object box(int row) {
        int value = values[row];
        return switch (type().kind()) {
            case DATE -> LocalDate.ofEpochDay(value);
            case INTERVAL_MONTHS -> Period.ofMonths(value).normalized();
            default -> value;
        };
    }

    @Override
    long valueBytes() {
        return (long) Integer.BYTES * values.length;
    }

    @Override
    FlatVector relabel(DataType newType, long @Nullable [] newValidity) {
        return new IntVector(newType, values, newValidity, size());
    }

    /** See {@link VectorBuilder}. */
    public static final class Builder extends VectorBuilder {
        private int[] values;

        public Builder(DataType type, int capacity) {
            super(type, capacity);
            values = new int[capacity];
        }

        public void append(int value) {
            reserve(1);
            values[size++] = value;
        }

        @Override
        public IntVector build() {
            return new IntVector(type, values, validity(), size);
        }

        @Override
        public long retainedBytes() {
            return (long) Integer.BYTES * values.length;
        }

        @Override
        void resize(int newCapacity) {
            values = Arrays.copyOf(values, newCapacity);
        }

        @Override
        void appendScalar(Object scalar) {
            append(
                    switch (type.kind()) {
                        case DATE -> Math.toIntExact(((LocalDate) scalar).toEpochDay());
                        case INTERVAL_MONTHS -> Math.toIntExact(((Period) scalar).toTotalMonths());
                        default -> (int) scalar;
                    });
        }

        @Override
        void writeRange(FlatVector source, int from, int count) {
            System.arraycopy(((IntVector) source).values, from, values, size, count);
        }

        @Override
        void writeRows(FlatVector source, int[] rows, int from, int count) {
            int[] sourceValues = ((IntVector) source).values;
            for (int i = 0; i < count; i++) {
                values[size + i] = sourceValues[rows[from + i]];
            }
        }
    }
}
