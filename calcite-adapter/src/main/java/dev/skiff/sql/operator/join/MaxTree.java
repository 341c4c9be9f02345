package dev.skiff.sql.operator.join;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/** A row of numbers, in which the next one that reaches a threshold is found in logarithmic time. */
final class MaxTree {
    /** Stands for a number that has been removed, or that never counted. */
    static final long NONE = Long.MIN_VALUE;

    private static final int SHIFT = 4;
    private static final int BLOCK = 1 << SHIFT;

    /**
     * The numbers, then the greatest of each block of them, and so on. Threads that remove numbers at the same time may
     * leave a maximum too high, which costs a search some steps but hides nothing.
     */
    private final AtomicLongArray[] levels;

    MaxTree(long[] numbers) {
        List<AtomicLongArray> built = new ArrayList<>();
        AtomicLongArray level = new AtomicLongArray(numbers);
        built.add(level);
        while (level.length() > BLOCK) {
            long[] greatest = new long[((level.length() - 1) >> SHIFT) + 1];
            for (int block = 0; block < greatest.length; block++) {
                greatest[block] = greatestOf(level, block);
            }
            level = new AtomicLongArray(greatest);
            built.add(level);
        }
        levels = built.toArray(AtomicLongArray[]::new);
    }

    /** The first place from {@code from} on whose number is at least {@code least}; {@code to} if none is before that. */
    int next(int from, int to, long least) {
        int level = 0;
        int node = from;
        while ((long) node << (level * SHIFT) < to) {
            if (levels[level].getOpaque(node) < least) {
                node++;
                while (node % BLOCK == 0 && level + 1 < levels.length) {
                    node >>= SHIFT;
                    level++;
                }
            } else if (level == 0) {
                return node;
            } else {
                node <<= SHIFT;
                level--;
            }
        }
        return to;
    }

    void remove(int place) {
        long greatest = NONE;
        int node = place;
        for (AtomicLongArray level : levels) {
            if (level.get(node) == greatest) {
                return;
            }
            level.set(node, greatest);
            node >>= SHIFT;
            greatest = greatestOf(level, node);
        }
    }

    private static long greatestOf(AtomicLongArray level, int block) {
        long greatest = NONE;
        for (int i = block << SHIFT; i < Math.min(level.length(), (block + 1) << SHIFT); i++) {
            greatest = Math.max(greatest, level.get(i));
        }
        return greatest;
    }
}
