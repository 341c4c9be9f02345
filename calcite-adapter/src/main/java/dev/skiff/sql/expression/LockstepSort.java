package dev.skiff.sql.expression;

import dev.skiff.storage.vector.Bits;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A stable merge sort of many lists, in which all the merges of a pass take each step together, and so compare in batches. */
final class LockstepSort {
    /** Compares entries in pairs. */
    @FunctionalInterface
    interface Comparisons {
        /** A bit for each pair whose first entry may stay before its second. */
        long[] inOrder(int[] first, int[] second, int count);
    }

    /** What is left of two neighbouring runs. */
    private static final class Merge {
        private final int middle;
        private final int end;
        private int left;
        private int right;

        Merge(int start, int middle, int end) {
            this.middle = middle;
            this.end = end;
            left = start;
            right = middle;
        }

        /** Moves one entry, or all that are left once a run has ended. Returns whether the merge is complete. */
        boolean take(boolean fromLeft, int[] from, int[] to) {
            int place = left + right - middle;
            to[place++] = from[fromLeft ? left++ : right++];
            if (left < middle && right < end) {
                return false;
            }
            System.arraycopy(from, left < middle ? left : right, to, place, end - place);
            return true;
        }
    }

    private LockstepSort() {}

    /** The numbers of the entries, sorted within each list. List {@code i} is {@code offsets[i]..offsets[i + 1]}. */
    static int[] order(int[] offsets, Comparisons comparisons) {
        int[] order = IntStream.range(0, offsets[offsets.length - 1]).toArray();
        for (int width = 1; ; width *= 2) {
            List<Merge> merges = new ArrayList<>();
            for (int list = 1; list < offsets.length; list++) {
                for (int start = offsets[list - 1]; start + width < offsets[list]; start += 2 * width) {
                    merges.add(new Merge(start, start + width, Math.min(start + 2 * width, offsets[list])));
                }
            }
            if (merges.isEmpty()) {
                return order;
            }
            order = pass(merges, order, comparisons);
        }
    }

    private static int[] pass(List<Merge> merges, int[] from, Comparisons comparisons) {
        int[] to = from.clone();
        int[] first = new int[merges.size()];
        int[] second = new int[merges.size()];
        for (int open = merges.size(); open > 0; ) {
            for (int i = 0; i < open; i++) {
                first[i] = from[merges.get(i).left];
                second[i] = from[merges.get(i).right];
            }
            long[] inOrder = comparisons.inOrder(first, second, open);
            int count = open;
            open = 0;
            for (int i = 0; i < count; i++) {
                if (!merges.get(i).take(Bits.get(inOrder, i), from, to)) {
                    merges.set(open++, merges.get(i));
                }
            }
        }
        return to;
    }
}
