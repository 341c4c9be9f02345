package dev.skiff.storage.sort;

import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.List;

/**
 * Places rows on a curve through several columns: a Z, or Hilbert's, which makes no jumps. It goes by each value's rank in a
 * sample, not by the value itself, so every column weighs the same, whatever its type, range or skew.
 */
public final class Curve {

    public static final int MOST_COLUMNS = 16;
    public static final int SAMPLE_ROWS = 16_384;

    private static final int MOST_BITS_PER_COLUMN = 16;

    private final List<FlatVector> samples;
    private final int bits;
    private final boolean hilbert;

    /** Takes some rows of the columns to order by. */
    public Curve(Batch sample, boolean hilbert, TaskContext context) {
        this.hilbert = hilbert;
        samples = sample.columns().stream()
                .map(column -> column.gather(
                                RowSorter.sort(List.of(column), sample.size(), context)
                                        .order(),
                                sample.size())
                        .flatten())
                .toList();
        bits = Math.min(MOST_BITS_PER_COLUMN, (Long.SIZE - 1) / samples.size());
    }

    public Vector positions(Batch rows) {
        List<FlatVector> columns = rows.flatColumns();
        long[] positions = new long[rows.size()];
        int[] point = new int[samples.size()];
        for (int row = 0; row < positions.length; row++) {
            for (int column = 0; column < point.length; column++) {
                FlatVector sample = samples.get(column);
                point[column] =
                        (int) (((long) countUpTo(sample, columns.get(column), row) << bits) / (sample.size() + 1));
            }
            positions[row] = hilbert ? hilbertPosition(point, bits) : interleave(point, bits);
        }
        return new LongVector(SimpleType.BIGINT, positions, null, positions.length);
    }

    /**
     * Skilling's method. From the coarsest cell down, the finer bits are mirrored or exchanged into the frame in which the curve
     * runs through that cell. Interleaved, they are then the Gray code of the position. It overwrites the point.
     */
    static long hilbertPosition(int[] point, int bits) {
        for (int level = bits - 1; level > 0; level--) {
            int finer = (1 << level) - 1;
            for (int axis = 0; axis < point.length; axis++) {
                boolean mirrors = ((point[axis] >>> level) & 1) == 1;
                int differing = (point[0] ^ point[axis]) & finer;
                point[0] ^= mirrors ? finer : differing;
                point[axis] ^= mirrors ? 0 : differing;
            }
        }
        long position = interleave(point, bits);
        for (int shift = 1; shift < Long.SIZE; shift *= 2) {
            position ^= position >>> shift;
        }
        return position;
    }

    private static long interleave(int[] point, int bits) {
        long position = 0;
        for (int bit = bits - 1; bit >= 0; bit--) {
            for (int coordinate : point) {
                position = (position << 1) | ((coordinate >>> bit) & 1);
            }
        }
        return position;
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
