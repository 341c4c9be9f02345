package dev.skiff.storage.sort;

/**
 * Row numbers in sorted order, in groups of equal rows.
 *
 * @param repeats for each position of {@code order}, whether its row equals the one before
 */
@SuppressWarnings("ArrayRecordComponent")
public record SortedRows(int[] order, boolean[] repeats) {
    public int size() {
        return order.length;
    }

    public boolean startsGroup(int position) {
        return !repeats[position];
    }

    /** The position after the last row that equals the one at this position. */
    public int groupEnd(int position) {
        int end = position + 1;
        while (end < order.length && !startsGroup(end)) {
            end++;
        }
        return end;
    }
}
