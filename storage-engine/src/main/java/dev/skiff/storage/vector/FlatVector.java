package dev.skiff.storage.vector;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import org.jspecify.annotations.Nullable;

/** A vector with one slot for each row. There is one subclass for each {@link Layout}. */
public abstract sealed class FlatVector implements Vector
        permits BooleanVector, IntVector, LongVector, DoubleVector, Int128Vector, BytesVector, ListVector, RowVector {
    private final DataType type;
    private final int size;
    private final long @Nullable [] validity;

    FlatVector(DataType type, Layout layout, int size, long @Nullable [] validity) {
        if (type.layout() != layout) {
            throw new IllegalArgumentException(type + " does not have the layout " + layout);
        }
        this.type = type;
        this.size = size;
        this.validity = validity;
    }

    @Override
    public final DataType type() {
        return type;
    }

    @Override
    public final int size() {
        return size;
    }

    /** One bit a row, set where the row has a value; null if no row is NULL. */
    public final long @Nullable [] validity() {
        return validity;
    }

    @Override
    public final boolean isNull(int row) {
        return validity != null && !Bits.get(validity, row);
    }

    @Override
    public final boolean mayHaveNulls() {
        return validity != null;
    }

    @Override
    public final @Nullable Object getObject(int row) {
        return isNull(row) ? null : box(row);
    }

    @Override
    public final FlatVector flatten() {
        return this;
    }

    @Override
    public abstract FlatVector gather(int[] rows, int count);

    @Override
    public final Vector view(int[] rows, int count) {
        return new DictionaryVector(this, rows, count);
    }

    @Override
    public abstract FlatVector slice(int from, int count);

    @Override
    public final FlatVector withType(DataType newType) {
        return newType.equals(type) ? this : relabel(newType, validity);
    }

    /** The same values under another validity, which must not uncover a row that is NULL here. */
    public final FlatVector withValidity(long @Nullable [] newValidity) {
        return relabel(type, newValidity);
    }

    /**
     * Compares a row here with a row of a vector of the same type, in the order of Paimon's keys: bytes are unsigned,
     * -0.0 is below 0.0, NaN is last, and a NULL inside a nested value is last. Neither row may be NULL.
     */
    public abstract int compare(int row, FlatVector other, int otherRow);

    /** As {@link #compare}, but NULL equals itself and is above every value. */
    public final int compareNullsLast(int row, FlatVector other, int otherRow) {
        boolean isNull = isNull(row);
        boolean otherIsNull = other.isNull(otherRow);
        return isNull || otherIsNull ? Boolean.compare(isNull, otherIsNull) : compare(row, other, otherRow);
    }

    /** Whether this vector, whose rows must ascend, has the value of the other's row. */
    public final boolean sortedContains(FlatVector other, int otherRow) {
        int low = 0;
        int high = size;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int order = compare(middle, other, otherRow);
            if (order == 0) {
                return true;
            }
            low = order < 0 ? middle + 1 : low;
            high = order < 0 ? high : middle;
        }
        return false;
    }

    @Override
    public final long retainedBytes() {
        return 64 + valueBytes() + (validity == null ? 0 : 8L * validity.length);
    }

    @Override
    public final String toString() {
        return type + " " + toList();
    }

    abstract Object box(int row);

    abstract long valueBytes();

    abstract FlatVector relabel(DataType newType, long @Nullable [] newValidity);

    final long @Nullable [] gatherValidity(int[] rows, int count) {
        long[] picked = validity == null ? null : Bits.gather(validity, rows, count);
        // A filter has often dropped the NULLs, and then nobody need look for them again.
        return picked == null || Bits.count(picked, count) == count ? null : picked;
    }

    final long @Nullable [] sliceValidity(int from, int count) {
        return validity == null ? null : Bits.slice(validity, from, count);
    }
}
