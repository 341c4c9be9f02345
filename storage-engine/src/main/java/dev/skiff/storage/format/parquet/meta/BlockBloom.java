package dev.skiff.storage.format.parquet.meta;

import dev.skiff.storage.codec.XxHash;
import dev.skiff.storage.format.parquet.encoding.ValueBuffer;
import dev.skiff.storage.format.parquet.encoding.Words;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Parquet's Bloom filter. A value's hash chooses a block of eight words, and one bit in each of them. */
public final class BlockBloom {
    public static final int BLOCK_BYTES = 32;

    private static final int WORDS = 8;

    /** The format's multipliers, one for each word. */
    private static final int[] SALTS = {
        0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31
    };

    private final byte[] number = new byte[Long.BYTES];
    private final double falsePositives;
    private int[] words;

    /** A filter of at most this size, which shrinks at the end for as long as it stays that accurate. */
    public BlockBloom(int mostBytes, double falsePositives) {
        this.falsePositives = falsePositives;
        words = new int[Integer.highestOneBit(Math.max(BLOCK_BYTES, mostBytes)) / Integer.BYTES];
    }

    /** Where the block of a hash starts, in a filter of so many bytes. */
    public static int blockStart(long hash, int filterBytes) {
        return (int) (((hash >>> Integer.SIZE) * (filterBytes / BLOCK_BYTES)) >>> Integer.SIZE) * BLOCK_BYTES;
    }

    public static boolean mayHave(long hash, byte[] bytes, int blockStart) {
        return IntStream.range(0, WORDS)
                .allMatch(word -> (Words.getInt(bytes, blockStart + word * Integer.BYTES) & bit(hash, word)) != 0);
    }

    /** Adds the hashes of the values' PLAIN bytes. */
    public void add(ValueBuffer values) {
        for (int i = 0; i < values.size; i++) {
            long hash = hash(values, i);
            int first = blockStart(hash, bytes()) / Integer.BYTES;
            for (int word = 0; word < WORDS; word++) {
                words[first + word] |= bit(hash, word);
            }
        }
    }

    public int bytes() {
        return words.length * Integer.BYTES;
    }

    /** Two neighbouring blocks together are the block that a filter of half the size would have. */
    public byte[] finish() {
        while (words.length > WORDS) {
            int[] half = new int[words.length / 2];
            Arrays.setAll(
                    half,
                    i -> words[i / WORDS * 2 * WORDS + i % WORDS] | words[(i / WORDS * 2 + 1) * WORDS + i % WORDS]);
            if (errorRate(half) > falsePositives) {
                break;
            }
            words = half;
        }
        ByteBuffer bytes = ByteBuffer.allocate(bytes()).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asIntBuffer().put(words);
        return bytes.array();
    }

    private long hash(ValueBuffer values, int index) {
        if (values instanceof ValueBuffer.Binaries binaries) {
            return XxHash.of(binaries.data, binaries.offsets[index], binaries.length(index));
        }
        if (values instanceof ValueBuffer.Ints ints) {
            Words.putInt(number, 0, ints.values[index]);
            return XxHash.of(number, 0, Integer.BYTES);
        }
        Words.putLong(number, 0, ((ValueBuffer.Longs) values).values[index]);
        return XxHash.of(number, 0, Long.BYTES);
    }

    private static int bit(long hash, int word) {
        return 1 << (((int) hash * SALTS[word]) >>> 27);
    }

    private static double errorRate(int[] words) {
        double sum = 0;
        for (int first = 0; first < words.length; first += WORDS) {
            double hit = 1;
            for (int word = 0; word < WORDS; word++) {
                hit *= Integer.bitCount(words[first + word]) / (double) Integer.SIZE;
            }
            sum += hit;
        }
        return sum * WORDS / words.length;
    }
}
