package dev.skiff.storage.read.change;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.read.file.RecordReader;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows that an append table gained, as +I, and then those that it lost, as -D. Rows have no identity, so equal ones
 * cancel: a file that was rewritten or compacted shows only what really changed. The old rows are counted in memory.
 */
final class AppendDifference implements RecordReader {
    private static final int BYTES_PER_ROW = 96;
    private static final int BYTES_PER_VALUE = 48;

    private final Supplier<BatchReader> oldRows;
    private final Map<List<?>, Long> unmatched = new HashMap<>();
    private final MemoryPool.Reservation memory;
    private BatchReader current;
    private boolean counted;
    private int kind = Records.INSERT;

    AppendDifference(Supplier<BatchReader> oldRows, BatchReader newRows, TaskContext context) {
        this.oldRows = oldRows;
        this.current = newRows;
        this.memory = context.memory().newReservation();
    }

    @Override
    public @Nullable Records next() {
        if (!counted) {
            counted = true;
            countOldRows();
        }
        while (true) {
            Batch batch = current.next();
            if (batch != null) {
                Batch changed = changedRows(batch);
                if (changed.size() > 0) {
                    return withKind(changed);
                }
            } else if (kind == Records.INSERT && !unmatched.isEmpty()) {
                current.close();
                current = oldRows.get();
                kind = Records.DELETE;
            } else {
                return null;
            }
        }
    }

    private void countOldRows() {
        try (BatchReader rows = oldRows.get()) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                long boxes = batch.size() * (BYTES_PER_ROW + (long) BYTES_PER_VALUE * batch.columnCount());
                if (!memory.tryGrow(boxes + batch.flatten().retainedBytes())) {
                    throw new SkiffException(
                            ErrorCode.OUT_OF_MEMORY,
                            "The files that were rewritten between the two snapshots are too large to compare in memory; "
                                    + "narrow the range, or use 'incremental-between-scan-mode' = 'delta'");
                }
                batch.rows().forEach(row -> unmatched.merge(row, 1L, Long::sum));
            }
        }
    }

    /** A new row is a change if no old one is left to cancel it, and an old row if it was left. */
    private Batch changedRows(Batch batch) {
        if (unmatched.isEmpty()) {
            return kind == Records.INSERT ? batch : new Batch(List.of(), 0);
        }
        int[] changed = new int[batch.size()];
        int count = 0;
        for (int row = 0; row < batch.size(); row++) {
            List<?> values = batch.row(row);
            boolean wasLeft = unmatched.containsKey(values);
            unmatched.computeIfPresent(values, (key, left) -> left == 1 ? null : left - 1);
            if (wasLeft == (kind == Records.DELETE)) {
                changed[count++] = row;
            }
        }
        return batch.gather(changed, count);
    }

    private Records withKind(Batch rows) {
        int[] kinds = new int[rows.size()];
        Arrays.fill(kinds, kind);
        return new Records(
                rows,
                new LongVector(SimpleType.BIGINT, new long[kinds.length], null, kinds.length),
                new IntVector(SimpleType.TINYINT, kinds, null, kinds.length));
    }

    @Override
    public void close() {
        unmatched.clear();
        memory.close();
        current.close();
    }
}
