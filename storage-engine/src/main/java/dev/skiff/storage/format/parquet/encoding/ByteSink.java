package dev.skiff.storage.format.parquet.encoding;

import java.util.Arrays;

/** A growing, padded buffer. */
public final class ByteSink {
    public byte[] data = new byte[Words.PADDING];
    public int size;

    /** Makes room for that many more bytes. It may replace {@link #data}. */
    public void reserve(long length) {
        long needed = size + length + Words.PADDING;
        if (needed > data.length) {
            data = Arrays.copyOf(data, ValueBuffer.grownLength(data.length, needed));
        }
    }

    /** Adds that many bytes for the caller to fill, and returns where they start. It may replace {@link #data}. */
    public int extend(long length) {
        reserve(length);
        int start = size;
        size += (int) length;
        return start;
    }

    public void write(byte[] source, int from, int length) {
        int start = extend(length);
        System.arraycopy(source, from, data, start, length);
    }

    public void writeByte(int value) {
        int start = extend(1);
        data[start] = (byte) value;
    }

    void writeInt(int value) {
        int start = extend(Integer.BYTES);
        Words.putInt(data, start, value);
    }

    void writeVarint(int value) {
        int rest = value;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            writeByte(rest | 0x80);
        }
        writeByte(rest);
    }

    public ByteSource asSource() {
        return new ByteSource(data, 0, size);
    }
}
