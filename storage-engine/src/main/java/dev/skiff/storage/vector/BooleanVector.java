package dev.skiff.storage.vector;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.SimpleType;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Truth values, one bit each. */
public final class BooleanVector extends FlatVector {
    private final long[] bits;

    public BooleanVector(long[] bits, long @Nullable [] validity, int size) {
        this(SimpleType.BOOLEAN, bits, validity, size);
    }

    private BooleanVector(DataType type, long[] bits, long @Nullable [] validity, int size) {
        super(type, Layout.BOOLEAN, size, validity);
        this.bits = bits;
    }

    public long[] bits() {
        return bits;
    }

    public boolean get(int row) {
        return Bits.get(bits, row);
    }

    /** Writes the rows that are TRUE, so neither FALSE nor NULL, to {@code out}, and returns their number. */
    public int trueRows(int[] out) {
        return Bits.positions(Objects.requireNonNull(Bits.and(bits, validity(), size())), size(), out);
    }

    @Override
    public BooleanVector gather(int[] rows, int count) {
        return new BooleanVector(type(), Bits.gather(bits, rows, count), gatherValidity(rows, count), count);
    }

    @Override
    public BooleanVector slice(int from, int count) {
        return new BooleanVector(type(), Bits.slice(bits, from, count), sliceValidity(from, count), count);
    }

    @Override
    public int compare(int row, FlatVector other, int otherRow) {
        return Boolean.compare(get(row), ((BooleanVector) other).get(otherRow));
    }

    @Override
    Object box(int row) {
        return get(row);
    }

    @Override
    long valueBytes() {
        return 8L * bits.length;
    }

    @Override
    FlatVector relabel(DataType newType, long @Nullable [] newValidity) {
        return new BooleanVector(newType, bits, newValidity, size());
    }

    /** See {@link VectorBuilder}. */
    public static final class Builder extends VectorBuilder {
        private long[] bits;

        public Builder(DataType type, int capacity) {
            super(type, capacity);
            bits = Bits.none(capacity);
        }

        public void append(boolean value) {
            reserve(1);
            write(size++, value);
        }

        @Override
        public BooleanVector build() {
            return new BooleanVector(type, bits, validity(), size);
        }

        @Override
        public long retainedBytes() {
            return 8L * bits.length;
        }

        @Override
        void resize(int newCapacity) {
            bits = Arrays.copyOf(bits, Bits.words(newCapacity));
        }

        @Override
        void appendScalar(Object scalar) {
            append((boolean) scalar);
        }

        @Override
        void writeRange(FlatVector source, int from, int count) {
            for (int i = 0; i < count; i++) {
                write(size + i, ((BooleanVector) source).get(from + i));
            }
        }

        @Override
        void writeRows(FlatVector source, int[] rows, int from, int count) {
            for (int i = 0; i < count; i++) {
                write(size + i, ((BooleanVector) source).get(rows[from + i]));
            }
        }

        private void write(int row, boolean value) {
            bits[row >>> 6] |= (value ? 1L : 0L) << row;
        }
    }
}
