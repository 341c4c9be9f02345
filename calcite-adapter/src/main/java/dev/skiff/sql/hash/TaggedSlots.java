package dev.skiff.sql.hash;

/**
 * The slots of an open-addressing table whose keys are stored elsewhere. A slot holds the high half of a key's hash
 * beside its id, so most mismatches never touch the key, and growing needs no key at all.
 */
final class TaggedSlots {
    private static final long TAG_BITS = 0xFFFFFFFF00000000L;

    /** A table of more bytes than this is unlikely to be in the processor's cache. */
    static final int CACHED_BYTES = 512 << 10;

    private long[] slots = new long[16];
    private int shift = 64 - 4;

    /** Keeps the table at most half full with this many keys. */
    void reserve(long keys) {
        if (2 * keys <= slots.length) {
            return;
        }
        long[] old = slots;
        int bits = 64 - Long.numberOfLeadingZeros(2 * keys - 1);
        slots = new long[ArraySizes.checked(1L << bits)];
        shift = 64 - bits;
        for (long entry : old) {
            if (entry != 0) {
                int slot = home(entry);
                while (slots[slot] != 0) {
                    slot = after(slot);
                }
                slots[slot] = entry;
            }
        }
    }

    /**
     * Fetches the home slots of the hashes into the cache, and writes the id in each, or 0 if it is another key's. This
     * loop has no branch, so the processor waits for many slots at once; a lookup would wait for one after the other.
     */
    void fetch(long[] hashes, int[] likelyIds) {
        for (int row = 0; row < likelyIds.length; row++) {
            long entry = slots[home(hashes[row])];
            int sameTag = (int) ((((entry ^ hashes[row]) >>> 32) - 1) >> 63);
            likelyIds[row] = Math.max(0, ((int) entry & sameTag) - 1);
        }
    }

    int home(long hash) {
        return (int) (hash >>> shift);
    }

    int after(int slot) {
        return (slot + 1) & (slots.length - 1);
    }

    /** The first slot from this one on that is free or may hold the key with this hash. */
    int candidate(int from, long hash) {
        int slot = from;
        while (slots[slot] != 0 && ((slots[slot] ^ hash) & TAG_BITS) != 0) {
            slot = after(slot);
        }
        return slot;
    }

    /** The id in a slot, or {@link KeyTable#ABSENT} if it is free. */
    int id(int slot) {
        return (int) slots[slot] - 1;
    }

    void set(int slot, long hash, int id) {
        slots[slot] = (hash & TAG_BITS) | (id + 1);
    }

    long retainedBytes() {
        return 8L * slots.length;
    }
}
