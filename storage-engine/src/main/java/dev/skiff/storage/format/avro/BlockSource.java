package dev.skiff.storage.format.avro;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.MeteredInput;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;

/** Avro's reader of the header and of compressed blocks. It is never asked for a row. */
final class BlockSource extends DataFileReader<Void> {
    private static final int BUFFER_BYTES = 64 * 1024;

    BlockSource(MeteredInput file) throws IOException {
        super(new BufferedInput(file, BUFFER_BYTES), new DatumReader<>() {
            @Override
            public void setSchema(Schema schema) {}

            @Override
            public Void read(Void reuse, Decoder input) {
                throw new UnsupportedOperationException();
            }
        });
    }

    /** The decompressed block that starts there, valid until the next call. */
    ByteBuffer blockAt(long start) throws IOException {
        seek(start);
        Corruption.check(hasNext(), "a block is cut off");
        return nextBlock();
    }
}
