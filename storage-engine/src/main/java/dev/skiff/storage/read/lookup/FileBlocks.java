package dev.skiff.storage.read.lookup;

import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.stream.IntStream;

/** How a file is cut into the blocks that are decoded and kept whole: by the pages of its key, or finer if rows are wide. */
final class FileBlocks {
    /** About the most that a block of all the columns takes. */
    static final long MAX_BYTES = 4 << 20;

    private static final int MAX_BATCHES = 8;

    /** The first row of each block, and then the number of rows. */
    private final int[] starts;

    /** For each block, where the file's index says that the first column of its keys starts; empty without an index. */
    private final FlatVector minimums;

    FileBlocks(DataFileReader file, Field firstKey, long rowBytes, TaskContext context) {
        int rows = Math.toIntExact(file.rowCount());
        long maxRows = Math.max(1, Math.min((long) MAX_BATCHES * context.batchSize(), MAX_BYTES / rowBytes));
        NavigableMap<Long, Object> pages = file.minimums(firstKey);
        IntStream.Builder firstRows = IntStream.builder();
        List<Object> bounds = new ArrayList<>();
        for (long start = 0; start < rows; ) {
            long length = Math.min(rows, Objects.requireNonNullElse(pages.higherKey(start), (long) rows)) - start;
            long parts = (length + maxRows - 1) / maxRows;
            for (long part = 0; part < parts; part++) {
                firstRows.add((int) (start + length * part / parts));
                bounds.add(pages.get(start));
            }
            start += length;
        }
        starts = firstRows.add(rows).build().toArray();
        minimums = Vector.ofList(firstKey.type(), bounds.contains(null) ? List.of() : bounds);
    }

    int count() {
        return starts.length - 1;
    }

    int start(int block) {
        return starts[block];
    }

    int end(int block) {
        return starts[block + 1];
    }

    int blockWith(int row) {
        int found = Arrays.binarySearch(starts, row);
        return found >= 0 ? found : -found - 2;
    }

    /** The first of the blocks in which to look for keys that start with the value. It is only a guess. */
    int firstLikely(FlatVector values, int row) {
        int below = countBelow(values, row, 0);
        return below == 0 ? 0 : countBelow(minimums, below - 1, 0);
    }

    /** The counterpart of {@link #firstLikely}. */
    int lastLikely(FlatVector values, int row) {
        return minimums.size() == 0 ? count() - 1 : Math.max(0, countBelow(values, row, 1) - 1);
    }

    long heapBytes() {
        return (long) Integer.BYTES * starts.length + minimums.retainedBytes();
    }

    /** The number of minimums whose comparison with the value gives less than {@code order}. */
    private int countBelow(FlatVector values, int row, int order) {
        int low = 0;
        int high = minimums.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (minimums.compare(middle, values, row) < order) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
