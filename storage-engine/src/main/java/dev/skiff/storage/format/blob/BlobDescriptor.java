package dev.skiff.storage.format.blob;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Where a BLOB is, as an ordinary data file stores it in the BLOB's place.
 *
 * @param length negative for all the rest of the file
 */
public record BlobDescriptor(String uri, long offset, long length) {
    private static final byte VERSION = 2;
    private static final long MAGIC = 0x424C4F4244455343L;

    /** Null if the bytes are no descriptor. Version 1 has no magic number. */
    public static @Nullable BlobDescriptor parse(byte[] bytes) {
        ByteBuffer in = BlobLayout.numbers(bytes);
        try {
            byte version = in.get();
            if (version != 1 && (version != VERSION || in.getLong() != MAGIC)) {
                return null;
            }
            int uriBytes = in.getInt();
            if (uriBytes != in.remaining() - 2 * Long.BYTES || uriBytes < 0) {
                return null;
            }
            String uri = new String(bytes, in.position(), uriBytes, StandardCharsets.UTF_8);
            in.position(in.position() + uriBytes);
            BlobDescriptor descriptor = new BlobDescriptor(uri, in.getLong(), in.getLong());
            return descriptor.offset() < 0 ? null : descriptor;
        } catch (BufferUnderflowException e) {
            return null;
        }
    }

    public byte[] toBytes() {
        byte[] name = uri.getBytes(StandardCharsets.UTF_8);
        return BlobLayout.numbers(new byte[1 + Integer.BYTES + name.length + 3 * Long.BYTES])
                .put(VERSION)
                .putLong(MAGIC)
                .putInt(name.length)
                .put(name)
                .putLong(offset)
                .putLong(length)
                .array();
    }
}
