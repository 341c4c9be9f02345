package dev.skiff.storage.format.avro;

import dev.skiff.storage.codec.BlockCodec;
import dev.skiff.storage.codec.Zlib;
import dev.skiff.storage.codec.Zstandard;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.FormatOptions;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import org.apache.avro.file.Codec;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileConstants;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;

/** Avro's compressed blocks by way of {@link BlockCodec}, since Avro's own codecs pin their arrays. */
public final class AvroCodec extends Codec {
    /** Three bytes of Snappy stand for 64 at most. */
    private static final int MAX_SNAPPY_RATIO = 22;

    private final String name;
    private final BlockCodec codec;
    private final int level;

    private AvroCodec(String name, BlockCodec codec, int level) {
        this.name = name;
        this.codec = codec;
        this.level = level;
    }

    /** By its name in a table's options. */
    public static CodecFactory named(String name, int level) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "none", "null", "uncompressed" -> CodecFactory.nullCodec();
            case "zstd", "zstandard" -> zstd(level);
            case "snappy" -> snappy();
            case "deflate" -> deflate();
            case "bzip2" -> CodecFactory.bzip2Codec();
            default -> throw FormatOptions.unknownCodec("Avro", name, "zstd, snappy, deflate, bzip2 or none");
        };
    }

    public static CodecFactory zstd(int level) {
        return new AvroCodec(DataFileConstants.ZSTANDARD_CODEC, BlockCodec.CHECKED_ZSTD, level).factory();
    }

    private static CodecFactory snappy() {
        return new AvroCodec(DataFileConstants.SNAPPY_CODEC, BlockCodec.SNAPPY, 0).factory();
    }

    private static CodecFactory deflate() {
        return new AvroCodec(DataFileConstants.DEFLATE_CODEC, BlockCodec.DEFLATE, Deflater.DEFAULT_COMPRESSION)
                .factory();
    }

    /** The bytes of a block, given the codec's name in the file's header. */
    static byte[] decompress(String codec, byte[] data, int offset, int length) throws IOException {
        InputStream stored = new ByteArrayInputStream(data, offset, length);
        return switch (codec) {
            case DataFileConstants.NULL_CODEC -> Arrays.copyOfRange(data, offset, offset + length);
            case DataFileConstants.ZSTANDARD_CODEC -> Zstandard.decompress(data, offset, length, Integer.MAX_VALUE);
            case DataFileConstants.DEFLATE_CODEC -> readAll(Zlib.inflate(stored));
            case DataFileConstants.BZIP2_CODEC -> readAll(new BZip2CompressorInputStream(stored));
            case DataFileConstants.SNAPPY_CODEC -> decompressSnappy(data, offset, length - Integer.BYTES);
            default ->
                throw new SkiffException(ErrorCode.UNSUPPORTED, "Skiff does not support its codec '" + codec + "'");
        };
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public ByteBuffer compress(ByteBuffer plain) {
        int offset = plain.arrayOffset() + plain.position();
        ByteBuffer stored = ByteBuffer.allocate(BlockCodec.mostCompressedBytes(plain.remaining()) + Integer.BYTES);
        stored.position(codec.compress(plain.array(), offset, plain.remaining(), level, stored.array()));
        if (codec == BlockCodec.SNAPPY) {
            stored.putInt(checksum(plain.array(), offset, plain.remaining()));
        }
        return stored.flip();
    }

    @Override
    public ByteBuffer decompress(ByteBuffer stored) throws IOException {
        return ByteBuffer.wrap(
                decompress(name, stored.array(), stored.arrayOffset() + stored.position(), stored.remaining()));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof AvroCodec that && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    private CodecFactory factory() {
        return new CodecFactory() {
            @Override
            protected Codec createInstance() {
                return AvroCodec.this;
            }
        };
    }

    private static byte[] readAll(InputStream plain) throws IOException {
        try (plain) {
            return plain.readAllBytes();
        }
    }

    /** A checksum of the plain bytes follows the compressed ones. */
    private static byte[] decompressSnappy(byte[] data, int offset, int length) {
        Corruption.check(length > 0, "a block is cut off");
        int size = SnappyDecompressor.getUncompressedLength(data, offset);
        Corruption.check(size >= 0 && size / MAX_SNAPPY_RATIO <= length, "a block claims more bytes than it can hold");
        byte[] plain = new byte[size];
        BlockCodec.SNAPPY.decompress(data, offset, length, plain, 0, size);
        Corruption.check(
                checksum(plain, 0, size) == ByteBuffer.wrap(data).getInt(offset + length),
                "a block does not match its checksum");
        return plain;
    }

    private static int checksum(byte[] plain, int offset, int length) {
        CRC32 checksum = new CRC32();
        checksum.update(plain, offset, length);
        return (int) checksum.getValue();
    }
}
