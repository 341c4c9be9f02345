package dev.skiff.storage.vector;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.Scalars;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable column of values in one of three shapes: flat, dictionary or constant. */
public sealed interface Vector permits FlatVector, DictionaryVector, ConstantVector {
    /** A vector of the given {@link Scalars}. */
    static FlatVector of(DataType type, @Nullable Object... values) {
        return ofList(type, Arrays.asList(values));
    }

    static FlatVector ofList(DataType type, List<? extends @Nullable Object> values) {
        VectorBuilder builder = VectorBuilder.of(type, values.size());
        for (Object value : values) {
            builder.appendObject(value);
        }
        return builder.build();
    }

    /** The rows of all the parts, in order. */
    static FlatVector concat(DataType type, List<? extends Vector> parts) {
        if (parts.size() == 1) {
            return parts.get(0).flatten();
        }
        int size = parts.stream().mapToInt(Vector::size).sum();
        VectorBuilder builder = type.layout() == Layout.BYTES
                ? new BytesVector.Builder(type, size, flatBytes(parts))
                : VectorBuilder.of(type, size);
        parts.forEach(builder::append);
        return builder.build();
    }

    DataType type();

    int size();

    boolean isNull(int row);

    /** False only if no row is NULL. */
    boolean mayHaveNulls();

    /** The row's value as one of the {@link Scalars}. Slow: not for a loop over a table's rows. */
    @Nullable
    Object getObject(int row);

    /** The same values with one slot for each row; free if this vector is flat already. */
    FlatVector flatten();

    /** Copies the rows {@code rows[0..count)}, in that order; they may repeat. Dictionaries and constants keep their shape. */
    Vector gather(int[] rows, int count);

    /** As {@link #gather}, but a flat vector is not copied: it becomes the dictionary, and {@code rows} the ids. */
    default Vector view(int[] rows, int count) {
        return gather(rows, count);
    }

    Vector slice(int from, int count);

    /** The same memory under another type of the same layout, such as VARCHAR(3) as STRING. */
    Vector withType(DataType type);

    /** The heap that this vector keeps alive, counting shared arrays in full. */
    long retainedBytes();

    /** Every row through {@link #getObject}. */
    default List<@Nullable Object> toList() {
        List<@Nullable Object> values = new ArrayList<>(size());
        for (int row = 0; row < size(); row++) {
            values.add(getObject(row));
        }
        return Collections.unmodifiableList(values);
    }

    /** The bytes of the flat parts, so that joining them copies each once. */
    private static int flatBytes(List<? extends Vector> parts) {
        long total = 0;
        for (Vector part : parts) {
            total += part instanceof BytesVector flat ? flat.offsets()[flat.size()] - flat.start(0) : 0;
        }
        return VectorBuilder.grownLength(0, total);
    }
}
