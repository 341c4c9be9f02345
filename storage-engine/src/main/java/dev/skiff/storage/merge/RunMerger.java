package dev.skiff.storage.merge;

import java.util.Arrays;

/**
 * Merges sorted runs that lie end to end in one range of rows, oldest run first, with no key twice in a run. Neighbours
 * are merged in pairs, the short ones first: two-way merges need no branch for each row, which a heap does.
 *
 * <p>It keeps its buffers from one merge to the next, and belongs to one thread.
 */
public final class RunMerger {
    /** Keys whose range is at most so many times their number are not compared at all, but put into an array by value. */
    private static final int MAX_SLOTS_PER_ROW = 6;

    private long[] codes = new long[0];
    private int[] rows = new int[0];
    private long[] leftCodes = new long[0];
    private int[] leftRows = new int[0];
    private int[] slots = new int[0];

    /** One call's input. */
    private record Job(KeyCodes keys, int[] runStarts, boolean keepsOlder) {}

    /**
     * Every row, by key and then by run.
     *
     * @param runStarts the first row of each run, and then the number of rows
     */
    public Versions allVersions(KeyCodes keys, int[] runStarts) {
        int count = mergeAll(new Job(keys, runStarts, true));
        return Versions.ofSorted(keys, Arrays.copyOf(rows, count), count);
    }

    /** For each key in order, its row in the last run that has it. */
    public int[] newestVersions(KeyCodes keys, int[] runStarts) {
        int size = runStarts[runStarts.length - 1];
        long highest = 0;
        for (int run = 1; run < runStarts.length; run++) {
            highest = runStarts[run] == 0 ? 0 : Math.max(highest, keys.codes()[runStarts[run] - 1]);
        }
        if (keys.exact() && highest < (long) MAX_SLOTS_PER_ROW * size) {
            return newestBySlot(keys.codes(), size, (int) highest + 1);
        }
        int count = mergeAll(new Job(keys, runStarts, false));
        return Arrays.copyOf(rows, count);
    }

    private int[] newestBySlot(long[] keyCodes, int size, int slotCount) {
        if (slots.length < slotCount) {
            slots = new int[2 * slotCount];
        }
        Arrays.fill(slots, 0, slotCount, -1);
        putInSlots(keyCodes, size, slots);
        return Arrays.copyOf(slots, closeGaps(slots, slotCount));
    }

    private static void putInSlots(long[] keyCodes, int size, int[] table) {
        for (int row = 0; row < size; row++) {
            table[(int) keyCodes[row]] = row;
        }
    }

    private static int closeGaps(int[] table, int slotCount) {
        int count = 0;
        for (int slot = 0; slot < slotCount; slot++) {
            int row = table[slot];
            table[count] = row;
            count += ~row >>> 31;
        }
        return count;
    }

    private int mergeAll(Job job) {
        int runCount = job.runStarts().length - 1;
        int size = job.runStarts()[runCount];
        if (rows.length < size) {
            int capacity = Math.max(size, 2 * rows.length);
            codes = new long[capacity];
            rows = new int[capacity];
            leftCodes = new long[capacity];
            leftRows = new int[capacity];
        }
        System.arraycopy(job.keys().codes(), 0, codes, 0, size);
        int[] numbers = rows;
        for (int row = 0; row < size; row++) {
            numbers[row] = row;
        }
        return merge(job, 0, runCount);
    }

    /** Leaves the merged runs where the first of them starts, and returns where they end. */
    private int merge(Job job, int firstRun, int endRun) {
        int[] runStarts = job.runStarts();
        if (endRun - firstRun == 1) {
            return runStarts[endRun];
        }
        int start = runStarts[firstRun];
        int half = (start + runStarts[endRun]) >>> 1;
        int middle = firstRun + 1;
        while (middle + 1 < endRun && half - runStarts[middle] > runStarts[middle + 1] - half) {
            middle++;
        }
        int leftCount = merge(job, firstRun, middle) - start;
        int rightEnd = merge(job, middle, endRun);
        System.arraycopy(codes, start, leftCodes, 0, leftCount);
        System.arraycopy(rows, start, leftRows, 0, leftCount);
        return job.keys().exact()
                ? mergeByCode(job, start, leftCount, runStarts[middle], rightEnd)
                : mergeByKey(job, start, leftCount, runStarts[middle], rightEnd);
    }

    private int mergeByCode(Job job, int start, int leftCount, int rightStart, int rightEnd) {
        int dropsOlder = job.keepsOlder() ? 0 : 1;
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

    private int mergeByKey(Job job, int start, int leftCount, int rightStart, int rightEnd) {
        int left = 0;
        int right = rightStart;
        int out = start;
        while (left < leftCount && right < rightEnd) {
            int order = Long.compare(leftCodes[left], codes[right]);
            if (order == 0) {
                order = job.keys().compareColumns(leftRows[left], rows[right]);
            }
            if (order < 0 || (order == 0 && job.keepsOlder())) {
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
