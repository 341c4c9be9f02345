package dev.skiff.sql.spill;

import dev.skiff.sql.hash.ArraySizes;
import dev.skiff.sql.hash.RowHashes;
import dev.skiff.storage.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Rows divided by the hash of a key, so that each part can be worked on alone. */
public final class HashPartitions implements Resource {
    private static final int BITS = 5;
    public static final int COUNT = 1 << BITS;

    private static final int FINE_BITS = 7;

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
        this(store, keys, depth, COUNT);
    }

    private HashPartitions(BatchStore store, List<Integer> keys, int depth, int count) {
        this.store = store;
        this.keys = keys;
        this.depth = depth;
        parts = Stream.generate(store::newSequence).limit(count).toList();
    }

    /** More parts than {@link #COUNT}, of depth 0, for work that is to fit the processor's cache. */
    public static HashPartitions fine(BatchStore store, List<Integer> keys) {
        return new HashPartitions(store, keys, 0, 1 << FINE_BITS);
    }

    public int count() {
        return parts.size();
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

    /** One thread's way in. */
    public final class Writer {
        private final List<Batch> pending = new ArrayList<>();
        private final int[] sizes = new int[count()];
        private byte[] partsOfRows = {};
        private int pendingRows;
        private long pendingBytes;

        private Writer() {}

        public void add(Batch batch) {
            Batch compact = Footprint.compact(batch);
            pending.add(compact);
            assignParts(RowHashes.of(compact.project(keys)));
            pendingBytes += Footprint.of(compact);
            if (pendingBytes >= WRITE_BYTES) {
                flush();
            }
        }

        /** By the low bits, since hash tables choose their slots by the high ones. */
        private void assignParts(long[] hashes) {
            if (hashes.length > partsOfRows.length - pendingRows) {
                partsOfRows = Arrays.copyOf(
                        partsOfRows, ArraySizes.grown(partsOfRows.length, (long) pendingRows + hashes.length));
            }
            int shift = FINE_BITS * depth;
            int mask = sizes.length - 1;
            for (int row = 0; row < hashes.length; row++) {
                int part = (int) (hashes[row] >>> shift) & mask;
                partsOfRows[pendingRows + row] = (byte) part;
                sizes[part]++;
            }
            pendingRows += hashes.length;
        }

        public void flush() {
            if (pending.isEmpty()) {
                return;
            }
            List<Batch> divided = new RowScatter(pending, partsOfRows, sizes).divide();
            pending.clear();
            Arrays.fill(sizes, 0);
            pendingRows = 0;
            pendingBytes = 0;
            for (int part = 0; part < sizes.length; part++) {
                parts.get(part).add(divided.get(part));
            }
        }
    }
}
