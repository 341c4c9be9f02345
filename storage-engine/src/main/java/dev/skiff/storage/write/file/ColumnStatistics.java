package dev.skiff.storage.write.file;

import dev.skiff.storage.sort.SortWords;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.Scalars;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collects the bounds and the null count of one column of a file. */
public final class ColumnStatistics {
    private final StatsMode mode;
    private long nullCount;
    private @Nullable FlatVector least;
    private @Nullable FlatVector greatest;

    public ColumnStatistics(StatsMode mode) {
        this.mode = mode;
    }

    public void add(Vector vector) {
        if (!mode.hasCounts()) {
            return;
        }
        FlatVector column = vector.flatten();
        long[] validity = column.validity();
        int values = validity == null ? column.size() : Bits.count(validity, column.size());
        nullCount += column.size() - values;
        if (values == 0 || !mode.hasBounds()) {
            return;
        }
        int first = 0;
        while (column.isNull(first)) {
            first++;
        }
        int[] extremes;
        if (column instanceof LongVector longs) {
            extremes = extremes(longs, first);
        } else if (column instanceof IntVector ints) {
            extremes = extremes(ints, first);
        } else if (column instanceof BytesVector bytes) {
            extremes = extremes(bytes, first);
        } else {
            extremes = extremesByComparing(column, first);
        }
        if (least == null || column.compare(extremes[0], least, 0) < 0) {
            least = column.gather(new int[] {extremes[0]}, 1);
        }
        if (greatest == null || column.compare(extremes[1], greatest, 0) > 0) {
            greatest = column.gather(new int[] {extremes[1]}, 1);
        }
    }

    @Nullable
    Long nullCount() {
        return mode.hasCounts() ? nullCount : null;
    }

    /** Null if there is no upper bound either, as Paimon expects both or neither. */
    public @Nullable Object min() {
        return least == null || max() == null ? null : prefix(least.getObject(0));
    }

    @Nullable
    Object max() {
        Object value = greatest == null ? null : greatest.getObject(0);
        Object prefix = prefix(value);
        if (prefix == null || prefix.equals(value)) {
            return value;
        }
        return prefix instanceof String text ? above(text) : above((Bytes) prefix);
    }

    private @Nullable Object prefix(@Nullable Object value) {
        return value == null ? null : Scalars.prefix(value, mode.length());
    }

    /** A short string above all that start with the prefix, if there is one. */
    private static @Nullable String above(String prefix) {
        int[] points = prefix.codePoints().toArray();
        for (int last = points.length - 1; last >= 0; last--) {
            if (points[last] < Character.MAX_CODE_POINT) {
                // A surrogate has no UTF-8 form.
                points[last] =
                        points[last] + 1 == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : points[last] + 1;
                return new String(points, 0, last + 1);
            }
        }
        return null;
    }

    private static @Nullable Bytes above(Bytes prefix) {
        for (int last = prefix.array().length - 1; last >= 0; last--) {
            if (prefix.array()[last] != (byte) 0xFF) {
                byte[] raised = Arrays.copyOf(prefix.array(), last + 1);
                raised[last]++;
                return new Bytes(raised);
            }
        }
        return null;
    }

    private static int[] extremes(LongVector column, int first) {
        long[] values = column.values();
        int low = first;
        int high = first;
        for (int row = first + 1; row < column.size(); row++) {
            if (values[row] < values[low] && !column.isNull(row)) {
                low = row;
            } else if (values[row] > values[high] && !column.isNull(row)) {
                high = row;
            }
        }
        return new int[] {low, high};
    }

    private static int[] extremes(IntVector column, int first) {
        int[] values = column.values();
        int low = first;
        int high = first;
        for (int row = first + 1; row < column.size(); row++) {
            if (values[row] < values[low] && !column.isNull(row)) {
                low = row;
            } else if (values[row] > values[high] && !column.isNull(row)) {
                high = row;
            }
        }
        return new int[] {low, high};
    }

    /** Two words of each string rule out nearly all, also of those that begin alike, as URLs do. */
    private static int[] extremes(BytesVector column, int first) {
        int low = first;
        int high = first;
        long lowWord = SortWords.firstWord(column, first);
        long highWord = lowWord;
        long lowNext = secondWord(column, first);
        long highNext = lowNext;
        for (int row = first + 1; row < column.size(); row++) {
            long word = SortWords.firstWord(column, row);
            if ((word > lowWord && word < highWord) || column.isNull(row)) {
                continue;
            }
            long next = secondWord(column, row);
            boolean goesOn = column.length(row) > 2 * SortWords.BYTES_PER_WORD;
            if (word < lowWord
                    || (word == lowWord
                            && (next < lowNext
                                    || (next == lowNext && goesOn && column.compare(row, column, low) < 0)))) {
                low = row;
                lowWord = word;
                lowNext = next;
            } else if (word > highWord
                    || (word == highWord
                            && (next > highNext
                                    || (next == highNext && goesOn && column.compare(row, column, high) > 0)))) {
                high = row;
                highWord = word;
                highNext = next;
            }
        }
        return new int[] {low, high};
    }

    private static long secondWord(BytesVector column, int row) {
        int end = column.end(row);
        return SortWords.wordAt(column.data(), Math.min(end, column.start(row) + SortWords.BYTES_PER_WORD), end);
    }

    private static int[] extremesByComparing(FlatVector column, int first) {
        int low = first;
        int high = first;
        for (int row = first + 1; row < column.size(); row++) {
            if (column.isNull(row)) {
                continue;
            }
            if (column.compare(row, column, low) < 0) {
                low = row;
            } else if (column.compare(row, column, high) > 0) {
                high = row;
            }
        }
        return new int[] {low, high};
    }
}
