package dev.skiff.storage.format.parquet.encoding;

import dev.skiff.storage.format.Corruption;

/** A position in a part of a padded buffer. Buffers are reused, so what lies past the end is stale, not zero. */
public final class ByteSource {
    public final byte[] data;
    final int end;
    public int position;

    public ByteSource(byte[] data, int from, int length) {
        this.data = data;
        this.position = from;
        this.end = from + length;
    }

    public int remaining() {
        return end - position;
    }

    /** Moves past that many bytes, and returns where they start. */
    int take(long length) {
        Corruption.check(length >= 0 && length <= remaining(), "a page ends before its values do");
        int start = position;
        position += (int) length;
        return start;
    }

    public ByteSource split(long length) {
        return new ByteSource(data, take(length), (int) length);
    }

    public int readByte() {
        return data[take(1)] & 0xff;
    }

    public int readInt() {
        return Words.getInt(data, take(Integer.BYTES));
    }

    long readVarint() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int part = readByte();
            value |= (long) (part & 0x7f) << shift;
            if (part < 0x80) {
                return value;
            }
        }
        throw new Corruption("a number in a page is too long");
    }

    long readZigzag() {
        long value = readVarint();
        return value >>> 1 ^ -(value & 1);
    }
}
