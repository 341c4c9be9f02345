package dev.skiff.storage.format.text;

import dev.skiff.storage.format.BlockRows;
import dev.skiff.storage.task.TaskContext;
import java.io.IOException;
import java.util.stream.LongStream;

/**
 * A file's records, counted and divided into blocks.
 *
 * @param offsets where each block starts, in bytes that are not compressed
 */
record LineIndex(BlockRows blocks, long[] offsets) {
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
                new BlockRows(firstRows.add(rows).build().toArray()),
                offsets.build().toArray());
    }

    long heapBytes() {
        return 2L * Long.BYTES * (offsets.length + 1);
    }
}
