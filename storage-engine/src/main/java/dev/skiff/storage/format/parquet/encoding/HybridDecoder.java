package dev.skiff.storage.format.parquet.encoding;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.vector.Bits;
import java.util.Arrays;

/** The RLE encoding of levels, dictionary ids and booleans: runs of one value, mixed with runs of bit-packed values. */
public final class HybridDecoder implements ValueDecoder {
    private static final int REPEATED = -1;

    private final ByteSource source;
    private final int width;
    private final int mask;
    private final int max;

    private int runLength;
    private int runPosition;
    private int packedStart = REPEATED;
    private int repeated;

    /** A value above {@code max} is reported as corruption. */
    public HybridDecoder(ByteSource source, int width, int max) {
        Corruption.check(width <= Integer.SIZE, "a page has values of more than 32 bits");
        this.source = source;
        this.width = width;
        this.mask = (int) ((1L << width) - 1);
        this.max = max;
    }

    /** PLAIN booleans, which are one packed run without a header. */
    static HybridDecoder ofPackedBits(ByteSource source) {
        HybridDecoder decoder = new HybridDecoder(source, 1, 1);
        decoder.startPackedRun(source.remaining());
        return decoder;
    }

    /** Whether the next {@code count} values are known, without decoding them, to be the maximum. */
    public boolean repeatsMax(int count) {
        if (runPosition == runLength) {
            nextRun();
        }
        return packedStart == REPEATED && repeated == max && runLength - runPosition >= count;
    }

    @Override
    public void read(ValueBuffer out, int count) {
        out.reserve(count);
        read(((ValueBuffer.Ints) out).values, out.size, count);
        out.size += count;
    }

    public void read(int[] out, int from, int count) {
        int end = from + count;
        for (int next = from; next < end; ) {
            if (runPosition == runLength) {
                nextRun();
            }
            int step = Math.min(end - next, runLength - runPosition);
            if (packedStart == REPEATED) {
                Arrays.fill(out, next, next + step, repeated);
            } else {
                unpack(out, next, step);
            }
            runPosition += step;
            next += step;
        }
        checkRange(out, from, end);
    }

    /** For values of one bit: the next {@code count} as the first bits of {@code out}, whose last word is filled up with zeros. */
    public void readBits(long[] out, int count) {
        Arrays.fill(out, 0, Bits.words(count), 0);
        for (int next = 0; next < count; ) {
            if (runPosition == runLength) {
                nextRun();
            }
            // A step stays within a word of the result, and within what one load holds wherever in a byte it starts.
            int step = Math.min(
                    Math.min(count - next, runLength - runPosition),
                    Math.min(Long.SIZE - (next & 63), Long.SIZE - Byte.SIZE));
            long bits = packedStart == REPEATED
                    ? -repeated
                    : Words.getLong(source.data, packedStart + (runPosition >>> 3)) >>> (runPosition & 7);
            out[next >>> 6] |= (bits & ((1L << step) - 1)) << next;
            runPosition += step;
            next += step;
        }
    }

    @Override
    public void skip(int count) {
        int rest = count;
        while (rest > runLength - runPosition) {
            rest -= runLength - runPosition;
            nextRun();
        }
        runPosition += rest;
    }

    @Override
    public void select(ValueBuffer out, int[] positions, int from, int to, int base) {
        out.reserve(to - from);
        int[] values = ((ValueBuffer.Ints) out).values;
        int shift = out.size - from;
        // Where the current run starts, counted as the positions are.
        long runStart = (long) base - runPosition;
        for (int next = from; next < to; ) {
            while (positions[next] >= runStart + runLength) {
                runStart += runLength;
                nextRun();
            }
            int start = (int) runStart;
            int end = (int) Math.min(Integer.MAX_VALUE, runStart + runLength);
            if (packedStart == REPEATED) {
                for (; next < to && positions[next] < end; next++) {
                    values[shift + next] = repeated;
                }
            } else {
                for (; next < to && positions[next] < end; next++) {
                    values[shift + next] = packed(positions[next] - start);
                }
            }
        }
        runPosition = (int) (positions[to - 1] + 1 - runStart);
        checkRange(values, out.size, shift + to);
        out.size += to - from;
    }

    private void nextRun() {
        long header = source.readVarint();
        Corruption.check(header >>> 32 == 0, "a run in a page is too long");
        if ((header & 1) == 1) {
            startPackedRun(header >>> 1);
            return;
        }
        repeated = Words.getInt(source.data, source.take((width + 7) >>> 3)) & mask;
        packedStart = REPEATED;
        runLength = (int) (header >>> 1);
        runPosition = 0;
    }

    private void startPackedRun(long groups) {
        // Some writers leave out the bytes that would only pad the last group.
        long bytes = Math.min(groups * width, source.remaining());
        Corruption.check(groups == 0 || width == 0 || bytes > 0, "a page ends before its values do");
        packedStart = source.take(bytes);
        runLength = (int) Math.min(Integer.MAX_VALUE, width == 0 ? 8 * groups : 8 * bytes / width);
        runPosition = 0;
    }

    private int packed(int index) {
        long bit = (long) index * width;
        return (int) (Words.getLong(source.data, packedStart + (int) (bit >>> 3)) >>> (bit & 7)) & mask;
    }

    private void unpack(int[] out, int from, int count) {
        int done = 0;
        if (width <= 16) {
            for (; done < count && (runPosition + done & 7) != 0; done++) {
                out[from + done] = packed(runPosition + done);
            }
            int groups = (count - done) >>> 3;
            unpackGroups(packedStart + ((runPosition + done) >>> 3) * width, out, from + done, groups);
            done += 8 * groups;
        }
        for (; done < count; done++) {
            out[from + done] = packed(runPosition + done);
        }
    }

    /** Eight values of up to 16 bits start on a byte, and two loads hold them all. */
    private void unpackGroups(int start, int[] out, int from, int groups) {
        byte[] data = source.data;
        int bits = width;
        int valueMask = mask;
        for (int group = 0; group < groups; group++) {
            int position = start + group * bits;
            long low = Words.getLong(data, position);
            long high = Words.getLong(data, position + (bits >>> 1)) >>> ((bits & 1) << 2);
            int at = from + 8 * group;
            out[at] = (int) low & valueMask;
            out[at + 1] = (int) (low >>>= bits) & valueMask;
            out[at + 2] = (int) (low >>>= bits) & valueMask;
            out[at + 3] = (int) (low >>> bits) & valueMask;
            out[at + 4] = (int) high & valueMask;
            out[at + 5] = (int) (high >>>= bits) & valueMask;
            out[at + 6] = (int) (high >>>= bits) & valueMask;
            out[at + 7] = (int) (high >>> bits) & valueMask;
        }
    }

    private void checkRange(int[] values, int from, int to) {
        if (mask >= 0 && mask <= max) {
            return;
        }
        int limit = max;
        int signs = 0;
        for (int i = from; i < to; i++) {
            signs |= values[i] | (limit - values[i]);
        }
        Corruption.check(signs >= 0, "a page has a level or dictionary id that is out of range");
    }
}
