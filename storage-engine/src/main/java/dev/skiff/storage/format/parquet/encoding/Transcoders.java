package dev.skiff.storage.format.parquet.encoding;

import dev.skiff.storage.format.Corruption;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** Rewrites the encodings that cannot skip a value without decoding it, a page at a time, into those that can. */
public final class Transcoders {
    private Transcoders() {}

    /** The page's values, of which there are at most {@code maxCount}, in the PLAIN encoding. */
    public static ByteSource toPlain(Encoding encoding, StoredType type, ByteSource source, int maxCount) {
        if (source.remaining() == 0) {
            return source;
        }
        Type physical = type.physical();
        boolean fits = switch (encoding) {
            case DELTA_BINARY_PACKED -> physical == Type.INT32 || physical == Type.INT64;
            case DELTA_LENGTH_BYTE_ARRAY -> physical == Type.BYTE_ARRAY;
            case DELTA_BYTE_ARRAY -> physical == Type.BYTE_ARRAY || physical == Type.FIXED_LEN_BYTE_ARRAY;
            case BYTE_STREAM_SPLIT -> type.width() > 0;
            default -> false;
        };
        if (!fits) {
            throw new Corruption("a page of " + physical + " values has the encoding " + encoding);
        }
        return switch (encoding) {
            case DELTA_BINARY_PACKED -> integers(deltas(source, maxCount), type.width());
            case DELTA_LENGTH_BYTE_ARRAY -> byteStrings(new long[0], deltas(source, maxCount), source, 0);
            case DELTA_BYTE_ARRAY ->
                byteStrings(deltas(source, maxCount), deltas(source, maxCount), source, type.width());
            default -> interleaved(source, type.width());
        };
    }

    /** The old BIT_PACKED levels, highest bit first, in the RLE encoding. */
    public static ByteSource levelsToHybrid(ByteSource source, int count, int width) {
        int start = source.take(((long) count * width + 7) >>> 3);
        int[] levels = new int[count];
        long bit = 0;
        for (int i = 0; i < count; i++, bit += width) {
            long word = Long.reverseBytes(Words.getLong(source.data, start + (int) (bit >>> 3)));
            levels[i] = (int) (word << (bit & 7) >>> -width);
        }
        ByteSink hybrid = new ByteSink();
        HybridEncoder.encode(levels, count, width, hybrid);
        return hybrid.asSource();
    }

    /** DELTA_BINARY_PACKED. Sums wrap around, so 32-bit values are right in their low half. */
    private static long[] deltas(ByteSource source, int maxCount) {
        long blockSize = source.readVarint();
        long miniblocks = source.readVarint();
        long count = source.readVarint();
        long first = source.readZigzag();
        Corruption.check(
                miniblocks > 0
                        && blockSize > 0
                        && blockSize <= Integer.MAX_VALUE
                        && miniblocks <= blockSize
                        && blockSize % (8 * miniblocks) == 0
                        && count >= 0
                        && count <= maxCount,
                "a page has an impossible delta header");
        long[] values = new long[(int) count];
        if (count > 0) {
            values[0] = first;
        }
        int miniblockSize = (int) (blockSize / miniblocks);
        for (int done = 1; done < count; ) {
            long minDelta = source.readZigzag();
            int widths = source.take(miniblocks);
            for (int miniblock = 0; miniblock < miniblocks && done < count; miniblock++) {
                int width = source.data[widths + miniblock] & 0xff;
                Corruption.check(width <= Long.SIZE, "a page has deltas of more than 64 bits");
                int step = Math.min(miniblockSize, values.length - done);
                int start = source.take(((long) step * width + 7) >>> 3);
                source.position = (int) Math.min(source.end, start + (long) miniblockSize / 8 * width);
                addDeltas(source.data, start, width, minDelta, values, done, step);
                done += step;
            }
        }
        return values;
    }

    private static void addDeltas(
            byte[] data, int start, int width, long minDelta, long[] values, int from, int count) {
        long mask = width == 0 ? 0 : -1L >>> -width;
        long value = values[from - 1];
        long bit = 0;
        for (int i = from; i < from + count; i++, bit += width) {
            int position = start + (int) (bit >>> 3);
            int shift = (int) bit & 7;
            long delta = Words.getLong(data, position) >>> shift;
            if (width + shift > Long.SIZE) {
                delta |= (long) data[position + 8] << -shift;
            }
            value += minDelta + (delta & mask);
            values[i] = value;
        }
    }

    private static ByteSource integers(long[] values, int width) {
        ByteSink plain = new ByteSink();
        plain.extend((long) width * values.length);
        for (int i = 0; i < values.length; i++) {
            Words.putLong(plain.data, i * width, values[i]);
        }
        return plain.asSource();
    }

    /**
     * Values that are a prefix of the one before and a suffix from the source.
     *
     * @param prefixes empty if no value has one
     * @param width the length of every value, or 0 if each is to be written with its length
     */
    private static ByteSource byteStrings(long[] prefixes, long[] suffixes, ByteSource source, int width) {
        Corruption.check(
                prefixes.length == 0 || prefixes.length == suffixes.length,
                "a page's prefixes and suffixes differ in number");
        ByteSink plain = new ByteSink();
        plain.reserve(source.remaining() + 4L * suffixes.length);
        int previous = 0;
        for (int i = 0; i < suffixes.length; i++) {
            int prefix = prefixes.length == 0 ? 0 : (int) prefixes[i];
            int suffix = (int) suffixes[i];
            int suffixStart = source.take(suffix);
            Corruption.check(
                    prefix >= 0 && prefix <= plain.size - previous && (width == 0 || prefix + suffix == width),
                    "a value in a page has an impossible length");
            if (width == 0) {
                plain.writeInt(prefix + suffix);
            }
            int start = plain.extend((long) prefix + suffix);
            System.arraycopy(plain.data, previous, plain.data, start, prefix);
            System.arraycopy(source.data, suffixStart, plain.data, start + prefix, suffix);
            previous = start;
        }
        return plain.asSource();
    }

    /** BYTE_STREAM_SPLIT: all the values' first bytes, then all their second bytes, and so on. */
    private static ByteSource interleaved(ByteSource source, int width) {
        Corruption.check(source.remaining() % width == 0, "a page ends in the middle of a value");
        int count = source.remaining() / width;
        byte[] plain = new byte[source.remaining() + Words.PADDING];
        for (int stream = 0; stream < width; stream++) {
            int start = source.take(count);
            for (int i = 0; i < count; i++) {
                plain[i * width + stream] = source.data[start + i];
            }
        }
        return new ByteSource(plain, 0, count * width);
    }
}
