package dev.skiff.storage.format.orc;

import dev.skiff.storage.codec.BlockCodec;
import java.nio.ByteBuffer;
import java.util.zip.Deflater;
import org.apache.orc.CompressionCodec;
import org.apache.orc.CompressionKind;
import org.jspecify.annotations.Nullable;

/**
 * ORC's compressed chunks by way of {@link BlockCodec}, since ORC's own codecs pin their arrays. ORC puts the codec of
 * what it closes into a pool of the whole JVM, so this one must be taken away from it first.
 */
record OrcCodec(CompressionKind kind, BlockCodec codec) implements CompressionCodec {
    /** ORC asks zlib for more speed on the streams that gain little. */
    record Level(int value, boolean followsSpeed) implements Options {
        @Override
        public Options copy() {
            return this;
        }

        @Override
        public Options setSpeed(SpeedModifier speed) {
            int zlibLevel = switch (speed) {
                case FASTEST -> Deflater.BEST_SPEED;
                case FAST -> Deflater.BEST_SPEED + 1;
                case DEFAULT -> Deflater.DEFAULT_COMPRESSION;
            };
            return followsSpeed ? new Level(zlibLevel, true) : this;
        }

        @Override
        public Options setData(DataKind data) {
            return this;
        }
    }

    /** Null if nothing is compressed. */
    static @Nullable OrcCodec of(CompressionKind kind) {
        return switch (kind) {
            case NONE -> null;
            case ZSTD -> new OrcCodec(kind, BlockCodec.ZSTD);
            case ZLIB -> new OrcCodec(kind, BlockCodec.DEFLATE);
            case SNAPPY -> new OrcCodec(kind, BlockCodec.SNAPPY);
            case LZ4 -> new OrcCodec(kind, BlockCodec.LZ4);
            case LZO -> new OrcCodec(kind, BlockCodec.LZO);
            case BROTLI -> new OrcCodec(kind, BlockCodec.BROTLI);
        };
    }

    Options options(int zstdLevel) {
        return kind == CompressionKind.ZSTD ? new Level(zstdLevel, false) : getDefaultOptions();
    }

    @Override
    public Options getDefaultOptions() {
        return new Level(Deflater.DEFAULT_COMPRESSION, kind == CompressionKind.ZLIB);
    }

    @Override
    public boolean compress(ByteBuffer plain, ByteBuffer out, @Nullable ByteBuffer overflow, Options options) {
        byte[] stored = new byte[BlockCodec.mostCompressedBytes(plain.remaining())];
        int from = plain.arrayOffset() + plain.position();
        int length = codec.compress(plain.array(), from, plain.remaining(), ((Level) options).value(), stored);
        if (length >= plain.remaining()) {
            return false;
        }
        int fitting = Math.min(length, out.remaining());
        out.put(stored, 0, fitting);
        if (overflow != null) {
            overflow.put(stored, fitting, length - fitting);
        }
        return true;
    }

    @Override
    public void decompress(ByteBuffer stored, ByteBuffer out) {
        int from = stored.arrayOffset() + stored.position();
        int start = out.arrayOffset() + out.position();
        int length = codec.decompress(stored.array(), from, stored.remaining(), out.array(), start, out.remaining());
        stored.position(stored.limit());
        out.position(out.position() + length).flip();
    }

    @Override
    public CompressionKind getKind() {
        return kind;
    }

    @Override
    public void reset() {}

    @Override
    public void destroy() {}

    @Override
    public void close() {}
}
