package dev.skiff.storage.sort;

import dev.skiff.storage.vector.Bits;

/**
 * Row numbers in sorted order, in groups of equal rows.
 *
 * @param firsts one bit for each position of {@code order}, set where a group starts
 */
@SuppressWarnings("ArrayRecordComponent")
public record SortedRows(int[] order, long[] firsts) {
    public int size() {
        return order.length;
    }

    public boolean startsGroup(int position) {
        return Bits.get(firsts, position);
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
