package dev.skiff.storage.sort;

import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.FlatVector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted runs a batch at a time, with no work for each row but a sort that fits the processor's cache. Of the runs'
 * current batches it finds the one that ends first; all rows up to that end can be returned. On a tie, earlier runs win.
 */
public final class BatchMerger implements BatchReader {
    private final List<Run> runs = new ArrayList<>();
    private final UnaryOperator<Batch> keysOf;
    private final TaskContext context;

    /** Each input is sorted by the columns that {@code keysOf} makes of its rows, as {@link RowSorter} sorts them. */
    public BatchMerger(List<BatchReader> inputs, UnaryOperator<Batch> keysOf, TaskContext context) {
        this.keysOf = keysOf;
        this.context = context;
        inputs.forEach(input -> runs.add(new Run(input)));
    }

    @Override
    public @Nullable Batch next() {
        List<Batch> parts = new ArrayList<>();
        List<Batch> partKeys = new ArrayList<>();
        take(false, (run, count) -> {
            parts.add(run.batch.slice(run.next, count));
            partKeys.add(run.keys.slice(run.next, count));
        });
        if (parts.size() <= 1) {
            return parts.isEmpty() ? null : parts.get(0);
        }
        int[] order = RowSorter.order(concat(partKeys), context);
        return concat(parts).gather(order, order.length);
    }

    /**
     * For runs that have no key twice: all the rows of the next range of keys, run after run. That is about a batch of each run,
     * and null at the end.
     */
    public @Nullable Batch nextRange() {
        List<Batch> parts = new ArrayList<>();
        // Where the runs' batches end at nearly the same key, most steps have only a few rows.
        long wanted;
        long taken = 0;
        do {
            taken += take(true, (run, count) -> parts.add(run.batch.slice(run.next, count)));
            wanted = runs.stream().mapToLong(run -> run.batch.size()).sum() / 2;
        } while (taken < wanted);
        return parts.isEmpty() ? null : concat(parts);
    }

    /** Shows the taker each run's rows up to the first end of a batch, moves past them, and returns their number. */
    private int take(boolean allTies, ObjIntConsumer<Run> taker) {
        runs.removeIf(run -> !run.refill(keysOf));
        int first = 0;
        for (int i = 1; i < runs.size(); i++) {
            if (runs.get(i).compareWithEndOf(runs.get(i).batch.size() - 1, runs.get(first)) < 0) {
                first = i;
            }
        }
        int total = 0;
        for (int i = 0; i < runs.size(); i++) {
            Run run = runs.get(i);
            int count = run.countBeforeEndOf(runs.get(first), allTies || i <= first);
            if (count > 0) {
                taker.accept(run, count);
                run.next += count;
                total += count;
            }
        }
        return total;
    }

    private static Batch concat(List<Batch> parts) {
        return Batch.concat(parts.get(0).types(), parts);
    }

    /** A run's current batch. */
    private static final class Run {
        private final BatchReader input;
        private Batch batch = new Batch(List.of(), 0);
        private Batch keys = batch;
        private List<FlatVector> keyColumns = List.of();
        private int next;

        Run(BatchReader input) {
            this.input = input;
        }

        /** False if the run has ended. */
        boolean refill(UnaryOperator<Batch> keysOf) {
            if (next == batch.size()) {
                Batch following = input.next();
                if (following == null) {
                    return false;
                }
                batch = following;
                keys = keysOf.apply(following).flatten();
                keyColumns = keys.flatColumns();
                next = 0;
            }
            return true;
        }

        int compareWithEndOf(int row, Run other) {
            return RowSorter.compare(keyColumns, row, other.keyColumns, other.batch.size() - 1);
        }

        int countBeforeEndOf(Run other, boolean withTies) {
            int low = next;
            int high = batch.size();
            while (low < high) {
                int middle = (low + high) >>> 1;
                if (compareWithEndOf(middle, other) < (withTies ? 1 : 0)) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            return low - next;
        }
    }
}
