package dev.skiff.storage.format;

import java.util.Arrays;

/**
 * Which rows each block of a file has. No block is empty.
 *
 * @param firstRows has the number of rows at its end
 */
public record BlockRows(long[] firstRows) {
    public long rowCount() {
        return firstRows[firstRows.length - 1];
    }

    public long firstRow(int block) {
        return firstRows[block];
    }

    public int rowsIn(int block) {
        return (int) (firstRows[block + 1] - firstRows[block]);
    }

    int blockWith(long row) {
        int found = Arrays.binarySearch(firstRows, row);
        return found >= 0 ? found : -found - 2;
    }
}
