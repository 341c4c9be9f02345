package dev.skiff.storage.codec;

import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoCompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/** Compresses a page or a block, from one array into another. Bytes that are not what they must be end in an exception. */
public enum BlockCodec {
    ZSTD,
    /** With a checksum in each frame, for formats that have none of their own. */
    CHECKED_ZSTD,
    GZIP,
    DEFLATE,
    SNAPPY,
    LZ4,
    LZO,
    /** Only to decompress. */
    BROTLI;

    /** The room that any of the codecs may need for so many bytes. Snappy needs the most. */
    public static int mostCompressedBytes(int length) {
        return Math.addExact(length, length / 6 + 128);
    }

    /**
     * Fills the target, which has {@link #mostCompressedBytes}, from its start, and returns with how many bytes.
     *
     * @param level counts only for zstd and deflate
     */
    public int compress(byte[] source, int offset, int length, int level, byte[] target) {
        return switch (this) {
            case ZSTD, CHECKED_ZSTD -> {
                ByteBuffer filled = ByteBuffer.wrap(target);
                Zstandard.compress(source, offset, length, level, this == CHECKED_ZSTD, filled);
                yield filled.position();
            }
            case GZIP, DEFLATE -> deflate(source, offset, length, level, ByteBuffer.wrap(target));
            case SNAPPY -> new SnappyCompressor().compress(source, offset, length, target, 0, target.length);
            case LZ4 -> new Lz4Compressor().compress(source, offset, length, target, 0, target.length);
            case LZO -> new LzoCompressor().compress(source, offset, length, target, 0, target.length);
            case BROTLI -> throw new IllegalStateException("Nothing is compressed with Brotli");
        };
    }

    /** Puts at most {@code room} bytes into the target from {@code start} on, and returns how many. */
    public int decompress(byte[] source, int offset, int length, byte[] target, int start, int room) {
        return switch (this) {
            case ZSTD, CHECKED_ZSTD -> {
                ByteBuffer filled = ByteBuffer.wrap(target, start, room);
                Zstandard.decompress(source, offset, length, room, filled::put);
                yield filled.position() - start;
            }
            case GZIP, DEFLATE, BROTLI ->
                inflate(new ByteArrayInputStream(source, offset, length), target, start, room);
            case SNAPPY -> new SnappyDecompressor().decompress(source, offset, length, target, start, room);
            case LZ4 -> new Lz4Decompressor().decompress(source, offset, length, target, start, room);
            case LZO -> new LzoDecompressor().decompress(source, offset, length, target, start, room);
        };
    }

    static void checkFits(boolean fits) {
        if (!fits) {
            throw new IllegalArgumentException("a compressed block holds more bytes than it may");
        }
    }

    private int deflate(byte[] source, int offset, int length, int level, ByteBuffer target) {
        OutputStream stored = new OutputStream() {
            @Override
            public void write(int value) {
                target.put((byte) value);
            }

            @Override
            public void write(byte[] bytes, int from, int count) {
                target.put(bytes, from, count);
            }
        };
        try (OutputStream plain = this == GZIP ? Zlib.gzip(stored) : Zlib.deflate(stored, level, false)) {
            plain.write(source, offset, length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return target.position();
    }

    private int inflate(InputStream stored, byte[] target, int start, int room) {
        try (InputStream plain = switch (this) {
            case GZIP -> Zlib.gunzip(stored);
            case BROTLI -> Brotli.decompress(stored);
            default -> Zlib.inflate(stored);
        }) {
            int count = plain.readNBytes(target, start, room);
            // Only reading past the end checks the stream's own checksum.
            checkFits(plain.read() < 0);
            return count;
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }
}
