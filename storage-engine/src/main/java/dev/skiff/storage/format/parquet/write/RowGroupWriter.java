package dev.skiff.storage.format.parquet.write;

import dev.skiff.storage.format.parquet.meta.FileSchema;
import dev.skiff.storage.format.parquet.meta.SchemaNode;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatSize;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.ObjIntConsumer;

/** Encodes the columns of one row group after another, in memory and in parallel. */
final class RowGroupWriter implements AutoCloseable {
    /** Less work than this is done sooner than another thread starts. */
    private static final long MIN_PARALLEL_BYTES = 256 * 1024;

    private final FileSchema schema;
    private final WriteSettings settings;
    private final TaskContext context;
    private final Queue<PagePacker> idlePackers = new ConcurrentLinkedQueue<>();
    private final List<ChunkWriter> leaves = new ArrayList<>();

    /** For each leaf that repeats another, that one. They share its writer. */
    private final Map<Integer, Integer> originals = new HashMap<>();

    RowGroupWriter(FileSchema schema, WriteSettings settings, TaskContext context) {
        this.schema = schema;
        this.settings = settings;
        this.context = context;
        startChunks();
    }

    /** The copy gets the original's pages, if the two are stored alike. */
    void noteCopy(int copy, int original) {
        if (schema.root().fields().get(copy) instanceof SchemaNode.Leaf one
                && schema.root().fields().get(original) instanceof SchemaNode.Leaf other
                && one.type().equals(other.type())
                && one.levels().equals(other.levels())) {
            originals.put(one.index(), other.index());
            startChunks();
        }
    }

    long encodedBytes() {
        long bytes = 0;
        for (ChunkWriter leaf : leaves) {
            bytes += leaf.encodedBytes();
        }
        return bytes;
    }

    long openBytes() {
        long bytes = 0;
        for (ChunkWriter leaf : leaves) {
            bytes += leaf.openBytes();
        }
        return bytes;
    }

    long retainedBytes() {
        long bytes = 0;
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
            bytes += originals.containsKey(leaf) ? 0 : leaves.get(leaf).retainedBytes();
        }
        for (PagePacker packer : idlePackers) {
            bytes += packer.retainedBytes();
        }
        return bytes;
    }

    void encode(List<Batch> batches) {
        List<SchemaNode> columns = schema.root().fields();
        long[] sizes = new long[columns.size()];
        for (Batch batch : batches) {
            for (int column = 0; column < sizes.length; column++) {
                sizes[column] += FlatSize.estimate(batch.column(column));
            }
        }
        runLargestFirst(sizes, (packer, column) -> {
            if (originals.containsKey(columns.get(column).firstLeaf().index())) {
                return;
            }
            for (Batch batch : batches) {
                encode(columns.get(column), batch.column(column), packer);
            }
        });
    }

    /** Ends the row group, and starts the next. */
    List<EncodedChunk> finish() {
        long[] sizes = new long[leaves.size()];
        Arrays.setAll(sizes, leaf -> leaves.get(leaf).openBytes());
        EncodedChunk[] chunks = new EncodedChunk[sizes.length];
        runLargestFirst(sizes, (packer, leaf) -> {
            if (!originals.containsKey(leaf)) {
                chunks[leaf] = leaves.get(leaf).finish(packer);
            }
        });
        originals.forEach((copy, original) ->
                chunks[copy] = chunks[original].copyFor(schema.leaves().get(copy)));
        startChunks();
        return List.of(chunks);
    }

    @Override
    public void close() {
        idlePackers.clear();
        leaves.clear();
    }

    private void startChunks() {
        leaves.clear();
        for (SchemaNode.Leaf leaf : schema.leaves()) {
            leaves.add(new ChunkWriter(leaf, settings));
        }
        originals.forEach((copy, original) -> leaves.set(copy, leaves.get(original)));
    }

    /** A page can only end between two pieces, so they are cut to a fraction of its size. */
    private void encode(SchemaNode column, Vector vector, PagePacker packer) {
        ChunkWriter first = leaves.get(column.firstLeaf().index());
        long pieceRows = Math.max(1, (long) vector.size() * settings.pageBytes() / 4 / (FlatSize.estimate(vector) + 1));
        for (int from = 0; from < vector.size(); ) {
            int rows = (int) Math.min(pieceRows, Math.min(first.freeRows(), vector.size() - from));
            new Shredder(leaves, rows, packer).write(column, rows == vector.size() ? vector : vector.slice(from, rows));
            from += rows;
        }
    }

    private void runLargestFirst(long[] sizes, ObjIntConsumer<PagePacker> job) {
        Integer[] order = new Integer[sizes.length];
        Arrays.setAll(order, index -> index);
        Arrays.sort(order, Comparator.comparingLong(index -> -sizes[index]));
        int threads = Arrays.stream(sizes).sum() < MIN_PARALLEL_BYTES ? 1 : context.threads();
        context.workers().forEach(order.length, threads, next -> {
            context.checkCancelled();
            PagePacker idle = idlePackers.poll();
            PagePacker packer = idle == null ? new PagePacker(settings) : idle;
            try {
                job.accept(packer, order[next]);
            } finally {
                idlePackers.add(packer);
            }
        });
    }
}
