package dev.skiff.storage.index.file;

import dev.skiff.storage.codec.XxHash;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.Bytes;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The body of a {@code bloom-filter} index: the number of probes, and then the bits. */
final class BloomIndex implements IndexBody {
    private static final int HEADER = Integer.BYTES;
    private static final double MOST_BITS = Integer.MAX_VALUE - Byte.SIZE;

    private final IndexKeys keys;
    private final ByteBuffer body;

    BloomIndex(IndexKeys keys, int items, double falsePositives) {
        this.keys = keys;
        int bytes = bytesFor(items, falsePositives);
        int probes = (int) Math.max(1, Math.round((double) bytes * Byte.SIZE / items * Math.log(2)));
        body = ByteBuffer.allocate(HEADER + bytes).putInt(0, probes);
    }

    static int bytesFor(int items, double falsePositives) {
        return (int) Math.min(MOST_BITS, -Math.log(falsePositives) * items / Math.pow(Math.log(2), 2)) / Byte.SIZE + 1;
    }

    static boolean mayHaveAny(ByteBuffer body, IndexKeys keys, Predicate.Leaf leaf) {
        return Objects.requireNonNull(leaf.values()).stream().anyMatch(value -> {
            long hash = hash(keys.of(value), keys);
            return IntStream.rangeClosed(1, body.getInt(0))
                    .map(probe -> bitOf(hash, probe, body))
                    .allMatch(bit -> ((body.get(HEADER + bit / Byte.SIZE) >> (bit % Byte.SIZE)) & 1) != 0);
        });
    }

    @Override
    public void add(@Nullable Object key) {
        if (key != null) {
            long hash = hash(key, keys);
            byte[] bytes = body.array();
            for (int probe = body.getInt(0); probe > 0; probe--) {
                int bit = bitOf(hash, probe, body);
                bytes[HEADER + bit / Byte.SIZE] |= (byte) (1 << (bit % Byte.SIZE));
            }
        }
    }

    @Override
    public long heapBytes() {
        return 2L * body.capacity();
    }

    @Override
    public byte[] finish() {
        return body.array();
    }

    private static int bitOf(long hash, int probe, ByteBuffer body) {
        int mixed = (int) hash + probe * (int) (hash >>> Integer.SIZE);
        return Math.max(mixed, ~mixed) % ((body.capacity() - HEADER) * Byte.SIZE);
    }

    /** Numbers go through Thomas Wang's 64-bit mix, whose shifts Paimon makes signed. */
    private static long hash(Object key, IndexKeys keys) {
        if (key instanceof Bytes bytes) {
            return XxHash.of(bytes.array(), 0, bytes.array().length);
        }
        long mixed = keys.bits(key) * ((1 << 21) - 1) - 1;
        mixed = (mixed ^ (mixed >> 24)) * 265;
        mixed = (mixed ^ (mixed >> 14)) * 21;
        return (mixed ^ (mixed >> 28)) * ((1L << 31) + 1);
    }
}
