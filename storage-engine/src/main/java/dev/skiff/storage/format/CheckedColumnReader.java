package dev.skiff.storage.format;

import dev.skiff.storage.fs.Location;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Keeps a caller's mistakes apart from a file's: it checks the rows that are asked for, and blames the rest on the file. */
public final class CheckedColumnReader implements ColumnReader {
    private final Location file;
    private final long rowCount;
    private final DataType type;
    private final RowsReader rows;
    private long nextRow;

    public CheckedColumnReader(Location file, long rowCount, DataType type, RowsReader rows) {
        this.file = file;
        this.rowCount = rowCount;
        this.type = type;
        this.rows = rows;
    }

    @Override
    public Vector read(long firstRow, int count) {
        return count == 0 ? Vector.of(type) : read(firstRow, null, count, firstRow, firstRow + count);
    }

    @Override
    public Vector read(long firstRow, int[] offsets, int count) {
        return count == 0
                ? Vector.of(type)
                : read(firstRow, offsets, count, firstRow + offsets[0], firstRow + offsets[count - 1] + 1);
    }

    private Vector read(long firstRow, int @Nullable [] offsets, int count, long start, long end) {
        if (start < nextRow) {
            throw new IllegalArgumentException(
                    "Row " + start + " of " + file + " is asked for after row " + (nextRow - 1));
        }
        nextRow = end;
        try {
            if (end > rowCount) {
                throw new Corruption("it has " + rowCount + " rows, where at least " + end + " are expected");
            }
            return rows.read(firstRow, offsets, count);
        } catch (RuntimeException e) {
            throw Corruption.report(file, e);
        }
    }
}
