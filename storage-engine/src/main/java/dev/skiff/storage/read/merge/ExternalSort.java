package dev.skiff.storage.read.merge;

import dev.skiff.storage.fs.RowSpool;
import dev.skiff.storage.sort.BatchMerger;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts more rows than the memory budget holds, through sorted runs in temporary files. */
public final class ExternalSort implements AutoCloseable {

    /** Fewer bytes are kept even when others hold the whole budget; otherwise each batch would be a run. */
    private static final long LEAST_BYTES = 1 << 20;

    /** No column may come near the 2 GB that a vector can hold. */
    private static final long MOST_BYTES = 1 << 30;

    private static final int MOST_RUNS_AT_ONCE = 16;

    private final List<Integer> sortColumns;
    private final TaskContext context;
    private final MemoryPool.Reservation memory;
    private final List<Batch> batches = new ArrayList<>();
    private final List<RowSpool> runs = new ArrayList<>();

    private long bytes;
    private long rowCount;

    public ExternalSort(List<Integer> sortColumns, TaskContext context) {

        this.sortColumns = sortColumns;
        this.context = context;
        this.memory = context.memory().newReservation();
    }

    public void add(Batch rows) {
        if (rows.size() == 0) {
            return;
        }
        Batch flat = rows.flatten();
        batches.add(flat);
        bytes += flat.retainedBytes();
        rowCount += flat.size();
        // Joining the batches holds the rows twice for a moment.
        long need = 2 * bytes + RowSorter.BYTES_PER_ROW * rowCount;
        boolean fits = bytes < MOST_BYTES && need <= context.memory().limit() / 3 * 2 && memory.tryResize(need);
        if (!fits && need >= LEAST_BYTES) {
            spill();
        }
    }

    /** The rows, after the last has been added. Those with equal sort columns come in any order. */
    public BatchReader sorted() {
        if (runs.isEmpty()) {
            return batches.isEmpty() ? BatchReader.of(List.of()) : inOrder(takeRows());
        }
        if (!batches.isEmpty()) {
            spill();
        }
        while (runs.size() > MOST_RUNS_AT_ONCE) {
            runs.add(RowSpool.of(merge(runs.subList(0, MOST_RUNS_AT_ONCE)), context));
            for (int i = 0; i < MOST_RUNS_AT_ONCE; i++) {
                runs.remove(0).close();
            }
        }
        return merge(runs);
    }

    @Override
    public void close() {
        batches.clear();
        memory.close();
        runs.forEach(RowSpool::close);
        runs.clear();
    }

    private void spill() {
        runs.add(RowSpool.of(inOrder(takeRows()), context));
        memory.close();
    }

    private Batch takeRows() {
        Batch all = Batch.concat(batches.get(0).types(), batches);
        batches.clear();
        bytes = 0;
        rowCount = 0;
        return all;
    }

    private BatchReader inOrder(Batch rows) {
        int[] order = RowSorter.order(rows.project(sortColumns), context);
        return new BatchReader() {
            private int position;

            @Override
            public @Nullable Batch next() {
                int from = position;
                position = Math.min(order.length, from + context.batchSize());
                return position == from
                        ? null
                        : rows.gather(Arrays.copyOfRange(order, from, position), position - from);
            }
        };
    }

    private BatchReader merge(List<RowSpool> inputs) {
        return new BatchMerger(
                inputs.stream().map(RowSpool::read).toList(), rows -> rows.project(sortColumns), context);
    }
}
