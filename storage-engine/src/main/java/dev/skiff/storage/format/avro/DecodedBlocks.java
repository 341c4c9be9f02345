package dev.skiff.storage.format.avro;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.RowVector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Decodes a block for all the wanted columns at once, and keeps it for the columns that have yet to get there. A column
 * that falls too far behind decodes its blocks again.
 */
final class DecodedBlocks {
    private final BufferedInput source;
    private final BlockIndex index;
    private final RowType type;
    private final AvroValueDecoder decoder;
    private final long maxBytes;
    private final MemoryPool.Reservation memory;
    private final int[] lastBlockOfReader;
    private final Map<Integer, RowVector> kept = new LinkedHashMap<>();
    private long keptBytes;

    DecodedBlocks(
            BufferedInput source,
            BlockIndex index,
            RowType type,
            AvroValueDecoder decoder,
            int readers,
            long maxBytes,
            MemoryPool.Reservation memory) {
        this.source = source;
        this.index = index;
        this.type = type;
        this.decoder = decoder;
        this.maxBytes = maxBytes;
        this.memory = memory;
        lastBlockOfReader = new int[readers];
        Arrays.fill(lastBlockOfReader, -1);
    }

    RowVector get(int block, int reader) {
        lastBlockOfReader[reader] = block;
        RowVector rows = kept.get(block);
        if (rows == null) {
            evict();
            rows = decode(block);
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

    private RowVector decode(int block) {
        try {
            ByteBuffer bytes = index.read(source, block);
            BlockInput input = new BlockInput(bytes);
            int count = index.rows(block);
            input.checkCanHold(count);
            RowVector.Builder rows = new RowVector.Builder(type, count);
            for (int row = 0; row < count; row++) {
                decoder.read(input, rows);
            }
            Corruption.check(input.values().isEnd(), "a block has more than the rows that it counts");
            return rows.build();
        } catch (IOException e) {
            throw new UncheckedIOException("a block cannot be decoded", e);
        }
    }
}
