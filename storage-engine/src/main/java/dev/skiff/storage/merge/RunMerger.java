package dev.skiff.storage.merge;

import java.util.Arrays;

/**
 * Merges sorted runs that lie end to end in one range of rows, oldest run first, with no key twice in a run. Neighbours
 * are merged in pairs, the short ones first: two-way merges need no branch for each row, which a heap does.
 */
public final class RunMerger {
    private final KeyCodes keys;
    private final int[] runStarts;
    private final boolean keepsOlder;
    private final long[] codes;
    private final int[] rows;
    private final long[] leftCodes;
    private final int[] leftRows;

    private RunMerger(KeyCodes keys, int[] runStarts, boolean keepsOlder) {
        this.keys = keys;
        this.runStarts = runStarts;
        this.keepsOlder = keepsOlder;
        codes = keys.codes().clone();
        rows = new int[codes.length];
        for (int row = 0; row < rows.length; row++) {
            rows[row] = row;
        }
        int longestLeft = runStarts[runStarts.length - 2];
        leftCodes = new long[longestLeft];
        leftRows = new int[longestLeft];
    }

    /**
     * Every row, by key and then by run.
     *
     * @param runStarts the first row of each run, and then the number of rows
     */
    public static Versions allVersions(KeyCodes keys, int[] runStarts) {
        RunMerger merger = new RunMerger(keys, runStarts, true);
        return Versions.ofSorted(keys, merger.rows, merger.merge(0, runStarts.length - 1));
    }

    /** For each key in order, its row in the last run that has it. */
    public static int[] newestVersions(KeyCodes keys, int[] runStarts) {
        RunMerger merger = new RunMerger(keys, runStarts, false);
        return Arrays.copyOf(merger.rows, merger.merge(0, runStarts.length - 1));
    }

    /** Leaves the merged runs where the first of them starts, and returns where they end. */
    private int merge(int firstRun, int endRun) {
        if (endRun - firstRun == 1) {
            return runStarts[endRun];
        }
        int start = runStarts[firstRun];
        int half = (start + runStarts[endRun]) >>> 1;
        int middle = firstRun + 1;
        while (middle + 1 < endRun && half - runStarts[middle] > runStarts[middle + 1] - half) {
            middle++;
        }
        int leftCount = merge(firstRun, middle) - start;
        int rightEnd = merge(middle, endRun);
        System.arraycopy(codes, start, leftCodes, 0, leftCount);
        System.arraycopy(rows, start, leftRows, 0, leftCount);
        return keys.exact()
                ? mergeByCode(start, leftCount, runStarts[middle], rightEnd)
                : mergeByKey(start, leftCount, runStarts[middle], rightEnd);
    }

    private int mergeByCode(int start, int leftCount, int rightStart, int rightEnd) {
        int dropsOlder = keepsOlder ? 0 : 1;
        int left = 0;
        int right = rightStart;
        int out = start;
        while (left < leftCount && right < rightEnd) {
            long leftCode = leftCodes[left];
            long difference = codes[right] - leftCode;
            int leftRow = leftRows[left];
            // -1 to take the right row: if its key is less, or if it is equal and replaces the left one.
            long takesRight = (difference - dropsOlder) >> 63;
            codes[out] = leftCode + (difference & takesRight);
            rows[out++] = leftRow + ((rows[right] - leftRow) & (int) takesRight);
            left += 1 + (int) (difference >> 63);
            right -= (int) takesRight;
        }
        return copyRest(out, left, leftCount, right, rightEnd);
    }

    private int mergeByKey(int start, int leftCount, int rightStart, int rightEnd) {
        int left = 0;
        int right = rightStart;
        int out = start;
        while (left < leftCount && right < rightEnd) {
            int order = Long.compare(leftCodes[left], codes[right]);
            if (order == 0) {
                order = keys.compareColumns(leftRows[left], rows[right]);
            }
            if (order < 0 || (order == 0 && keepsOlder)) {
                codes[out] = leftCodes[left];
                rows[out++] = leftRows[left++];
            } else {
                codes[out] = codes[right];
                rows[out++] = rows[right++];
                left += order == 0 ? 1 : 0;
            }
        }
        return copyRest(out, left, leftCount, right, rightEnd);
    }

    /** At most one side has rows left. */
    private int copyRest(int out, int left, int leftCount, int right, int rightEnd) {
        System.arraycopy(leftCodes, left, codes, out, leftCount - left);
        System.arraycopy(leftRows, left, rows, out, leftCount - left);
        System.arraycopy(codes, right, codes, out, rightEnd - right);
        System.arraycopy(rows, right, rows, out, rightEnd - right);
        return out + leftCount - left + rightEnd - right;
    }
}
