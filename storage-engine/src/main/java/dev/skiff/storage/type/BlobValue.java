package dev.skiff.storage.type;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * A BLOB: its bytes, or where they are. In a vector a first byte tells which. Bytes from SQL always get the mark of {@link Inline}
 * before them, so that no statement can make a reference.
 */
public sealed interface BlobValue {
    long length();

    /** That many bytes from a position, which must lie within the value. The caller closes the stream. */
    InputStream open(long from, long count);

    default InputStream open() {
        return open(0, length());
    }

    /** All the bytes in a new array. Refused for a value that would take more than an eighth of the heap. */
    default byte[] readAll() {
        return read(0, length());
    }

    /** As {@link #readAll}, for a part. */
    default byte[] read(long from, long count) {
        if (count > Math.min(Integer.MAX_VALUE / 2, Runtime.getRuntime().maxMemory() / 8)) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A BLOB of " + count + " bytes is too large to hold in memory: select the column as it is, and read"
                            + " it with getBlob or getBinaryStream");
        }
        byte[] bytes = new byte[(int) count];
        try (InputStream stream = open(from, count)) {
            stream.readNBytes(bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new SkiffException(ErrorCode.IO_ERROR, "Cannot read a BLOB: " + e.getMessage(), e);
        }
        return bytes;
    }

    /** What a vector holds. */
    byte[] encode();

    /** The value in a vector's bytes. */
    static BlobValue decode(byte[] bytes, int from, int to) {
        if (bytes[from] == Inline.MARK) {
            return new Inline(new Bytes(Arrays.copyOfRange(bytes, from + 1, to)));
        }
        ByteBuffer numbers = ByteBuffer.wrap(bytes, from + 1, to - from - 1);
        return new Range(
                BlobSources.byNumber(numbers.getLong()),
                new String(bytes, from + Range.HEADER, to - from - Range.HEADER, StandardCharsets.UTF_8),
                numbers.getLong(),
                numbers.getLong(),
                numbers.getLong());
    }

    /** A value that is in memory. */
    record Inline(Bytes content) implements BlobValue {
        private static final byte MARK = 0;

        @Override
        public long length() {
            return content.array().length;
        }

        @Override
        public InputStream open(long from, long count) {
            return new ByteArrayInputStream(content.array(), (int) from, (int) count);
        }

        @Override
        public byte[] encode() {
            return ByteBuffer.allocate(1 + content.array().length)
                    .put(MARK)
                    .put(content.array())
                    .array();
        }
    }

    /** A part of a file. This object keeps its source alive, and a vector does not: there the table or the statement must. */
    record Range(BlobSource source, String file, long fileSize, long offset, long length) implements BlobValue {
        private static final byte MARK = 1;
        private static final int HEADER = 1 + 4 * Long.BYTES;

        @Override
        public InputStream open(long from, long count) {
            return source.openRange(file, fileSize, offset + from, count);
        }

        @Override
        public byte[] encode() {
            byte[] name = file.getBytes(StandardCharsets.UTF_8);
            return ByteBuffer.allocate(HEADER + name.length)
                    .put(MARK)
                    .putLong(BlobSources.numberOf(source))
                    .putLong(fileSize)
                    .putLong(offset)
                    .putLong(length)
                    .put(name)
                    .array();
        }
    }
}
