package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.hash.ArraySizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** Words in no order, which can tell in linear time what would stand at a place if they were sorted. */
final class WordBag {
    /** An array grows up to this length, and then another is begun, so that many words are not copied again and again. */
    private static final int CHUNK_WORDS = 1 << 12;

    private static final int SORTED_WORDS = 24;
    private static final int MAX_DIGIT_BITS = 11;

    private long[] open = new long[2];
    private int used;
    private List<long[]> full = List.of();

    int size() {
        return ArraySizes.checked((long) full.size() * CHUNK_WORDS + used);
    }

    void add(long word) {
        if (used == open.length) {
            makeRoom();
        }
        open[used++] = word;
    }

    void addAll(long[] words, int from, int to) {
        for (int next = from; next < to; ) {
            if (used == open.length) {
                makeRoom();
            }
            int count = Math.min(to - next, open.length - used);
            System.arraycopy(words, next, open, used, count);
            used += count;
            next += count;
        }
    }

    private void makeRoom() {
        if (used < CHUNK_WORDS) {
            open = Arrays.copyOf(open, 2 * used);
            return;
        }
        if (full.isEmpty()) {
            full = new ArrayList<>();
        }
        full.add(open);
        open = new long[CHUNK_WORDS];
        used = 0;
    }

    void copyTo(long[] target, int at) {
        for (int chunk = 0; chunk <= full.size(); chunk++) {
            System.arraycopy(words(chunk), 0, target, at + chunk * CHUNK_WORDS, length(chunk));
        }
    }

    /** Counts the words in equal slices of their range, and goes on with the one slice that has the place. */
    long at(int place) {
        if (size() <= SORTED_WORDS) {
            long[] sorted = Arrays.copyOf(open, used);
            Arrays.sort(sorted);
            return sorted[place];
        }
        long[] range = {open[0], open[0]};
        forEachChunk((words, length) -> widen(range, words, length));
        long min = range[0];
        if (min == range[1]) {
            return min;
        }
        int bits = Math.min(MAX_DIGIT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(size()));
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(range[1] - min) - bits);
        int[] counts = new int[1 << bits];
        forEachChunk((words, length) -> {
            for (int i = 0; i < length; i++) {
                counts[(int) ((words[i] - min) >>> shift)]++;
            }
        });
        int slice = 0;
        int rest = place;
        while (rest >= counts[slice]) {
            rest -= counts[slice++];
        }
        return slice(min, shift, slice).at(rest);
    }

    private static void widen(long[] range, long[] words, int length) {
        for (int i = 0; i < length; i++) {
            if (words[i] < range[0]) {
                range[0] = words[i];
            } else if (words[i] > range[1]) {
                range[1] = words[i];
            }
        }
    }

    private WordBag slice(long min, int shift, int slice) {
        WordBag kept = new WordBag();
        forEachChunk((words, length) -> {
            for (int i = 0; i < length; i++) {
                if ((words[i] - min) >>> shift == slice) {
                    kept.add(words[i]);
                }
            }
        });
        return kept;
    }

    /** The word at the next place, given the one at this. */
    long after(int place, long word) {
        int upToWord = 0;
        long next = Long.MAX_VALUE;
        for (int chunk = 0; chunk <= full.size(); chunk++) {
            long[] words = words(chunk);
            for (int i = 0, length = length(chunk); i < length; i++) {
                boolean later = words[i] > word;
                upToWord += later ? 0 : 1;
                next = Math.min(next, later ? words[i] : Long.MAX_VALUE);
            }
        }
        return upToWord > place + 1 ? word : next;
    }

    private void forEachChunk(ObjIntConsumer<long[]> action) {
        for (int chunk = 0; chunk <= full.size(); chunk++) {
            action.accept(words(chunk), length(chunk));
        }
    }

    private long[] words(int chunk) {
        return chunk < full.size() ? full.get(chunk) : open;
    }

    private int length(int chunk) {
        return chunk < full.size() ? CHUNK_WORDS : used;
    }
}
