package dev.skiff.storage.write.route;

import java.util.Arrays;

/** A map from key hashes to buckets, for as many distinct hashes as it was made for. */
final class HashBuckets {
    static final int ABSENT = -2;
    static final int UNASSIGNED = -1;

    private final int[] hashes;
    private final int[] buckets;
    private final int shift;

    HashBuckets(int capacity) {
        int slots = Integer.highestOneBit(Math.max(2, capacity + capacity / 2)) << 1;
        hashes = new int[slots];
        buckets = new int[slots];
        shift = Integer.numberOfLeadingZeros(slots) + 1;
        Arrays.fill(buckets, ABSENT);
    }

    int get(int hash) {
        return buckets[slotOf(hash)];
    }

    void put(int hash, int bucket) {
        int slot = slotOf(hash);
        hashes[slot] = hash;
        buckets[slot] = bucket;
    }

    private int slotOf(int hash) {
        int slot = (hash * 0x9E3779B9) >>> shift;
        while (buckets[slot] != ABSENT && hashes[slot] != hash) {
            slot = (slot + 1) & (hashes.length - 1);
        }
        return slot;
    }
}
