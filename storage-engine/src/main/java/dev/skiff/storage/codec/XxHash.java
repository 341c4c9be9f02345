package dev.skiff.storage.codec;

import net.jpountz.xxhash.XXHash64;
import net.jpountz.xxhash.XXHashFactory;

/** XXH64. */
public final class XxHash {
    private static final XXHash64 HASH = XXHashFactory.safeInstance().hash64();

    private XxHash() {}

    /** With the seed 0, which Bloom filters use. */
    public static long of(byte[] bytes, int from, int length) {
        return of(bytes, from, length, 0);
    }

    public static long of(byte[] bytes, int from, int length, long seed) {
        return HASH.hash(bytes, from, length, seed);
    }
}
