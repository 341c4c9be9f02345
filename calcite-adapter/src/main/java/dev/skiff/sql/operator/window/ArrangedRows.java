package dev.skiff.sql.operator.window;

import dev.skiff.sql.hash.NormalizedKeys;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.sort.SortedRows;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows in memory, read partition by partition. The partitions are only numbered, and not sorted by their keys. */
final class ArrangedRows implements MarkedRows.Reader {
    /** With fewer batches than this, the other threads have parts of their own to work on. */
    private static final int PARALLEL_BATCHES = 128;

    private final Batch rows;
    private final int[] partitions;
    private final SortedRows sorted;
    private final TaskContext context;
    private int next;

    private ArrangedRows(Batch rows, int[] partitions, List<SortKey> orderBy, TaskContext context) {
        this.rows = rows;
        this.partitions = partitions;
        this.context = context;
        List<Vector> keys = new ArrayList<>(List.of(OutputColumns.ofInts(partitions, rows.size())));
        keys.addAll(NormalizedKeys.sortable(rows, orderBy, context));
        int threads = rows.size() / PARALLEL_BATCHES < context.batchSize() ? 1 : context.threads();
        sorted = RowSorter.sort(keys, rows.size(), threads, context);
    }

    /**
     * @param partitions the number of each row's partition, which is below {@code partitionCount}
     * @param leading rules out rows that need not be returned
     */
    static ArrangedRows of(
            Batch rows,
            int[] partitions,
            int partitionCount,
            List<SortKey> orderBy,
            @Nullable LeadingRows leading,
            TaskContext context) {
        // Heaps that have far more places than there are rows would rule out few.
        if (leading == null || leading.bytesFor(partitionCount) > 2L * Long.BYTES * rows.size()) {
            return new ArrangedRows(rows, partitions, orderBy, context);
        }
        int[] passed = new int[rows.size()];
        int count = leading.select(rows, partitions, partitionCount, passed);
        return new ArrangedRows(
                rows.gather(passed, count), renumbered(partitions, partitionCount, passed, count), orderBy, context);
    }

    /** Numbers the partitions by the rows that are left, so that their order does not show which were ruled out earlier. */
    private static int[] renumbered(int[] partitions, int partitionCount, int[] rows, int count) {
        int[] numbers = new int[partitionCount];
        int[] result = new int[count];
        int known = 0;
        for (int i = 0; i < count; i++) {
            int old = partitions[rows[i]];
            if (numbers[old] == 0) {
                numbers[old] = ++known;
            }
            result[i] = numbers[old];
        }
        return result;
    }

    @Override
    public @Nullable MarkedRows next() {
        context.checkCancelled();
        if (next == rows.size()) {
            return null;
        }
        // A batch goes on a little to end with a partition, so that it makes a section by itself.
        int from = next;
        next = (int) Math.min(rows.size(), (long) from + context.batchSize());
        while (next < rows.size() && next - from < 2L * context.batchSize() && !startsPartition(next)) {
            next++;
        }
        int count = next - from;
        long[] partitionStarts = Bits.none(count);
        long[] peerStarts = Bits.none(count);
        for (int i = 0; i < count; i++) {
            partitionStarts[i >>> 6] |= (startsPartition(from + i) ? 1L : 0L) << i;
            peerStarts[i >>> 6] |= (sorted.startsGroup(from + i) ? 1L : 0L) << i;
        }
        return new MarkedRows(
                rows.gather(Arrays.copyOfRange(sorted.order(), from, next), count),
                BitSet.valueOf(partitionStarts),
                BitSet.valueOf(peerStarts));
    }

    private boolean startsPartition(int place) {
        return place == 0 || partitions[sorted.order()[place]] != partitions[sorted.order()[place - 1]];
    }
}
