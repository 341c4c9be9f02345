package dev.skiff.sql.operator.sort;

import dev.skiff.sql.hash.NormalizedKeys;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.spill.Footprint;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted runs a batch at a time, with no work for each row but a sort that fits the processor's cache. Of the runs'
 * current batches it finds the one that ends first; all rows up to that end can be returned. On a tie, earlier runs win.
 */
final class BatchMerger implements BatchReader {
    private final List<Run> runs = new ArrayList<>();
    private final List<SortKey> keys;
    private final TaskContext context;

    BatchMerger(List<BatchReader> inputs, List<SortKey> keys, TaskContext context) {
        this.keys = keys;
        this.context = context;
        for (BatchReader input : inputs) {
            Batch first = input.next();
            if (first != null) {
                runs.add(new Run(input, first, NormalizedKeys.encode(first, keys)));
            }
        }
    }

    @Override
    public @Nullable Batch next() {
        runs.removeIf(run -> !run.refill(keys));
        if (runs.isEmpty()) {
            return null;
        }
        int first = 0;
        for (int i = 1; i < runs.size(); i++) {
            if (runs.get(i).compareWithEndOf(runs.get(i).batch.size() - 1, runs.get(first)) < 0) {
                first = i;
            }
        }
        List<Batch> parts = new ArrayList<>();
        List<Vector> partKeys = new ArrayList<>();
        for (int i = 0; i < runs.size(); i++) {
            Run run = runs.get(i);
            int count = run.countBeforeEndOf(runs.get(first), i <= first);
            if (count > 0) {
                parts.add(run.batch.slice(run.next, count));
                partKeys.add(run.encoded.slice(run.next, count));
                run.next += count;
            }
        }
        if (parts.size() == 1) {
            return parts.get(0);
        }
        int[] order = RadixSort.order((BytesVector) Vector.concat(BinaryType.BYTES, partKeys), context);
        return Footprint.concat(parts).gather(order, order.length);
    }

    /** A run's current batch. */
    private static final class Run {
        private final BatchReader input;
        private Batch batch;
        private BytesVector encoded;
        private int next;

        Run(BatchReader input, Batch batch, BytesVector encoded) {
            this.input = input;
            this.batch = batch;
            this.encoded = encoded;
        }

        /** False if the run has ended. */
        boolean refill(List<SortKey> keys) {
            if (next == batch.size()) {
                Batch following = input.next();
                if (following == null) {
                    return false;
                }
                batch = following;
                encoded = NormalizedKeys.encode(following, keys);
                next = 0;
            }
            return true;
        }

        int compareWithEndOf(int row, Run other) {
            return encoded.compare(row, other.encoded, other.batch.size() - 1);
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
