package dev.skiff.storage.format.parquet.read;

import dev.skiff.storage.codec.BlockCodec;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.parquet.encoding.ByteSink;
import dev.skiff.storage.format.parquet.encoding.ByteSource;
import dev.skiff.storage.fs.Location;
import io.airlift.compress.MalformedInputException;
import org.apache.parquet.format.CompressionCodec;

/** Decompresses the pages of one file. */
record Decompressor(Location file) {
    /** The {@code size} bytes that the source stands for: the source itself, or the start of the buffer. */
    ByteSource decompress(CompressionCodec codec, ByteSource source, int size, ByteSink buffer) {
        if (codec == CompressionCodec.UNCOMPRESSED || source.remaining() == 0) {
            Corruption.check(source.remaining() == size, "a page does not have the size that its header gives");
            return source;
        }
        buffer.size = 0;
        buffer.extend(size);
        int produced = switch (codec) {
            case ZSTD -> decompress(BlockCodec.ZSTD, source, buffer.data, 0, size);
            case SNAPPY -> decompress(BlockCodec.SNAPPY, source, buffer.data, 0, size);
            case LZ4_RAW -> lz4(source, buffer.data, 0, size);
            case LZ4 -> framedOrRawLz4(source, buffer.data, size);
            case GZIP -> decompress(BlockCodec.GZIP, source, buffer.data, 0, size);
            case BROTLI -> decompress(BlockCodec.BROTLI, source, buffer.data, 0, size);
            default ->
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "The file " + file + " is compressed with " + codec + ", which is not supported");
        };
        Corruption.check(produced == size, "a page does not have the size that its header gives");
        return buffer.asSource();
    }

    private static int decompress(BlockCodec codec, ByteSource source, byte[] target, int offset, int size) {
        return codec.decompress(source.data, source.position, source.remaining(), target, offset, size);
    }

    private static int lz4(ByteSource source, byte[] target, int offset, int size) {
        return decompress(BlockCodec.LZ4, source, target, offset, size);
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
}
