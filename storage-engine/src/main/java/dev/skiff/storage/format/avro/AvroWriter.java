package dev.skiff.storage.format.avro;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.FileOutput;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatSize;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;

/** Writes one Avro file. It holds no more than a block. */
final class AvroWriter implements DataFileWriter {
    private final Schema schema;
    private final FileOutput out;
    private final Container container;
    private long bytesInBlock;

    AvroWriter(FileIo io, Location file, Schema schema, CodecFactory codec, TaskContext context) {
        this.schema = schema;
        out = new FileOutput(io, file, context);
        container = new Container();
        try {
            container.setCodec(codec).create(schema, out);
        } catch (IOException e) {
            out.close();
            throw out.failure(e);
        }
    }

    @Override
    public void write(Batch batch) {
        ValueEncoder rows = ValueEncoders.ofRecord(schema, batch.columns());
        long rowBytes = FlatSize.estimate(batch) / Math.max(1, batch.size());
        try {
            for (int row = 0; row < batch.size(); row++) {
                long position = out.position();
                container.append(new Container.Row(rows, row));
                bytesInBlock = out.position() > position ? 0 : bytesInBlock + rowBytes;
            }
        } catch (IOException e) {
            throw out.failure(e);
        } catch (RuntimeException e) {
            throw e.getCause() instanceof SkiffException refusal ? refusal : e;
        }
    }

    @Override
    public long estimatedSize() {
        return out.position() + bytesInBlock / 2;
    }

    @Override
    public long finish() {
        try {
            container.close();
            return out.position();
        } catch (IOException e) {
            throw out.failure(e);
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        out.close();
    }
}
