package dev.skiff.storage.format.parquet.encoding;

/** Writes what {@link HybridDecoder} reads. */
public final class HybridEncoder {
    /** A run pays for its two headers, and for breaking up the packed values around it, from about this many bits. */
    private static final int MIN_RUN_BITS = 64;

    private HybridEncoder() {}

    public static void encode(int[] values, int count, int width, ByteSink out) {
        int minRun = Math.max(8, MIN_RUN_BITS / Math.max(1, width));
        int written = 0;
        // Packed values come in groups of eight, so a run can only start where a group would.
        for (int start = 0; start < count; ) {
            int end = start + 1;
            while (end < count && values[end] == values[start]) {
                end++;
            }
            if (end - start >= minRun || end - start == count) {
                pack(values, written, start, width, out);
                repeat(values[start], end - start, width, out);
                written = end;
                start = end;
            } else {
                start += Math.max(8, (end - start) & ~7);
            }
        }
        pack(values, written, count, width, out);
    }

    public static void repeat(int value, int count, int width, ByteSink out) {
        out.writeVarint(count << 1);
        int start = out.extend((width + 7) >>> 3);
        Words.putInt(out.data, start, value);
    }

    /** The values' bits without a header, padded to a whole group of eight. */
    public static void packBits(int[] values, int from, int to, int width, ByteSink out) {
        int position = out.extend((long) ((to - from + 7) >>> 3) * width);
        byte[] data = out.data;
        long pending = 0;
        int pendingBits = 0;
        for (int i = from; i < to; i++) {
            pending |= (long) values[i] << pendingBits;
            pendingBits += width;
            if (pendingBits >= Integer.SIZE) {
                Words.putInt(data, position, (int) pending);
                position += Integer.BYTES;
                pending >>>= Integer.SIZE;
                pendingBits -= Integer.SIZE;
            }
        }
        for (; position < out.size; pending >>>= Byte.SIZE) {
            data[position++] = (byte) pending;
        }
    }

    private static void pack(int[] values, int from, int to, int width, ByteSink out) {
        if (from < to) {
            out.writeVarint((to - from + 7) >>> 3 << 1 | 1);
            packBits(values, from, to, width, out);
        }
    }
}
