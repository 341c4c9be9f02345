package dev.skiff.sql.operator.sort;

import dev.skiff.sql.hash.NormalizedKeys;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.Morsel;
import dev.skiff.sql.spill.BatchStore;
import dev.skiff.sql.spill.Concatenation;
import dev.skiff.sql.spill.Footprint;
import dev.skiff.sql.spill.Memory;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.sort.BatchMerger;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Sorts a stream of any size by at least one key. Rows with equal keys keep their order. */
public final class Sorter {
    private static final int MIN_MERGED_RUNS = 4;
    private static final int MAX_MERGED_RUNS = 256;

    /** The batches of a run are about this small, since a merge holds one of every run. */
    private static final long RUN_BATCH_BYTES = 256 << 10;

    /** A top-N of so few rows moves its cut-off after every batch, which spares a scan the other columns of more pages. */
    private static final int FEW_ROWS = 64;

    private final List<SortKey> keys;
    private final long limit;
    private final Workspace workspace;
    private final TaskContext context;
    private final Memory memory;
    private final Cutoff cutoff;
    private final List<Batch> pending = new ArrayList<>();
    private long pendingRows;
    private long pendingBytes;
    private BatchStore store;
    private List<BatchStore.Sequence> runs = new ArrayList<>();

    /** Only the first {@code limit} rows of the result are certain to be there; others may follow them. */
    public Sorter(List<SortKey> keys, long limit, Workspace workspace) {
        this.keys = keys;
        this.limit = limit;
        this.workspace = workspace;
        context = workspace.context();
        memory = workspace.newMemory();
        cutoff = new Cutoff(keys);
        store = BatchStore.onDisk(workspace);
    }

    public Cutoff cutoff() {
        return cutoff;
    }

    /** Reads the whole input. */
    public Flow sort(BatchReader input) {
        for (Batch batch = input.next(); batch != null; batch = input.next()) {
            add(
                    limit == Long.MAX_VALUE || !context.allows(FastPath.DYNAMIC_FILTERS)
                            ? batch
                            : cutoff.rowsBefore(batch));
        }
        if (runs.isEmpty()) {
            if (pending.isEmpty()) {
                return Flow.empty().thenClose(memory);
            }
            Sorted sorted = sortPending();
            memory.hold(sorted.rows().retainedBytes() + 4L * sorted.order().length);
            return Flow.of(Morsel.ofRanges(sorted.size(), sorted, context)).thenClose(memory);
        }
        spill();
        long fanIn = Math.max(
                MIN_MERGED_RUNS, Math.min(MAX_MERGED_RUNS, context.memory().limit() / 8 / RUN_BATCH_BYTES));
        memory.hold(2 * RUN_BATCH_BYTES * Math.min(fanIn, runs.size()));
        while (runs.size() > fanIn) {
            mergeRuns((int) fanIn);
        }
        return Flow.serial(() -> merge(runs)).thenClose(store).thenClose(memory);
    }

    private void add(Batch batch) {
        if (batch.size() == 0) {
            return;
        }
        retain(batch);
        if ((limit <= FEW_ROWS ? pendingRows : pendingRows / 2) >= limit && !dropBySample()) {
            Sorted sorted = sortPending();
            retain(sorted.range(0, sorted.size()));
        }
        if (!memory.tryHold(pendingBytes)) {
            spill();
        }
    }

    /** Drops many of the rows past a large limit without sorting them. False if a sample did not find a place to cut. */
    private boolean dropBySample() {
        int samples = context.batchSize() / 4 + 1;
        if (limit <= Math.max(FEW_ROWS, 4L * samples) || !context.allows(FastPath.SELECTION)) {
            return false;
        }
        Batch sample = sample(pendingRows / samples);
        // The margin makes it very likely that enough rows are left.
        int place = (int) (sample.size() * ((double) limit / (double) pendingRows + 1.0 / 16));
        int row = NormalizedKeys.order(sample, keys, context)[place];
        Cutoff guess = new Cutoff(keys);
        guess.moveTo(sample, row);
        List<Batch> kept = pending.stream()
                .map(guess::rowsUpTo)
                .filter(rows -> rows.size() > 0)
                .toList();
        long count = kept.stream().mapToLong(Batch::size).sum();
        if (count < limit || count > limit + limit / 2) {
            return false;
        }
        clearPending();
        kept.forEach(this::retain);
        cutoff.moveTo(sample, row);
        return true;
    }

