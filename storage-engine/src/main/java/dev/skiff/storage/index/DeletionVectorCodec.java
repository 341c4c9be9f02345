package dev.skiff.storage.index;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import org.roaringbitmap.RoaringBitmap;

/** One vector in a file: the size of its body, the body, and the body's CRC-32. The body's magic tells its width. */
final class DeletionVectorCodec {
    /** The size before the body and the checksum after it. */
    static final int FRAME_BYTES = 8;

    private static final int MAGIC_32 = 1581511376;
    /** This one is stored little-endian, like all that follows it. */
    private static final int MAGIC_64 = Integer.reverseBytes(1681511377);

    private DeletionVectorCodec() {}

    static byte[] encode(DeletionVector vector, boolean bitmap64) {
        RoaringBitmap bitmap = vector.positions().clone();
        bitmap.runOptimize();
        int bodySize = Integer.BYTES + (bitmap64 ? Long.BYTES + Integer.BYTES : 0) + bitmap.serializedSizeInBytes();
        ByteBuffer out = ByteBuffer.allocate(bodySize + FRAME_BYTES).putInt(bodySize);
        out.putInt(bitmap64 ? MAGIC_64 : MAGIC_32).order(ByteOrder.LITTLE_ENDIAN);
        if (bitmap64) {
            // One bitmap, for the positions whose high word is 0.
            out.putLong(1).putInt(0);
        }
        bitmap.serialize(out);
        return out.order(ByteOrder.BIG_ENDIAN)
                .putInt(checksum(out.array(), bodySize))
                .array();
    }

    /** Decodes the vector at the start of the bytes. */
    static DeletionVector decode(byte[] framed) throws IOException {
        ByteBuffer in = ByteBuffer.wrap(framed);
        int bodySize = framed.length < FRAME_BYTES ? -1 : in.getInt();
        if (bodySize < Integer.BYTES || bodySize > framed.length - FRAME_BYTES) {
            throw new IOException("a deletion vector has the wrong size");
        }
        if (in.getInt(Integer.BYTES + bodySize) != checksum(framed, bodySize)) {
            throw new IOException("a deletion vector does not match its checksum");
        }
        int magic = in.getInt();
        in.limit(Integer.BYTES + bodySize).order(ByteOrder.LITTLE_ENDIAN);
        if (magic == MAGIC_32) {
            return new DeletionVector(bitmap(in));
        }
        if (magic != MAGIC_64 || in.remaining() < Long.BYTES) {
            throw new IOException("a deletion vector has an unknown encoding");
        }
        long bitmaps = in.getLong();
        if (bitmaps == 0) {
            return DeletionVector.EMPTY;
        }
        if (bitmaps != 1 || in.remaining() < Integer.BYTES || in.getInt() != 0) {
            throw tooManyRows();
        }
        return new DeletionVector(bitmap(in));
    }

    static SkiffException tooManyRows() {
        return new SkiffException(
                ErrorCode.LIMIT_EXCEEDED,
                "A deletion vector can only mark the first " + Integer.MAX_VALUE + " rows of a data file");
    }

    private static RoaringBitmap bitmap(ByteBuffer in) throws IOException {
        RoaringBitmap bitmap = new RoaringBitmap();
        try {
            bitmap.deserialize(in);
        } catch (RuntimeException e) {
            throw new IOException("a deletion vector is not a bitmap", e);
        }
        if (!bitmap.isEmpty() && bitmap.last() < 0) {
            throw tooManyRows();
        }
        return bitmap;
    }

    private static int checksum(byte[] framed, int bodySize) {
        CRC32 crc = new CRC32();
        crc.update(framed, Integer.BYTES, bodySize);
        return (int) crc.getValue();
    }
}
