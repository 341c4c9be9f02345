package dev.skiff.storage.manifest;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.file.SeekableByteArrayInput;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** Avro containers, whole in memory. */
final class AvroFiles {
    private static final int ZSTD_LEVEL = 1;

    private AvroFiles() {}

    /** Decodes with the file's own schema; the known one only says which fields Skiff has a place for. */
    static <T> Decoded<T> decode(Location file, byte[] content, Schema known, Function<AvroRecord, T> decoder) {
        List<T> items = new ArrayList<>();
        boolean complete = true;
        try (DataFileReader<Object> reader = new DataFileReader<>(new SeekableByteArrayInput(content), new Reader())) {
            boolean sameSchema = reader.getSchema().equals(known);
            while (reader.hasNext()) {
                AvroRecord record = (AvroRecord) reader.next();
                complete &= sameSchema || !record.hasValuesOutside(known);
                items.add(decoder.apply(record));
            }
            // Avro takes a block that is cut off for the end of the file.
            if (reader.previousSync() != content.length) {
                throw new IOException("it is cut off");
            }
        } catch (IOException | RuntimeException e) {
            if (e instanceof SkiffException refusal && refusal.code() == ErrorCode.UNSUPPORTED) {
                throw new SkiffException(refusal.code(), "Cannot read " + file + ": " + refusal.getMessage(), e);
            }
            throw corrupt(file, e.getMessage() == null ? "it is cut off" : e.getMessage(), e);
        }
        return new Decoded<>(List.copyOf(items), complete);
    }

    /** Encodes items until they end or the file has reached the target size. */
    static <T> byte[] encode(Schema schema, Iterator<T> items, Function<T, List<?>> fields, long targetSize) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new Writer(schema))) {
            writer.setCodec(CodecFactory.zstandardCodec(ZSTD_LEVEL, true, true)).create(schema, content);
            for (boolean full = false; !full && items.hasNext(); full = content.size() >= targetSize) {
                writer.append(fields.apply(items.next()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return content.toByteArray();
    }

    static SkiffException corrupt(Location file, String reason, @Nullable Throwable cause) {
        return new SkiffException(ErrorCode.CORRUPT_FILE, "The file " + file + " is corrupt: " + reason, cause);
    }

    private static final class Reader implements DatumReader<Object> {
        private Schema schema = Schema.create(Schema.Type.NULL);

        @Override
        public void setSchema(Schema ofFile) {
            schema = ofFile;
        }

        @Override
        public @Nullable Object read(Object reuse, Decoder in) throws IOException {
            return AvroRecord.decode(schema, in);
        }
    }

    private record Writer(Schema schema) implements DatumWriter<Object> {
        @Override
        public void setSchema(Schema same) {}

        @Override
        public void write(Object fields, Encoder out) throws IOException {
            AvroRecord.encode(schema, fields, out);
        }
    }
}
