package dev.skiff.storage.vector;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Grows a flat vector. Each flat vector has its builder as a nested class, with an {@code append} for its own kind of
 * value. A builder only ever appends, so {@link #build} shares its arrays and the builder may go on afterwards.
 */
public abstract class VectorBuilder {
    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    final DataType type;
    int size;
    private int capacity;
    private long @Nullable [] validity;

    VectorBuilder(DataType type, int capacity) {
        this.type = type;
        this.capacity = capacity;
    }

    public static VectorBuilder of(DataType type, int capacity) {
        return switch (type.layout()) {
            case BOOLEAN -> new BooleanVector.Builder(type, capacity);
            case INT -> new IntVector.Builder(type, capacity);
            case LONG -> new LongVector.Builder(type, capacity);
            case DOUBLE -> new DoubleVector.Builder(type, capacity);
            case INT128 -> new Int128Vector.Builder(type, capacity);
            case BYTES -> new BytesVector.Builder(type, capacity);
            case LIST -> new ListVector.Builder((ListType) type, capacity);
            case ROW -> new RowVector.Builder((RowType) type, capacity);
        };
    }

    public final DataType type() {
        return type;
    }

    public final int size() {
        return size;
    }

    public abstract FlatVector build();

    /** The heap that the builder holds now. */
    public abstract long retainedBytes();

    public final void appendNull() {
        reserve(1);
        writeNull();
        markNull(size++);
    }

    /** Appends NULL or one of the scalars, which must be a value of the type. */
    public final void appendObject(@Nullable Object scalar) {
        if (scalar == null) {
            appendNull();
        } else {
            appendScalar(scalar);
        }
    }

    public final void append(Vector source) {
        appendRange(source, 0, source.size());
    }

    public final void appendRow(Vector source, int row) {
        if (source instanceof DictionaryVector encoded) {
            appendRange(encoded.dictionary(), encoded.ids()[row], 1);
        } else if (source instanceof ConstantVector constant) {
            appendRange(constant.value(), 0, 1);
        } else {
            appendRange(source, row, 1);
        }
    }

    public final void appendRange(Vector source, int from, int count) {
        if (source instanceof FlatVector flat) {
            reserve(count);
            writeRange(flat, from, count);
            markNulls(flat.sliceValidity(from, count), count);
            size += count;
        } else if (source instanceof DictionaryVector encoded) {
            appendRows(encoded.dictionary(), encoded.ids(), from, count);
        } else {
            appendRows(((ConstantVector) source).value(), new int[count], 0, count);
        }
    }

    /** Appends the source's rows {@code rows[from..from + count)}. */
    public final void appendRows(Vector source, int[] rows, int from, int count) {
        if (source instanceof FlatVector flat) {
            reserve(count);
            writeRows(flat, rows, from, count);
            if (flat.mayHaveNulls()) {
                markNulls(
                        flat.gatherValidity(from == 0 ? rows : Arrays.copyOfRange(rows, from, from + count), count),
                        count);
            }
            size += count;
        } else {
            append(source.gather(from == 0 ? rows : Arrays.copyOfRange(rows, from, from + count), count));
        }
    }

    /** Makes room for this many more rows. */
    public final void reserve(int rows) {
        if (rows > capacity - size) {
            grow(rows);
        }
    }

    /** A new length for an array that is too short for {@code needed} elements. */
    static int grownLength(int length, long needed) {
        if (needed > MAX_ARRAY_LENGTH) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED, "The values of one column in one batch exceed the limit of 2 GB");
        }
        return (int) Math.min(MAX_ARRAY_LENGTH, Math.max(needed, Math.max(16, 2L * length)));
    }

    final long @Nullable [] validity() {
        return validity;
    }

    abstract void resize(int newCapacity);

    abstract void appendScalar(Object scalar);

    /** Fills the slot at {@code size} of a NULL row, where the layout needs that. */
    void writeNull() {}

    /** Copies values, but not validity, to the reserved slots from {@code size} on. */
    abstract void writeRange(FlatVector source, int from, int count);

    /** As {@link #writeRange}, for the rows {@code rows[from..from + count)}. */
    abstract void writeRows(FlatVector source, int[] rows, int from, int count);

    private void grow(int rows) {
        capacity = grownLength(capacity, (long) size + rows);
        resize(capacity);
        if (validity != null) {
            long[] grown = Bits.all(capacity);
            System.arraycopy(validity, 0, grown, 0, validity.length);
            validity = grown;
        }
    }

    /** Takes over the validity of so many rows that are being appended. */
    private void markNulls(long @Nullable [] appended, int count) {
        for (int word = 0; appended != null && word < Bits.words(count); word++) {
            for (long nulls = ~appended[word]; nulls != 0; nulls &= nulls - 1) {
                int row = word * Long.SIZE + Long.numberOfTrailingZeros(nulls);
                if (row >= count) {
                    return;
                }
                markNull(size + row);
            }
        }
    }

    private void markNull(int row) {
        if (validity == null) {
            validity = Bits.all(capacity);
        }
        Bits.clear(validity, row);
    }
}
