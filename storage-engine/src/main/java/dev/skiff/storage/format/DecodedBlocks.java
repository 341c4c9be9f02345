package dev.skiff.storage.format;

import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.RowVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Decodes a block for all the wanted columns at once, and keeps it for the columns that have yet to get there. A column
 * that falls too far behind decodes its blocks again.
 */
public final class DecodedBlocks {
    private final IntFunction<RowVector> decoder;
    private final long maxBytes;
    private final MemoryPool.Reservation memory;
    private final int[] lastBlockOfReader;
    private final Map<Integer, RowVector> kept = new LinkedHashMap<>();
    private long keptBytes;

    public DecodedBlocks(
            IntFunction<RowVector> decoder, int readers, MemoryPool.Reservation memory, TaskContext context) {
        this.decoder = decoder;
        // Each thread may be merging several files.
        maxBytes = Math.min(32 << 20, context.memory().limit() / (16L * context.threads()));
        this.memory = memory;
        lastBlockOfReader = new int[readers];
        Arrays.fill(lastBlockOfReader, -1);
    }

    /** A reader for each of the columns, all of which are among those that a block is decoded to. */
    public List<ColumnReader> readers(List<Field> columns, RowType decoded, BlockRows index, Location file) {
        List<ColumnReader> readers = new ArrayList<>();
        for (Field column : columns) {
            int reader = readers.size();
            int position = decoded.fields().indexOf(column);
            PiecewiseReader pieces = new PiecewiseReader(column.type(), row -> {
                int block = index.blockWith(row);
                return new PiecewiseReader.Piece(
                        index.firstRow(block), get(block, reader).field(position));
            });
            readers.add(new CheckedColumnReader(file, index.rowCount(), column.type(), pieces));
        }
        return readers;
    }

    private RowVector get(int block, int reader) {
        lastBlockOfReader[reader] = block;
        RowVector rows = kept.get(block);
        if (rows == null) {
            evict();
            rows = decoder.apply(block);
            kept.put(block, rows);
            keptBytes += rows.retainedBytes();
            memory.resize(keptBytes);
        }
        return rows;
    }

    private void evict() {
        int passedByAll = Arrays.stream(lastBlockOfReader).min().orElseThrow();
        for (Iterator<Map.Entry<Integer, RowVector>> oldest = kept.entrySet().iterator();
                oldest.hasNext();
                oldest.remove()) {
            Map.Entry<Integer, RowVector> entry = oldest.next();
            if (entry.getKey() > passedByAll && keptBytes <= maxBytes && hasRoomForAnother()) {
                return;
            }
            keptBytes -= entry.getValue().retainedBytes();
        }
    }

    private boolean hasRoomForAnother() {
        return memory.tryResize(keptBytes + keptBytes / kept.size());
    }
}
