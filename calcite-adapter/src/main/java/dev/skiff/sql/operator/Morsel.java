package dev.skiff.sql.operator;

import dev.skiff.sql.spill.BatchStore;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A share of a result that can be computed by itself, on any thread. It is opened at most once.
 *
 * @param estimatedRows about how many rows computing it goes through
 */
public record Morsel(long estimatedRows, Supplier<BatchReader> opener) {
    private static final int BATCHES_PER_MORSEL = 16;

    /** Less work than this many batches is done before another thread would have started. */
    private static final int BATCHES_WORTH_A_THREAD = 4;

    /** About what the readers of a morsel take, which nobody can spill. */
    private static final long BYTES_PER_THREAD = 4 << 20;

    /** Makes the batch for a range of rows that are in memory. Several threads may call it at once. */
    public interface Rows {
        Batch range(int from, int count);
    }

    public static List<Morsel> ofRanges(int size, Rows rows, TaskContext context) {
        List<Morsel> morsels = new ArrayList<>();
        long step = (long) BATCHES_PER_MORSEL * context.batchSize();
        for (long start = 0; start < size; start += step) {
            int from = (int) start;
            int to = (int) Math.min(size, start + step);
            morsels.add(new Morsel((long) to - from, () -> readRange(from, to, rows, context)));
        }
        return morsels;
    }

    public static List<Morsel> ofStored(BatchStore.Sequence stored) {
        List<Morsel> morsels = new ArrayList<>();
        int batches = stored.batchCount();
        for (int start = 0; start < batches; start += BATCHES_PER_MORSEL) {
            int from = start;
            int to = Math.min(batches, start + BATCHES_PER_MORSEL);
            morsels.add(new Morsel(stored.rows() * (to - from) / batches, () -> stored.read(from, to)));
        }
        return morsels;
    }

    public static BatchReader readRange(int from, int to, Rows rows, TaskContext context) {
        return new BatchReader() {
            private int next = from;

            @Override
            public @Nullable Batch next() {
                context.checkCancelled();
                int count = Math.min(context.batchSize(), to - next);
                next += count;
                return count == 0 ? null : rows.range(next - count, count);
            }
        };
    }

    /** The number of threads that these morsels are worth, and that the statement has memory for. */
    public static int parallelism(List<Morsel> morsels, TaskContext context) {
        double rows = 0;
        for (Morsel morsel : morsels) {
            rows += (double) morsel.estimatedRows();
        }
        long affordable =
                context.turn() == null ? Long.MAX_VALUE : context.memory().limit() / BYTES_PER_THREAD;
        return rows < (double) BATCHES_WORTH_A_THREAD * context.batchSize()
                ? 1
                : (int) Math.max(1, Math.min(affordable, Math.min(context.threads(), morsels.size())));
    }

    public BatchReader open() {
        return opener.get();
    }
}
