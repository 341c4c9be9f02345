package dev.skiff.storage.manifest;

import com.github.luben.zstd.util.Native;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.avro.BlockIndex;
import dev.skiff.storage.fs.Location;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.file.SeekableByteArrayInput;
import org.jspecify.annotations.Nullable;

/**
 * An Avro container, whole in memory, whose blocks are decompressed one at a time. Avro's own reader would parse the
 * schema of each file anew, with the cost that {@link AvroType} avoids.
 */
final class AvroFile {
    private final Location file;
    private final byte[] content;
    private final BlockIndex index;
    private final AvroType type;

    /** A step that fails if the file's bytes are not what they must be. */
    interface Decoding<T> {
        T run() throws IOException;
    }

    private AvroFile(Location file, byte[] content) {
        this.file = file;
        this.content = content;
        index = BlockIndex.scan(new SeekableByteArrayInput(content));
        type = AvroType.parse(index.schema());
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
        return index.blocks().rowCount();
    }

    int blockCount() {
        return index.blockCount();
    }

    AvroBlock block(int number) {
        int records = index.rows(number);
        return decoding(file, () -> {
            ByteBuffer plain = index.read(new SeekableByteArrayInput(content), number);
            byte[] bytes = new byte[plain.remaining()];
            plain.get(bytes);
            if (records > bytes.length) {
                throw new IOException("a block is too short for its records");
            }
            return new AvroBlock(file, type, bytes, records);
        });
    }

    <T> List<T> decodeAll(Function<AvroRecord, T> decoder) {
        List<T> items = new ArrayList<>();
        for (int number = 0; number < blockCount(); number++) {
            items.addAll(block(number).decodeAll(decoder));
        }
        return List.copyOf(items);
    }
}
