package dev.skiff.storage.format;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/** A column reader before its failures are given the file's name. */
@FunctionalInterface
public interface RowsReader {
    /** The rows {@code firstRow + offsets[i]}, or without offsets {@code firstRow + i}, for {@code i < count}. */
    Vector read(long firstRow, int @Nullable [] offsets, int count);

    /** A column that the file lacks. */
    static RowsReader ofNulls(DataType type) {
        ConstantVector missing = ConstantVector.of(type, null, 1);
        return (firstRow, offsets, count) -> missing.withSize(count);
    }
}
