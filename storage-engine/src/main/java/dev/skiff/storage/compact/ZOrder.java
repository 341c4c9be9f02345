package dev.skiff.storage.compact;

import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.List;

/**
 * Places rows on a Z-shaped curve through several columns. It interleaves the bits of each value's rank in a sample, not
 * of the value itself, so every column weighs the same, whatever its type, range or skew.
 */
final class ZOrder {
    static final int MOST_COLUMNS = 16;
    private static final int MOST_BITS_PER_COLUMN = 16;

    private final List<FlatVector> samples;
    private final int bits;

    /** Takes at least one row of the columns to order by. */
    ZOrder(Batch sample, TaskContext context) {
        samples = sample.columns().stream()
                .map(column -> column.gather(
                                RowSorter.sort(List.of(column), sample.size(), context)
                                        .order(),
                                sample.size())
                        .flatten())
                .toList();
        bits = Math.min(MOST_BITS_PER_COLUMN, (Long.SIZE - 1) / samples.size());
    }

    Vector positions(Batch rows) {
        long[] positions = new long[rows.size()];
        for (int column = 0; column < samples.size(); column++) {
            FlatVector sample = samples.get(column);
            FlatVector values = rows.column(column).flatten();
            for (int row = 0; row < positions.length; row++) {
                long rank = ((long) countUpTo(sample, values, row) << bits) / (sample.size() + 1);
                for (int bit = 0; bit < bits; bit++) {
                    positions[row] |= ((rank >>> bit) & 1) << (bit * samples.size() + samples.size() - 1 - column);
                }
            }
        }
        return new LongVector(SimpleType.BIGINT, positions, null, positions.length);
    }

    private static int countUpTo(FlatVector sorted, FlatVector values, int row) {
        int low = 0;
        int high = sorted.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (sorted.compareNullsLast(middle, values, row) <= 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
