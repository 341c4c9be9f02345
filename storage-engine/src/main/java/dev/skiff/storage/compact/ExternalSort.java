package dev.skiff.storage.compact;

import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.RowSpool;
import dev.skiff.storage.write.WriteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts more rows than the memory budget holds, through sorted runs in temporary files. */
final class ExternalSort implements AutoCloseable {
    private static final int MOST_RUNS_AT_ONCE = 16;

    private final RowType columns;
    private final List<Integer> sortColumns;
    private final TaskContext context;
    private final WriteBuffer buffer;
    private final List<RowSpool> runs = new ArrayList<>();

    ExternalSort(RowType columns, List<Integer> sortColumns, TaskContext context) {
        this.columns = columns;
        this.sortColumns = sortColumns;
        this.context = context;
        this.buffer = new WriteBuffer(context.memory(), Long.MAX_VALUE);
    }

    void add(Batch rows) {
        buffer.add(rows);
        if (buffer.isFull()) {
            spill();
        }
    }

    BatchReader sorted() {
        if (runs.isEmpty()) {
            return buffer.isEmpty() ? BatchReader.of(List.of()) : inOrder(buffer.rows());
        }
        if (!buffer.isEmpty()) {
            spill();
        }
        while (runs.size() > MOST_RUNS_AT_ONCE) {
            runs.add(RowSpool.of(new Merge(runs.subList(0, MOST_RUNS_AT_ONCE)), context));
            for (int i = 0; i < MOST_RUNS_AT_ONCE; i++) {
                runs.remove(0).close();
            }
        }
        return new Merge(runs);
    }

    @Override
    public void close() {
        buffer.close();
        runs.forEach(RowSpool::close);
    }

    private void spill() {
        runs.add(RowSpool.of(inOrder(buffer.rows()), context));
        buffer.close();
    }

    private int[] order(Batch rows) {
        return RowSorter.sort(rows.project(sortColumns).columns(), rows.size(), context)
                .order();
    }

    private BatchReader inOrder(Batch rows) {
        int[] order = order(rows);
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

    /** One run's unread rows. */
    private final class Cursor {
        private final BatchReader reader;
        private Batch rows = new Batch(List.of(), 0);
        private List<FlatVector> keys = List.of();
        private int position;

        Cursor(BatchReader reader) {
            this.reader = reader;
        }

        boolean hasRows() {
            Batch next = position == rows.size() ? reader.next() : null;
            if (next != null) {
                rows = next;
                keys = next.project(sortColumns).columns().stream()
                        .map(Vector::flatten)
                        .toList();
                position = 0;
            }
            return position < rows.size();
        }

        int compareToLastOf(int row, Cursor other) {
            return RowSorter.compare(keys, row, other.keys, other.rows.size() - 1);
        }

        Batch takeUpToLastOf(Cursor other) {
            int from = position;
            while (position < rows.size() && compareToLastOf(position, other) <= 0) {
                position++;
            }
            return rows.slice(from, position - from);
        }
    }

    /** Rows up to the least of the batches' last rows precede all that is unread, so each step sorts and returns those. */
    private final class Merge implements BatchReader {
        private final List<Cursor> cursors;

        Merge(List<RowSpool> inputs) {
            cursors = inputs.stream().map(run -> new Cursor(run.read())).toList();
        }

        @Override
        public @Nullable Batch next() {
            List<Cursor> open = cursors.stream().filter(Cursor::hasRows).toList();
            if (open.isEmpty()) {
                return null;
            }
            Cursor least = open.stream()
                    .min((left, right) -> left.compareToLastOf(left.rows.size() - 1, right))
                    .orElseThrow();
            Batch rows = Batch.concat(
                    columns.types(),
                    open.stream().map(cursor -> cursor.takeUpToLastOf(least)).toList());
            return rows.gather(order(rows), rows.size());
        }

        @Override
        public void close() {
            cursors.forEach(cursor -> cursor.reader.close());
        }
    }
}
