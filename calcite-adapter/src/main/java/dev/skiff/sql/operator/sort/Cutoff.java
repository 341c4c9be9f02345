package dev.skiff.sql.operator.sort;

import dev.skiff.sql.function.compare.Comparisons;
import dev.skiff.sql.hash.NormalizedKeys;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/** The first key of the last row that a top-N holds. A row that sorts after it is not needed. Any thread may test rows. */
public final class Cutoff {
    private final SortKey key;
    private volatile @Nullable FlatVector bound;

    Cutoff(SortKey key) {
        this.key = key;
    }

    void moveTo(Vector column, int row) {
        bound = column.gather(new int[] {row}, 1).flatten();
    }

    /** Writes the rows that may still be needed to {@code passed}, and returns their number. */
    public int select(Vector column, int[] passed) {
        FlatVector last = bound;
        int count = 0;
        if (last == null) {
            for (; count < column.size(); count++) {
                passed[count] = count;
            }
            return count;
        }
        FlatVector values = column.flatten();
        Layout layout = values.type().layout();
        if ((layout == Layout.INT || layout == Layout.LONG || layout == Layout.DOUBLE)
                && !values.mayHaveNulls()
                && !last.isNull(0)) {
            return selectWords(
                    NormalizedKeys.orderedWords(values), values.size(), NormalizedKeys.orderedWords(last)[0], passed);
        }
        for (int row = 0; row < values.size(); row++) {
            if (compare(values, row, last, 0, key) <= 0) {
                passed[count++] = row;
            }
        }
        return count;
    }

    /** Compares two values, which may be NULL, as the key orders them. */
    public static int compare(FlatVector left, int leftRow, FlatVector right, int rightRow, SortKey key) {
        if (left.isNull(leftRow) || right.isNull(rightRow)) {
            int nullsLast = Boolean.compare(left.isNull(leftRow), right.isNull(rightRow));
            return key.nullsFirst() ? -nullsLast : nullsLast;
        }
        int order = Integer.signum(Comparisons.compareRows(left, leftRow, right, rightRow));
        return key.descending() ? -order : order;
    }

    private int selectWords(long[] values, int size, long last, int[] passed) {
        long flip = key.descending() ? -1 : 0;
        int count = 0;
        for (int row = 0; row < size; row++) {
            if ((values[row] ^ flip) <= (last ^ flip)) {
                passed[count++] = row;
            }
        }
        return count;
    }
}
