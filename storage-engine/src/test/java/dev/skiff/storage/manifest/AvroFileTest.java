package dev.skiff.storage.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.fs.Location;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.RandomData;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AvroFileTest {
    private static final Schema EVERY_TYPE = new Schema.Parser().parse("""
            {"type": "record", "name": "outer", "namespace": "a.b", "fields": [
              {"name": "inner", "type": {"type": "record", "name": "inner", "fields": [
                {"name": "flag", "type": "boolean"},
                {"name": "numbers", "type": {"type": "array", "items": ["null", "float", "double", "int"]}},
                {"name": "map", "type": {"type": "map", "values": "bytes"}},
                {"name": "fixed", "type": {"type": "fixed", "name": "three", "size": 3}},
                {"name": "enum", "type": {"type": "enum", "name": "side", "symbols": ["L", "R"]}},
                {"name": "time", "type": {"type": "long", "logicalType": "unheard-of"}}]}},
              {"name": "again", "type": ["null", "a.b.inner", "three"], "default": null},
              {"name": "last", "type": "string"}]}
            """);

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "bzip2", "zstandard"})
    void readsPastEveryTypeThatAvroWrites(String codec) throws IOException {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        List<String> expected = new ArrayList<>();
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
            writer.setCodec(CodecFactory.fromString(codec))
                    .setSyncInterval(4096)
                    .create(EVERY_TYPE, content);
            for (Object record : new RandomData(EVERY_TYPE, 100, 1L)) {
                writer.append(record);
                expected.add(((GenericRecord) record).get("last").toString());
            }
        }
        AvroFile file = AvroFile.of(new Location("/manifest"), content.toByteArray());
        assertThat(file.blockCount()).isGreaterThan(1);
        assertThat(file.<String>decodeAll(record -> record.required("last"))).isEqualTo(expected);
        AvroBlock first = file.block(0);
        assertThat(first.<String>decodeOutermost(record -> record.required("last"), new int[first.count()]))
                .isEqualTo(expected.subList(0, first.count()));
    }
}
