package dev.skiff.storage.codec;

import net.jpountz.xxhash.XXHash64;
import net.jpountz.xxhash.XXHashFactory;

/** XXH64 with the seed 0, which Bloom filters use. */
public final class XxHash {
    private static final XXHash64 HASH = XXHashFactory.safeInstance().hash64();

    private XxHash() {}

    public static long of(byte[] bytes, int from, int length) {
        return HASH.hash(bytes, from, length, 0);
    }
}
