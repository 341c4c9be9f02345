package dev.skiff.storage.read.lookup;

/** Integers as their distances from the least, each in as few bits as the greatest needs. */
final class PackedLongs {
    private final long least;
    private final int width;
    private final long mask;
    private final long[] words;

    PackedLongs(long[] values, int size) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < size; i++) {
            min = Math.min(min, values[i]);
            max = Math.max(max, values[i]);
        }
        least = min;
        width = Long.SIZE - Long.numberOfLeadingZeros((max - min) | 1);
        mask = -1L >>> (Long.SIZE - width);
        // With a spare word at the end, every value can be treated as if it lay in two.
        words = new long[(int) ((long) size * width / Long.SIZE) + 2];
        long pending = 0;
        int filled = 0;
        int word = 0;
        for (int i = 0; i < size; i++) {
            long distance = values[i] - min;
            pending |= distance << filled;
            words[word] = pending;
            filled += width;
            if (filled >= Long.SIZE) {
                filled -= Long.SIZE;
                pending = distance >>> 1 >>> (width - filled - 1);
                word++;
            }
        }
        words[word] = pending;
    }

    static PackedLongs of(int[] values, int size) {
        long[] widened = new long[size];
        for (int i = 0; i < size; i++) {
            widened[i] = values[i];
        }
        return new PackedLongs(widened, size);
    }

    long get(int index) {
        long bit = (long) index * width;
        int word = (int) (bit >>> 6);
        int shift = (int) bit & 63;
        return least + ((words[word] >>> shift | words[word + 1] << 1 << (63 - shift)) & mask);
    }

    long heapBytes() {
        return (long) Long.BYTES * words.length;
    }
}
