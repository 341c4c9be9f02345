package dev.skiff.storage.read.change;

import dev.skiff.storage.merge.Records;
import dev.skiff.storage.read.file.RecordReader;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows that an append table gained, as +I, and those that it lost, as -D. Rows have no identity, so equal ones cancel: a
 * file that was rewritten or compacted shows only what really changed. The old rows are counted in memory, and if they do not fit,
 * both sides are read once for each slice of them that does.
 */
final class AppendDifference implements RecordReader {
    private static final int BYTES_PER_ROW = 96;
    private static final int BYTES_PER_VALUE = 48;
    /** So many rows are counted whatever the pool says. */
    private static final int FEWEST_ROWS = 4096;

    private static final int BITS_PER_CUT = 2;

    /** The rows whose hashes begin with these bits. */
    private record Slice(int bits, long prefix) {
        boolean has(List<?> row) {
            return bits == 0 || (row.hashCode() * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - bits) == prefix;
        }
    }

    private final Supplier<BatchReader> oldRows;
    private final Supplier<BatchReader> newRows;
    private final Deque<Slice> slices = new ArrayDeque<>();
    private final Map<List<?>, Long> unmatched = new HashMap<>();
    private final MemoryPool.Reservation memory;
    private Slice slice = new Slice(0, 0);
    private BatchReader current = BatchReader.of(List.of());
    private int kind = Records.DELETE;

    AppendDifference(Supplier<BatchReader> oldRows, Supplier<BatchReader> newRows, TaskContext context) {
        this.oldRows = oldRows;
        this.newRows = newRows;
        this.memory = context.memory().newReservation();
        slices.push(slice);
    }

    @Override
    public @Nullable Records next() {
        while (true) {
            Batch batch = current.next();
            if (batch != null) {
                Batch changed = changedRows(batch);
                if (changed.size() > 0) {
                    return withKind(changed);
                }
            } else if (kind == Records.INSERT && !unmatched.isEmpty()) {
                read(oldRows, Records.DELETE);
            } else if (slices.isEmpty()) {
                return null;
            } else {
                do {
                    slice = slices.pop();
                } while (!countOldRows());
                read(newRows, Records.INSERT);
            }
        }
    }

    private void read(Supplier<BatchReader> rows, int theirKind) {
        current.close();
        current = rows.get();
        kind = theirKind;
    }

    /** False if the slice had to be cut into smaller ones. */
    private boolean countOldRows() {
        unmatched.clear();
        memory.resize(0);
        try (BatchReader rows = oldRows.get()) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                int known = unmatched.size();
                batch.rows().stream().filter(slice::has).forEach(row -> unmatched.merge(row, 1L, Long::sum));
                long rowBytes = BYTES_PER_ROW
                        + (long) BYTES_PER_VALUE * batch.columnCount()
                        + batch.flatten().retainedBytes() / Math.max(1, batch.size());
                if (!memory.tryGrow((unmatched.size() - known) * rowBytes)
                        && unmatched.size() > FEWEST_ROWS
                        && slice.bits() < Integer.SIZE) {
                    for (int part = 0; part < 1 << BITS_PER_CUT; part++) {
                        slices.push(new Slice(slice.bits() + BITS_PER_CUT, (slice.prefix() << BITS_PER_CUT) + part));
                    }
                    return false;
                }
            }
        }
        return true;
    }

    /** A new row is a change if no old one is left to cancel it, and an old row if it was left. */
    private Batch changedRows(Batch batch) {
        if (unmatched.isEmpty() && (kind == Records.DELETE || slice.bits() == 0)) {
            return kind == Records.INSERT ? batch : new Batch(List.of(), 0);
        }
        int[] changed = new int[batch.size()];
        int count = 0;
        for (int row = 0; row < batch.size(); row++) {
            List<?> values = batch.row(row);
            boolean wasLeft = unmatched.containsKey(values);
            unmatched.computeIfPresent(values, (key, left) -> left == 1 ? null : left - 1);
            if (wasLeft == (kind == Records.DELETE) && slice.has(values)) {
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
