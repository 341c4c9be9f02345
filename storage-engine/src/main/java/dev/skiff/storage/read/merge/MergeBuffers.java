package dev.skiff.storage.read.merge;

import dev.skiff.storage.merge.RunMerger;
import java.util.HashMap;
import java.util.Map;

/** What the windows of one merge reuse. Fresh arrays for each window would cost more than the merging does. */
final class MergeBuffers {
    private final RunMerger merger = new RunMerger();
    private final Map<Integer, Interleaver> interleavers = new HashMap<>();
    private long[] codes = new long[0];
    private int[] sliceOfRecord = new int[0];

    private int[] routedPlaces = new int[0];

    /** Makes every array hold at least one element for each record. */
    void reserve(int records) {
        if (codes.length < records) {
            int capacity = Math.max(records, 2 * codes.length);
            codes = new long[capacity];
            sliceOfRecord = new int[capacity];

            routedPlaces = new int[capacity];
        }
    }

    /** These arrays, and about as much again in the merger. */
    long retainedBytes() {
        return (long) codes.length * (Long.BYTES + 2 * Integer.BYTES) * 2;
    }

    RunMerger merger() {
        return merger;
    }

    Interleaver interleaver(int column) {
        return interleavers.computeIfAbsent(column, key -> new Interleaver());
    }

    long[] codes() {
        return codes;
    }

    int[] sliceOfRecord() {
        return sliceOfRecord;
    }

    int[] routedPlaces() {
        return routedPlaces;
    }
}
