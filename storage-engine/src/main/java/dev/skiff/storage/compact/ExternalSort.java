package dev.skiff.storage.compact;

import dev.skiff.storage.sort.BatchMerger;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.write.RowSpool;
import dev.skiff.storage.write.WriteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts more rows than the memory budget holds, through sorted runs in temporary files. */
public final class ExternalSort implements AutoCloseable {
    private static final int MOST_RUNS_AT_ONCE = 16;

    private final List<Integer> sortColumns;
    private final TaskContext context;
    private final WriteBuffer buffer;
    private final List<RowSpool> runs = new ArrayList<>();

    public ExternalSort(List<Integer> sortColumns, TaskContext context) {

        this.sortColumns = sortColumns;
        this.context = context;
        this.buffer = new WriteBuffer(context.memory(), Long.MAX_VALUE);
    }

    public void add(Batch rows) {
        buffer.add(rows);
        if (buffer.isFull()) {
            spill();
        }
    }

    public BatchReader sorted() {
        if (runs.isEmpty()) {
            return buffer.isEmpty() ? BatchReader.of(List.of()) : inOrder(buffer.rows(context));
        }
        if (!buffer.isEmpty()) {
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
        buffer.close();
        runs.forEach(RowSpool::close);
    }

    private void spill() {
        runs.add(RowSpool.of(inOrder(buffer.rows(context)), context));
        buffer.close();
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
