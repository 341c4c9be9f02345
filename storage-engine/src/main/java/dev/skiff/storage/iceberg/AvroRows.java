package dev.skiff.storage.iceberg;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.avro.BlockIndex;
import dev.skiff.storage.fs.Location;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.file.SeekableByteArrayInput;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Small Avro files, whole in memory. */
final class AvroRows {
    private AvroRows() {}

    static <T> List<T> decode(Location file, byte[] content, Function<GenericRecord, T> decoder) {
        try {
            BlockIndex index = BlockIndex.scan(new SeekableByteArrayInput(content));
            GenericDatumReader<GenericRecord> reader =
                    new GenericDatumReader<>(new Schema.Parser().parse(index.schema()));
            List<T> items = new ArrayList<>();
            for (int block = 0; block < index.blockCount(); block++) {
                ByteBuffer bytes = index.read(new SeekableByteArrayInput(content), block);
                BinaryDecoder in = DecoderFactory.get()
                        .binaryDecoder(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining(), null);
                for (int row = 0; row < index.rows(block); row++) {
                    items.add(decoder.apply(reader.read(null, in)));
                }
            }
            return List.copyOf(items);
        } catch (IOException | RuntimeException e) {
            throw Corruption.report(file, e);
        }
    }

    /** Each record, at any depth, is given as the list of its fields. */
    static byte[] encode(
            Schema schema, CodecFactory codec, Map<String, String> header, List<? extends List<?>> records) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
            header.forEach(writer::setMeta);
            writer.setCodec(codec).create(schema, content);
            for (List<?> record : records) {
                writer.append(datum(schema, record));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return content.toByteArray();
    }

    /** The reverse of what {@link #encode} does with a record. */
    static List<?> fieldsOf(GenericRecord record) {
        return IntStream.range(0, record.getSchema().getFields().size())
                .mapToObj(position -> record.get(position) instanceof List<?> records
                        ? records.stream()
                                .map(part -> fieldsOf((GenericRecord) part))
                                .toList()
                        : record.get(position))
                .toList();
    }

    private static @Nullable Object datum(Schema schema, @Nullable Object value) {
        if (!(value instanceof List<?> parts)) {
            return value;
        }
        Schema type = schema.isUnion() ? schema.getTypes().get(1) : schema;
        if (type.getType() == Schema.Type.ARRAY) {
            return parts.stream()
                    .map(part -> datum(type.getElementType(), part))
                    .toList();
        }
        GenericRecord record = new GenericData.Record(type);
        type.getFields().forEach(field -> record.put(field.pos(), datum(field.schema(), parts.get(field.pos()))));
        return record;
    }
}
