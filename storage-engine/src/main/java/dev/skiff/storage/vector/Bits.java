package dev.skiff.storage.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Bit sets in arrays of longs, lowest bit first. As validity, a null array means that every bit is set. */
public final class Bits {
    private Bits() {}

    public static int words(int size) {
        return (size + 63) >>> 6;
    }

    public static long[] none(int size) {
        return new long[words(size)];
    }

    public static long[] all(int size) {
        long[] bits = none(size);
        Arrays.fill(bits, -1L);
        return bits;
    }

    public static boolean get(long[] bits, int index) {
        return (bits[index >>> 6] >>> index & 1) != 0;
    }

    public static void set(long[] bits, int index) {
        bits[index >>> 6] |= 1L << index;
    }

    public static void clear(long[] bits, int index) {
        bits[index >>> 6] &= ~(1L << index);
    }

    /** The number of set bits among the first {@code size}. */
    public static int count(long[] bits, int size) {
        int count = 0;
        for (int word = 0; word < words(size); word++) {
            count += Long.bitCount(masked(bits, word, size));
        }
        return count;
    }

    /** Writes the positions of the set bits among the first {@code size} to {@code out}, and returns their number. */
    public static int positions(long[] bits, int size, int[] out) {
        int count = 0;
        for (int word = 0; word < words(size); word++) {
            for (long rest = masked(bits, word, size); rest != 0; rest &= rest - 1) {
                out[count++] = (word << 6) + Long.numberOfTrailingZeros(rest);
            }
        }
        return count;
    }

    /** The position of the last clear bit before {@code end}. There must be one. */
    public static int lastClear(long[] bits, int end) {
        int word = (end - 1) >>> 6;
        long clear = ~bits[word] & (-1L >>> -end);
        while (clear == 0) {
            clear = ~bits[--word];
        }
        return (word << 6) + 63 - Long.numberOfLeadingZeros(clear);
    }

    /** The validity of rows that are valid in both; it may be one of the arguments. */
    public static long @Nullable [] and(long @Nullable [] left, long @Nullable [] right, int size) {
        if (left == null || right == null) {
            return left == null ? right : left;
        }
        long[] both = none(size);
        for (int word = 0; word < both.length; word++) {
            both[word] = left[word] & right[word];
        }
        return both;
    }

    public static long[] gather(long[] bits, int[] positions, int count) {
        long[] picked = none(count);
        for (int first = 0; first < count; first += 64) {
            long word = 0;
            for (int i = Math.min(count, first + 64) - 1; i >= first; i--) {
                int position = positions[i];
                word = word + word + (bits[position >>> 6] >>> position & 1);
            }
            picked[first >>> 6] = word;
        }
        return picked;
    }

    public static long[] slice(long[] bits, int from, int count) {
        long[] part = none(count);
        int first = from >>> 6;
        int shift = from & 63;
        for (int word = 0; word < part.length; word++) {
            int next = first + word + 1;
            long carried = shift == 0 || next == bits.length ? 0 : bits[next] << -shift;
            part[word] = bits[first + word] >>> shift | carried;
        }
        return part;
    }

    private static long masked(long[] bits, int word, int size) {
        int rest = size - (word << 6);
        return rest >= 64 ? bits[word] : bits[word] & ((1L << rest) - 1);
    }
}
