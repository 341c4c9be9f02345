package dev.skiff.storage.format.avro;

import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;

/** Avro's writer of headers and compressed blocks, taking rows of vectors. */
final class Container extends DataFileWriter<Container.Row> {
    record Row(ValueEncoder encoder, int index) {}

    Container() {
        super(new DatumWriter<>() {
            @Override
            public void setSchema(Schema schema) {}

            @Override
            public void write(Row row, Encoder out) throws IOException {
                row.encoder().write(row.index(), out);
            }
        });
    }
}
