package dev.skiff.storage.format.parquet.read;

import com.github.luben.zstd.ZstdDecompressCtx;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.parquet.encoding.ByteSink;
import dev.skiff.storage.format.parquet.encoding.ByteSource;
import dev.skiff.storage.fs.Location;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** Decompresses the pages of one file, on one thread. */
final class Decompressor implements AutoCloseable {
    private final Location file;
    private @Nullable ZstdDecompressCtx zstd;

    Decompressor(Location file) {
        this.file = file;
    }

    /** The {@code size} bytes that the source stands for: the source itself, or the start of the buffer. */
    ByteSource decompress(CompressionCodec codec, ByteSource source, int size, ByteSink buffer) {
        if (codec == CompressionCodec.UNCOMPRESSED || source.remaining() == 0) {
            Corruption.check(source.remaining() == size, "a page does not have the size that its header gives");
            return source;
        }
        buffer.size = 0;
        buffer.extend(size);
        byte[] data = source.data;
        int from = source.position;
        int length = source.remaining();
        int produced = switch (codec) {
            case ZSTD -> zstd().decompressByteArray(buffer.data, 0, size, data, from, length);
            case SNAPPY -> new SnappyDecompressor().decompress(data, from, length, buffer.data, 0, size);
            case LZ4_RAW -> lz4(source, buffer.data, 0, size);
            case LZ4 -> framedOrRawLz4(source, buffer.data, size);
            case GZIP -> gzip(source, buffer.data, size);
            default ->
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "The file " + file + " is compressed with " + codec + ", which is not supported");
        };
        Corruption.check(produced == size, "a page does not have the size that its header gives");
        return buffer.asSource();
    }

    @Override
    public void close() {
        if (zstd != null) {
            zstd.close();
            zstd = null;
        }
    }

    private ZstdDecompressCtx zstd() {
        if (zstd == null) {
            zstd = new ZstdDecompressCtx();
        }
        return zstd;
    }

    private static int lz4(ByteSource source, byte[] target, int offset, int size) {
        return new Lz4Decompressor().decompress(source.data, source.position, source.remaining(), target, offset, size);
    }

    /** Java writers mean Hadoop's framing by this codec, and early C++ writers meant none. */
    private static int framedOrRawLz4(ByteSource source, byte[] target, int size) {
        ByteSource frames = new ByteSource(source.data, source.position, source.remaining());
        try {
            int produced = 0;
            while (frames.remaining() > 0) {
                long frameEnd = produced + Integer.toUnsignedLong(Integer.reverseBytes(frames.readInt()));
                while (produced < frameEnd) {
                    produced += lz4(
                            frames.split(Integer.reverseBytes(frames.readInt())), target, produced, size - produced);
                }
            }
            return produced;
        } catch (Corruption | MalformedInputException notFramed) {
            return lz4(source, target, 0, size);
        }
    }

    private static int gzip(ByteSource source, byte[] target, int size) {
        try (InputStream input =
                new GZIPInputStream(new ByteArrayInputStream(source.data, source.position, source.remaining()), 8192)) {
            int produced = input.readNBytes(target, 0, size);
            // Only reading past the end checks the stream's own checksum.
            return input.read() < 0 ? produced : -1;
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }
}
