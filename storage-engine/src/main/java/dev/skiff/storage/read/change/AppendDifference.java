package dev.skiff.storage.read.change;

import dev.skiff.storage.merge.Records;
import dev.skiff.storage.read.file.RecordReader;
import dev.skiff.storage.read.merge.ExternalSort;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that an append table gained, as +I, and those that it lost, as -D. Rows have no identity, so equal ones cancel: a
 * file that was rewritten or compacted shows only what really changed. A rewrite keeps the order of the rows, so most cancel
 * while both sides are read in step. The others are sorted, and cancel then.
 */
final class AppendDifference implements RecordReader {
    /** How many rows in a row one side may lack before the two fall out of step. */
    private static final int LOOK_AHEAD = 64;

    private final Side before;
    private final Side after;
    private final TaskContext context;
    private final Deque<Records> ready = new ArrayDeque<>();
    private boolean started;

    AppendDifference(BatchReader oldRows, BatchReader newRows, int columns, TaskContext context) {
        this.context = context;
        List<Integer> all = IntStream.range(0, columns).boxed().toList();
        before = new Side(oldRows, new ExternalSort(all, context));
        after = new Side(newRows, new ExternalSort(all, context));
    }

    @Override
    public @Nullable Records next() {
        if (!started) {
            started = true;
            if (before.hasRow() && after.hasRow()) {
                cancelInStep();
                before.sortUnmatched();
                after.sortUnmatched();
            }
            before.unmatched = rows -> ready.add(withKind(rows, Records.DELETE));
            after.unmatched = rows -> ready.add(withKind(rows, Records.INSERT));
        }
        while (ready.isEmpty() && (before.hasRow() || after.hasRow())) {
            if (!after.hasRow()) {
                before.keepRestOfBatch();
            } else if (!before.hasRow()) {
                after.keepRestOfBatch();
            } else {
                cancelInOrder();
            }
        }
        return ready.poll();
    }

    private void cancelInStep() {
        while (before.hasRow() && after.hasRow()) {
            int distance = 0;
            while (distance < LOOK_AHEAD && !before.hasAt(distance, after) && !after.hasAt(distance, before)) {
                distance++;
            }
            if (distance == 0) {
                before.row++;
                after.row++;
            } else if (distance == LOOK_AHEAD) {
                before.keep(1);
                after.keep(1);
            } else {
                (before.hasAt(distance, after) ? before : after).keep(distance);
            }
        }
    }

    private void cancelInOrder() {
        int order = RowSorter.compare(before.columns, before.row, after.columns, after.row);
        if (order == 0) {
            before.row++;
            after.row++;
        } else {
            (order < 0 ? before : after).keep(1);
        }
    }

    private static Records withKind(Batch rows, int kind) {
        int[] kinds = new int[rows.size()];
        Arrays.fill(kinds, kind);
        return new Records(
                rows,
                new LongVector(SimpleType.BIGINT, new long[kinds.length], null, kinds.length),
                new IntVector(SimpleType.TINYINT, kinds, null, kinds.length));
    }

    @Override
    public void close() {
        before.close();
        after.close();
    }

    /** Goes through the rows of one state, and hands on those that are kept when their batch ends. */
    private final class Side {
        private final ExternalSort sort;
        private BatchReader rows;
        private Consumer<Batch> unmatched;
        private Batch batch = new Batch(List.of(), 0);
        private List<FlatVector> columns = List.of();
        private int row;
        private int[] kept = {};
        private int keptCount;

        Side(BatchReader rows, ExternalSort sort) {
            this.rows = rows;
            this.sort = sort;
            unmatched = sort::add;
        }

        boolean hasRow() {
            while (row == batch.size()) {
                context.checkCancelled();
                if (keptCount > 0) {
                    unmatched.accept(keptCount == batch.size() ? batch : batch.gather(kept, keptCount));
                    keptCount = 0;
                }
                Batch next = rows.next();
                if (next == null) {
                    rows.close();
                    rows = BatchReader.of(List.of());
                    return false;
                }
                batch = next;
                columns = next.flatColumns();
                kept = new int[next.size()];
                row = 0;
            }
            return true;
        }

        /** Whether the row so far ahead equals the other's current one. */
        boolean hasAt(int distance, Side other) {
            return row + distance < batch.size()
                    && RowSorter.compare(columns, row + distance, other.columns, other.row) == 0;
        }

        void keep(int count) {
            for (int i = 0; i < count; i++) {
                kept[keptCount++] = row++;
            }
        }

        void keepRestOfBatch() {
            keep(batch.size() - row);
        }

        /** Starts again, with the rows that were kept or not reached. */
        void sortUnmatched() {
            while (hasRow()) {
                keepRestOfBatch();
            }
            rows = sort.sorted();
        }

        void close() {
            rows.close();
            sort.close();
        }
    }
}
