package dev.skiff.storage.sort;

import java.util.Arrays;

/** A stable sort of ranges of signed longs, which moves each one's row number along with it. */
final class LongRadixSort {
    private static final int LARGE_RANGE = 4096;

    private final long[] keys;
    private final int[] rows;
    private long[] spareKeys = new long[0];
    private int[] spareRows = new int[0];

    LongRadixSort(long[] keys, int[] rows) {
        this.keys = keys;
        this.rows = rows;
    }

    void sort(int from, int to) {
        long varying = 0;
        boolean ascending = true;
        for (int i = from + 1; i < to; i++) {
            varying |= keys[i] ^ keys[from];
            ascending &= keys[i - 1] <= keys[i];
        }
        if (ascending) {
            return;
        }
        int count = to - from;
        if (spareKeys.length < count) {
            spareKeys = new long[count];
            spareRows = new int[count];
        }
        int digitBits = count < LARGE_RANGE ? 8 : 12;
        int[] slots = new int[1 << digitBits];
        boolean inSpare = false;
        // Bits in which all keys agree are passed over.
        while (varying != 0) {
            int shift = Long.numberOfTrailingZeros(varying);
            if (inSpare) {
                scatter(spareKeys, spareRows, 0, keys, rows, from, count, shift, slots);
            } else {
                scatter(keys, rows, from, spareKeys, spareRows, 0, count, shift, slots);
            }
            inSpare = !inSpare;
            varying &= ~((slots.length - 1L) << shift);
        }
        if (inSpare) {
            System.arraycopy(spareKeys, 0, keys, from, count);
            System.arraycopy(spareRows, 0, rows, from, count);
        }
    }

    private static void scatter(
            long[] keys,
            int[] rows,
            int from,
            long[] targetKeys,
            int[] targetRows,
            int targetFrom,
            int count,
            int shift,
            int[] slots) {
        int mask = slots.length - 1;
        Arrays.fill(slots, 0);
        for (int i = from; i < from + count; i++) {
            slots[digit(keys[i], shift, mask)]++;
        }
        int next = targetFrom;
        for (int digit = 0; digit <= mask; digit++) {
            int size = slots[digit];
            slots[digit] = next;
            next += size;
        }
        for (int i = from; i < from + count; i++) {
            int slot = slots[digit(keys[i], shift, mask)]++;
            targetKeys[slot] = keys[i];
            targetRows[slot] = rows[i];
        }
    }

    private static int digit(long key, int shift, int mask) {
        return (int) ((key ^ Long.MIN_VALUE) >>> shift) & mask;
    }
}
