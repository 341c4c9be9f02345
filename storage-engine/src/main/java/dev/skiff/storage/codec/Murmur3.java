package dev.skiff.storage.codec;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** 32-bit Murmur3 as Paimon and Spark have it. The libraries' standard form treats the last bytes otherwise. */
public final class Murmur3 {
    private Murmur3() {}

    /** Each byte after the last whole block counts as a block. */
    public static int of(byte[] bytes, int from, int length, int seed) {
        ByteBuffer rest = ByteBuffer.wrap(bytes, from, length).order(ByteOrder.LITTLE_ENDIAN);
        int state = seed;
        while (rest.hasRemaining()) {
            state = mix(state, rest.remaining() >= Integer.BYTES ? rest.getInt() : rest.get());
        }
        return finish(state, length);
    }

    public static int mix(int state, int block) {
        int scrambled = Integer.rotateLeft(block * 0xcc9e2d51, 15) * 0x1b873593;
        return Integer.rotateLeft(state ^ scrambled, 13) * 5 + 0xe6546b64;
    }

    public static int finish(int state, int length) {
        int hash = state ^ length;
        hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
        hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
        return hash ^ (hash >>> 16);
    }
}
