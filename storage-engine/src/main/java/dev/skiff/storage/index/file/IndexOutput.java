package dev.skiff.storage.index.file;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import org.roaringbitmap.RoaringBitmap;

/** A part of an index that is being put together in memory. Numbers are big-endian. */
final class IndexOutput extends ByteArrayOutputStream {
    IndexOutput putByte(int value) {
        write(value);
        return this;
    }

    IndexOutput putInt(int value) {
        return putNumber(value, Integer.BYTES);
    }

    IndexOutput putNumber(long value, int bytes) {
        for (int shift = Byte.SIZE * (bytes - 1); shift >= 0; shift -= Byte.SIZE) {
            write((int) (value >> shift));
        }
        return this;
    }

    IndexOutput put(byte[] bytes) {
        writeBytes(bytes);
        return this;
    }

    IndexOutput put(IndexOutput part) {
        write(part.buf, 0, part.count);
        return this;
    }

    /** The part's length, and then the part. */
    IndexOutput putSized(IndexOutput part) {
        return putInt(part.size()).put(part);
    }

    /** Returns the number of bytes that it took. */
    int putBitmap(RoaringBitmap rows) {
        rows.runOptimize();
        ByteBuffer bytes = ByteBuffer.allocate(rows.serializedSizeInBytes());
        rows.serialize(bytes);
        put(bytes.array());
        return bytes.capacity();
    }
}
