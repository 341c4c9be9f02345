package dev.skiff.storage.format.text;

import dev.skiff.storage.format.DecodedBlocks;
import dev.skiff.storage.task.TaskContext;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * A file's records, counted and divided into blocks.
 *
 * @param firstRows has the number of rows at its end
 * @param offsets where each block starts, in bytes that are not compressed
 */
record LineIndex(long[] firstRows, long[] offsets) implements DecodedBlocks.Index {
    private static final int BLOCK_ROWS = 4096;
    private static final int BLOCK_BYTES = 256 * 1024;

    static LineIndex scan(Lines lines, boolean hasHeader, TaskContext context) throws IOException {
        if (hasHeader) {
            lines.advance();
        }
        LongStream.Builder firstRows = LongStream.builder();
        LongStream.Builder offsets = LongStream.builder();
        long rows = 0;
        for (long start = lines.offset(); lines.advance(); start = lines.offset()) {
            context.checkCancelled();
            firstRows.add(rows);
            offsets.add(start);
            int count = 1;
            while (count < BLOCK_ROWS && lines.offset() - start < BLOCK_BYTES && lines.advance()) {
                count++;
            }
            rows += count;
        }
        return new LineIndex(
                firstRows.add(rows).build().toArray(), offsets.build().toArray());
    }

    @Override
    public long firstRow(int block) {
        return firstRows[block];
    }

    @Override
    public long rowCount() {
        return firstRows[offsets.length];
    }

    @Override
    public int blockWith(long row) {
        int found = Arrays.binarySearch(firstRows, row);
        return found >= 0 ? found : -found - 2;
    }

    long heapBytes() {
        return 2L * Long.BYTES * firstRows.length;
    }
}
