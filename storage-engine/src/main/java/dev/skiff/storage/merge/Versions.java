package dev.skiff.storage.merge;

/**
 * Rows grouped by key, in key order. The versions of key {@code k} are {@code rows[starts[k]..starts[k + 1])}, oldest
 * first.
 */
public record Versions(int[] rows, int[] starts, int keyCount) {
    /** Groups {@code rows[0..count)}, which are in key order. */
    static Versions ofSorted(KeyCodes keys, int[] rows, int count) {
        int[] starts = new int[count + 1];
        int keyCount = Math.min(1, count);
        if (keys.exact()) {
            long[] codes = keys.codes();
            for (int i = 1; i < count; i++) {
                starts[keyCount] = i;
                keyCount += (int) ((codes[rows[i - 1]] - codes[rows[i]]) >>> 63);
            }
        } else {
            for (int i = 1; i < count; i++) {
                starts[keyCount] = i;
                keyCount += keys.compare(rows[i - 1], rows[i]) == 0 ? 0 : 1;
            }
        }
        starts[keyCount] = count;
        return new Versions(rows, starts, keyCount);
    }

    int rowCount() {
        return starts[keyCount];
    }

    /** The newest row of each key. */
    int[] newest() {
        int[] newest = new int[keyCount];
        for (int key = 0; key < keyCount; key++) {
            newest[key] = rows[starts[key + 1] - 1];
        }
        return newest;
    }

    /**
     * Keeps, of each key's versions above level 0, only the one on the lowest level.
     *
     * @param levels the level of each row
     */
    public Versions withoutSuperseded(int[] levels) {
        int[] keptRows = new int[rowCount()];
        int[] keptStarts = new int[keyCount + 1];
        int count = 0;
        for (int key = 0; key < keyCount; key++) {
            int lowest = Integer.MAX_VALUE;
            for (int i = starts[key]; i < starts[key + 1]; i++) {
                lowest = levels[rows[i]] > 0 ? Math.min(lowest, levels[rows[i]]) : lowest;
            }
            for (int i = starts[key]; i < starts[key + 1]; i++) {
                if (levels[rows[i]] <= lowest) {
                    keptRows[count++] = rows[i];
                }
            }
            keptStarts[key + 1] = count;
        }
        return new Versions(keptRows, keptStarts, keyCount);
    }

    /** Sorts the versions of each key in place; equal ones keep their order. */
    public void sortEachKey(RowOrder order) {
        int[] spare = new int[rowCount()];
        for (int key = 0; key < keyCount; key++) {
            sort(starts[key], starts[key + 1], spare, order);
        }
    }

    private void sort(int from, int to, int[] spare, RowOrder order) {
        if (to - from < 2) {
            return;
        }
        int middle = (from + to) >>> 1;
        sort(from, middle, spare, order);
        sort(middle, to, spare, order);
        if (order.compare(rows[middle - 1], rows[middle]) <= 0) {
            return;
        }
        System.arraycopy(rows, from, spare, from, middle - from);
        int right = middle;
        for (int left = from, out = from; left < middle; out++) {
            rows[out] = right < to && order.compare(rows[right], spare[left]) < 0 ? rows[right++] : spare[left++];
        }
    }

    /** An order of row numbers. */
    public interface RowOrder {
        int compare(int row, int otherRow);
    }
}
