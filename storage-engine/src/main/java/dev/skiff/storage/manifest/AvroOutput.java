package dev.skiff.storage.manifest;

import dev.skiff.storage.format.avro.AvroCodec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** Builds an Avro container in memory. A record is given as the list of its fields, and each union has null first. */
final class AvroOutput {
    private static final int ZSTD_LEVEL = 1;

    private final ByteArrayOutputStream content = new ByteArrayOutputStream();
    private final DataFileWriter<Object> writer;

    AvroOutput(Schema schema) {
        writer = new DataFileWriter<>(new Fields(schema));
        try {
            writer.setCodec(AvroCodec.zstd(ZSTD_LEVEL)).create(schema, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void append(List<?> fields) {
        try {
            writer.append(fields);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The bytes so far, without the block that is being filled. */
    long size() {
        return content.size();
    }

    byte[] finish() {
        try {
            writer.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return content.toByteArray();
    }

    @SuppressWarnings("NullAway") // Only unions are given null.
    private static void encode(Schema type, @Nullable Object value, Encoder out) throws IOException {
        switch (type.getType()) {
            case UNION -> {
                out.writeIndex(value == null ? 0 : 1);
                if (value != null) {
                    encode(type.getTypes().get(1), value, out);
                }
            }
            case INT, LONG -> out.writeLong(((Number) value).longValue());
            case STRING -> out.writeString((String) value);
            case BYTES -> out.writeBytes(ByteBuffer.wrap((byte[]) value));
            case RECORD -> {
                for (Schema.Field field : type.getFields()) {
                    encode(field.schema(), ((List<?>) value).get(field.pos()), out);
                }
            }
            case ARRAY -> {
                out.writeArrayStart();
                out.setItemCount(((List<?>) value).size());
                for (Object element : (List<?>) value) {
                    out.startItem();
                    encode(type.getElementType(), element, out);
                }
                out.writeArrayEnd();
            }
            default -> throw new IllegalStateException("No manifest has a field of type " + type);
        }
    }

    private record Fields(Schema schema) implements DatumWriter<Object> {
        @Override
        public void setSchema(Schema same) {}

        @Override
        public void write(Object fields, Encoder out) throws IOException {
            encode(schema, fields, out);
        }
    }
}