    private Batch sample(long step) {
        List<Batch> parts = new ArrayList<>();
        long next = 0;
        for (Batch batch : pending) {
            int[] rows = new int[(int) (batch.size() / step) + 1];
            int count = 0;
            for (; next < batch.size(); next += step) {
                rows[count++] = (int) next;
            }
            next -= batch.size();
            if (count > 0) {
                parts.add(batch.gather(rows, count));
            }
        }
        return Footprint.concat(parts);
    }

    private void clearPending() {
        pending.clear();
        pendingRows = 0;
        pendingBytes = 0;
    }

    private void retain(Batch batch) {
        Batch compact = Footprint.compact(batch);
        pending.add(compact);
        pendingRows += batch.size();
        // The rows are there twice while they are put together, and their keys once more while they are sorted.
        pendingBytes += 2 * Footprint.of(compact)
                + Footprint.of(
                        compact.project(keys.stream().map(SortKey::column).toList()))
                + (long) RowSorter.BYTES_PER_ROW * batch.size();
    }

    private Sorted sortPending() {
        Batch rows = Concatenation.of(pending);
        clearPending();
        int[] order = NormalizedKeys.order(rows, keys, context);
        int size = (int) Math.min(limit, order.length);
        if (size == limit && size > 0) {
            cutoff.moveTo(rows, order[size - 1]);
        }
        return new Sorted(rows, order, size);
    }

    private void spill() {
        if (pending.isEmpty()) {
            return;
        }
        Sorted sorted = sortPending();
        int step = rowsPerRunBatch(sorted.rows());
        BatchStore.Sequence run = store.newSequence();
        for (int from = 0; from < sorted.size(); from += step) {
            run.add(sorted.range(from, Math.min(step, sorted.size() - from)));
        }
        runs.add(run);
        memory.hold(0);
    }

    private int rowsPerRunBatch(Batch sample) {
        long rows = RUN_BATCH_BYTES * sample.size() / Footprint.of(sample);
        return (int) Math.max(1, Math.min(context.batchSize(), rows));
    }

    /** Merges neighbouring runs into longer ones, in a new file. */
    private void mergeRuns(int fanIn) {
        BatchStore target = BatchStore.onDisk(workspace);
        List<BatchStore.Sequence> longer = new ArrayList<>();
        for (int from = 0; from < runs.size(); from += fanIn) {
            BatchStore.Sequence run = target.newSequence();
            BatchReader merged = merge(runs.subList(from, Math.min(runs.size(), from + fanIn)));
            for (Batch batch = merged.next(); batch != null && run.rows() < limit; batch = merged.next()) {
                int step = rowsPerRunBatch(batch);
                for (int row = 0; row < batch.size(); row += step) {
                    run.add(batch.slice(row, Math.min(step, batch.size() - row)));
                }
            }
            longer.add(run);
        }
        store.close();
        store = target;
        runs = longer;
    }

    private BatchReader merge(List<BatchStore.Sequence> inputs) {
        return new BatchMerger(
                inputs.stream().map(BatchStore.Sequence::read).toList(),
                rows -> Batch.of(NormalizedKeys.encode(rows, keys)),
                context);
    }

    /** The first {@code size} rows in an order. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Sorted(Batch rows, int[] order, int size) implements Morsel.Rows {
        @Override
        public Batch range(int from, int count) {
            return rows.gather(Arrays.copyOfRange(order, from, from + count), count);
        }
    }
}
