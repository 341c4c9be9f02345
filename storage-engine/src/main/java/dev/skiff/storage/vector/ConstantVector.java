package dev.skiff.storage.vector;

import dev.skiff.storage.type.DataType;
import org.jspecify.annotations.Nullable;

/** One value, possibly NULL, for every row. */
public final class ConstantVector implements Vector {
    private final FlatVector value;
    private final int size;

    /** Repeats the single row of {@code value}. */
    public ConstantVector(FlatVector value, int size) {
        if (value.size() != 1) {
            throw new IllegalArgumentException("A constant needs one value, not " + value.size());
        }
        this.value = value;
        this.size = size;
    }

    public static ConstantVector of(DataType type, @Nullable Object scalar, int size) {
        VectorBuilder builder = VectorBuilder.of(type, 1);
        builder.appendObject(scalar);
        return new ConstantVector(builder.build(), size);
    }

    /** The value, as a vector of one row. */
    public FlatVector value() {
        return value;
    }

    public ConstantVector withSize(int newSize) {
        return newSize == size ? this : new ConstantVector(value, newSize);
    }

    @Override
    public DataType type() {
        return value.type();
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean isNull(int row) {
        return value.isNull(0);
    }

    @Override
    public boolean mayHaveNulls() {
        return value.isNull(0);
    }

    @Override
    public @Nullable Object getObject(int row) {
        return value.getObject(0);
    }

    @Override
    public FlatVector flatten() {
        return size == 1 ? value : value.gather(new int[size], size);
    }

    @Override
    public ConstantVector gather(int[] rows, int count) {
        return withSize(count);
    }

    @Override
    public ConstantVector slice(int from, int count) {
        return withSize(count);
    }

    @Override
    public ConstantVector withType(DataType type) {
        return new ConstantVector(value.withType(type), size);
    }

    @Override
    public long retainedBytes() {
        return value.retainedBytes();
    }

    @Override
    public String toString() {
        return value + " x " + size;
    }
}
