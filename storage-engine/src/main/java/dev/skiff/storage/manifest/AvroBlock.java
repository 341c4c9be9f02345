package dev.skiff.storage.manifest;

import dev.skiff.storage.fs.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** Some records of an Avro file, decompressed. What goes wrong in decoding them is reported under the file's name. */
final class AvroBlock {
    private final Location file;
    private final AvroType type;
    private final byte[] bytes;
    private final int count;

    AvroBlock(Location file, AvroType type, byte[] bytes, int count) {
        this.file = file;
        this.type = type;
        this.bytes = bytes;
        this.count = count;
    }

    int count() {
        return count;
    }

    int byteCount() {
        return bytes.length;
    }

    <T> List<T> decodeAll(Function<AvroRecord, T> decoder) {
        return AvroFile.decoding(file, () -> {
            BinaryDecoder in = decoderAt(0);
            List<T> items = new ArrayList<>(count);
            for (int i = 0; i < count; i++) {
                items.add(decoder.apply(AvroRecord.decode(type, in)));
            }
            return checkEnd(in, items);
        });
    }

    /** As {@link #decodeAll}, without the nested records. It notes where each record starts. */
    <T> List<T> decodeOutermost(Function<AvroRecord, T> decoder, int[] offsets) {
        return AvroFile.decoding(file, () -> {
            BinaryDecoder in = decoderAt(0);
            List<T> items = new ArrayList<>(count);
            for (int i = 0; i < count; i++) {
                offsets[i] = bytes.length - in.inputStream().available();
                items.add(decoder.apply(AvroRecord.decodeOutermost(type, in)));
            }
            return checkEnd(in, items);
        });
    }

    <T> T decodeAt(int offset, Function<AvroRecord, T> decoder) {
        return AvroFile.decoding(file, () -> decoder.apply(AvroRecord.decode(type, decoderAt(offset))));
    }

    private BinaryDecoder decoderAt(int offset) {
        return DecoderFactory.get().binaryDecoder(bytes, offset, bytes.length - offset, null);
    }

    private static <T> List<T> checkEnd(BinaryDecoder in, List<T> items) throws IOException {
        if (!in.isEnd()) {
            throw new IOException("a block is longer than its records");
        }
        return items;
    }
}
