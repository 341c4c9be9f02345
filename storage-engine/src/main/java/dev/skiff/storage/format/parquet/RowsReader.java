package dev.skiff.storage.format.parquet;

import dev.skiff.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/** A column reader before its failures are given the file's name. */
@FunctionalInterface
interface RowsReader {
    /** The rows {@code firstRow + offsets[i]}, or without offsets {@code firstRow + i}, for {@code i < count}. */
    Vector read(long firstRow, int @Nullable [] offsets, int count);
}
