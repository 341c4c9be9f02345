package dev.skiff.sql.spill;

import dev.skiff.sql.hash.RowHashes;
import dev.skiff.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Rows divided by the hash of a key, so that each part can be worked on alone. */
public final class HashPartitions implements Resource {
    private static final int BITS = 5;
    public static final int COUNT = 1 << BITS;

    /** How often a part may be divided again. That makes a million parts: if one is still too large, it is one key. */
    public static final int MAX_DEPTH = 4;

    /** A writer gathers about this much before it divides it, so that the pieces are not tiny. */
    private static final long WRITE_BYTES = 2 << 20;

    private final BatchStore store;
    private final List<Integer> keys;
    private final int depth;
    private final List<BatchStore.Sequence> parts;

    /** Rows that came from a part of depth {@code n} need the depth {@code n + 1}, which uses other bits of the hash. */
    public HashPartitions(BatchStore store, List<Integer> keys, int depth) {
        this.store = store;
        this.keys = keys;
        this.depth = depth;
        parts = Stream.generate(store::newSequence).limit(COUNT).toList();
    }

    /** Rows with equal keys are in the same part, in the order in which their writer got them. */
    public BatchStore.Sequence part(int index) {
        return parts.get(index);
    }

    public Writer newWriter() {
        return new Writer();
    }

    @Override
    public void close() {
        store.close();
    }

    private void divide(Batch batch) {
        long[] hashes = RowHashes.of(batch.project(keys));
        int[] counts = new int[COUNT];
        for (long hash : hashes) {
            counts[partOf(hash)]++;
        }
        int[][] rows = new int[COUNT][];
        for (int part = 0; part < COUNT; part++) {
            rows[part] = new int[counts[part]];
            counts[part] = 0;
        }
        for (int row = 0; row < hashes.length; row++) {
            int part = partOf(hashes[row]);
            rows[part][counts[part]++] = row;
        }
        for (int part = 0; part < COUNT; part++) {
            if (counts[part] > 0) {
                parts.get(part).add(batch.gather(rows[part], counts[part]));
            }
        }
    }

    /** The low bits, since hash tables choose their slots by the high ones. */
    private int partOf(long hash) {
        return (int) (hash >>> (BITS * depth)) & (COUNT - 1);
    }

    /** One thread's way in. */
    public final class Writer {
        private final List<Batch> pending = new ArrayList<>();
        private long pendingBytes;

        private Writer() {}

        public void add(Batch batch) {
            pending.add(Footprint.compact(batch));
            pendingBytes += Footprint.of(batch);
            if (pendingBytes >= WRITE_BYTES) {
                flush();
            }
        }

        public void flush() {
            if (!pending.isEmpty()) {
                Batch all = pending.size() == 1 ? pending.get(0) : Footprint.concat(pending);
                pending.clear();
                pendingBytes = 0;
                divide(all);
            }
        }
    }
}
