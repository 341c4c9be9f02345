package dev.skiff.sql.operator.window;

/**
 * Follows the frame from row to row by the rows that enter and leave it, and counts how often each value is in it.
 * Frames move forward, so each row does that about once. It sees only the values in one range of {@link ValueIds}.
 */
final class SlidingFrame {
    static final int BYTES_PER_VALUE = 12;

    private final PagedInts ids;
    private final int firstId;
    private final int[] from = new int[3];
    private final int[] to = new int[3];
    private final int[] occurrences;

    /** A Fenwick tree over the occurrences, or empty if the order is not needed. */
    private final int[] tree;

    /** For each value the row that brought it in last, which lies near the frame. */
    private final int[] lastRows;

    private int rowCount;
    private int distinctCount;

    SlidingFrame(PagedInts ids, int firstId, int idCount, boolean ordered) {
        this.ids = ids;
        this.firstId = firstId;
        occurrences = new int[idCount];
        lastRows = new int[idCount];
        tree = new int[ordered ? idCount + 1 : 0];
    }

    void moveTo(Frames frames, int i) {
        for (int piece = 0; piece < frames.pieces(); piece++) {
            int newFrom = frames.from(i, piece);
            int newTo = frames.to(i, piece);
            update(newFrom, Math.min(newTo, from[piece]), 1);
            update(Math.max(newFrom, to[piece]), newTo, 1);
            update(from[piece], Math.min(to[piece], newFrom), -1);
            update(Math.max(from[piece], newTo), to[piece], -1);
            from[piece] = newFrom;
            to[piece] = newTo;
        }
    }

    int rowCount() {
        return rowCount;
    }

    int distinctCount() {
        return distinctCount;
    }

    /** A row with the value that is at a place, from 0, in the order of the frame's rows. */
    int rowAt(int place) {
        int value = 0;
        int rest = place;
        for (int step = Integer.highestOneBit(tree.length); step > 0; step >>= 1) {
            if (value + step < tree.length && tree[value + step] <= rest) {
                value += step;
                rest -= tree[value];
            }
        }
        return lastRows[value];
    }

    /** The rows enter if the change is 1, and leave if it is -1. */
    private void update(int first, int end, int change) {
        for (int row = first; row < end; row++) {
            int value = ids.get(row) - firstId;
            if (value < 0 || value >= occurrences.length) {
                continue;
            }
            distinctCount += Integer.signum(occurrences[value] + change) - Integer.signum(occurrences[value]);
            occurrences[value] += change;
            rowCount += change;
            if (change > 0) {
                lastRows[value] = row;
            }
            for (int node = value + 1; node < tree.length; node += node & -node) {
                tree[node] += change;
            }
        }
    }
}
