package dev.skiff.storage.manifest;

import com.github.luben.zstd.util.Native;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.zip.CRC32;
import org.apache.avro.file.BZip2Codec;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DeflateCodec;
import org.apache.avro.file.ZstandardCodec;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * An Avro container, whole in memory, whose blocks are decompressed one at a time. Avro's own reader would parse the
 * schema of each file anew, with the cost that {@link AvroType} avoids.
 */
final class AvroFile {
    private final Location file;
    private final byte[] content;
    private final AvroType type;
    private final String codec;
    private final List<Frame> frames = new ArrayList<>();

    /** Where a compressed block lies. */
    private record Frame(int records, int offset, int length) {}

    /** A step that fails if the file's bytes are not what they must be. */
    interface Decoding<T> {
        T run() throws IOException;
    }

    private AvroFile(Location file, byte[] content) throws IOException {
        this.file = file;
        this.content = content;
        BinaryDecoder in = DecoderFactory.get().binaryDecoder(content, null);
        if (!Arrays.equals(fixed(in, DataFileConstants.MAGIC.length), DataFileConstants.MAGIC)) {
            throw new IOException("it is not an Avro file");
        }
        Map<String, String> header = new HashMap<>();
        for (long count = in.readMapStart(); count > 0; count = in.mapNext()) {
            for (long i = 0; i < count; i++) {
                header.put(text(in), text(in));
            }
        }
        type = AvroType.parse(header.getOrDefault(DataFileConstants.SCHEMA, "null"));
        codec = header.getOrDefault(DataFileConstants.CODEC, DataFileConstants.NULL_CODEC);
        byte[] marker = fixed(in, DataFileConstants.SYNC_SIZE);
        while (!in.isEnd()) {
            int records = Math.toIntExact(in.readLong());
            int length = length(in);
            frames.add(new Frame(records, content.length - in.inputStream().available(), length));
            in.skipFixed(length);
            if (!Arrays.equals(fixed(in, marker.length), marker)) {
                throw new IOException("a block does not end in the file's marker");
            }
        }
    }

    static AvroFile of(Location file, byte[] content) {
        return decoding(file, () -> new AvroFile(file, content));
    }

    static void loadUsualCodec() {
        Native.load();
    }

    static <T> T decoding(Location file, Decoding<T> step) {
        try {
            return step.run();
        } catch (IOException | RuntimeException e) {
            if (e instanceof SkiffException refusal && refusal.code() == ErrorCode.UNSUPPORTED) {
                throw new SkiffException(refusal.code(), "Cannot read " + file + ": " + refusal.getMessage(), e);
            }
            throw corrupt(file, e.getMessage() == null ? "it is cut off" : e.getMessage(), e);
        }
    }

    static SkiffException corrupt(Location file, String reason, @Nullable Throwable cause) {
        return new SkiffException(ErrorCode.CORRUPT_FILE, "The file " + file + " is corrupt: " + reason, cause);
    }

    AvroType type() {
        return type;
    }

    long recordCount() {
        long count = 0;
        for (Frame frame : frames) {
            count += frame.records();
        }
        return count;
    }

    int blockCount() {
        return frames.size();
    }

    AvroBlock block(int number) {
        Frame frame = frames.get(number);
        return decoding(file, () -> {
            ByteBuffer plain = decompress(
                    ByteBuffer.wrap(Arrays.copyOfRange(content, frame.offset(), frame.offset() + frame.length())));
            byte[] bytes = new byte[plain.remaining()];
            plain.get(bytes);
            if (frame.records() < 0 || frame.records() > bytes.length) {
                throw new IOException("a block is too short for its records");
            }
            return new AvroBlock(file, type, bytes, frame.records());
        });
    }

    <T> List<T> decodeAll(Function<AvroRecord, T> decoder) {
        List<T> items = new ArrayList<>();
        for (int number = 0; number < blockCount(); number++) {
            items.addAll(block(number).decodeAll(decoder));
        }
        return List.copyOf(items);
    }

    private ByteBuffer decompress(ByteBuffer block) throws IOException {
        return switch (codec) {
            case DataFileConstants.NULL_CODEC -> block;
            case DataFileConstants.ZSTANDARD_CODEC -> new ZstandardCodec(0, false, true).decompress(block);
            case DataFileConstants.DEFLATE_CODEC -> new DeflateCodec(0).decompress(block);
            case DataFileConstants.BZIP2_CODEC -> new BZip2Codec().decompress(block);
            case DataFileConstants.SNAPPY_CODEC -> decompressSnappy(block);
            default ->
                throw new SkiffException(ErrorCode.UNSUPPORTED, "Skiff does not support its codec '" + codec + "'");
        };
    }

    /** Avro does not hand this codec out. Its blocks end in a checksum of the plain bytes. */
    private static ByteBuffer decompressSnappy(ByteBuffer block) throws IOException {
        int end = block.limit() - Integer.BYTES;
        byte[] compressed = new byte[end];
        block.get(compressed);
        if (Snappy.isValidCompressedBuffer(compressed)) {
            byte[] plain = Snappy.uncompress(compressed);
            CRC32 checksum = new CRC32();
            checksum.update(plain);
            if ((int) checksum.getValue() == block.getInt(end)) {
                return ByteBuffer.wrap(plain);
            }
        }
        throw new IOException("a block does not match its checksum");
    }

    private static String text(BinaryDecoder in) throws IOException {
        return new String(fixed(in, length(in)), StandardCharsets.UTF_8);
    }

    private static int length(BinaryDecoder in) throws IOException {
        long length = in.readLong();
        if (length < 0 || length > in.inputStream().available()) {
            throw new EOFException();
        }
        return (int) length;
    }

    private static byte[] fixed(BinaryDecoder in, int length) throws IOException {
        byte[] bytes = new byte[length];
        in.readFixed(bytes);
        return bytes;
    }
}
