package dev.skiff.sql.transfer.export;

import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.FlatVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts rows that are sorted by their partition columns into one run for each partition. */
final class PartitionRuns {
    private final BatchReader sorted;
    private final List<Integer> partition;
    private Batch rows = new Batch(List.of(), 0);
    private List<FlatVector> keys = List.of();
    private int position;

    PartitionRuns(BatchReader sorted, List<Integer> partition) {
        this.sorted = sorted;
        this.partition = partition;
    }

    boolean hasNext() {
        while (position == rows.size()) {
            Batch next = sorted.next();
            if (next == null) {
                return false;
            }
            rows = next;
            keys = next.project(partition).flatColumns();
            position = 0;
        }
        return true;
    }

    /** The partition columns' values in the run that comes next. */
    List<@Nullable Object> values() {
        return rows.project(partition).row(position);
    }

    /** The next run, which must be read to its end. */
    BatchReader next(List<Integer> columns) {
        List<FlatVector> runKeys = keys;
        int first = position;
        return () -> {
            if (!hasNext()) {
                return null;
            }
            int from = position;
            while (position < rows.size() && RowSorter.compare(keys, position, runKeys, first) == 0) {
                position++;
            }
            return position == from ? null : rows.project(columns).slice(from, position - from);
        };
    }
}
