package dev.skiff.storage.format;

import dev.skiff.storage.vector.Vector;

/**
 * Reads one column, forwards only: each call starts at or after the end of the one before. Rows that are passed over are
 * not decoded, and pages without a wanted row are not even decompressed. A call may span pages and row groups.
 */
public interface ColumnReader {
    /** The rows {@code [firstRow, firstRow + count)}. */
    Vector read(long firstRow, int count);

    /** The rows {@code firstRow + offsets[i]} for {@code i < count}, where the offsets ascend strictly. */
    Vector read(long firstRow, int[] offsets, int count);
}
