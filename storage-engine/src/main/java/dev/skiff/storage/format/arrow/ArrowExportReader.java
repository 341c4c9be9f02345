package dev.skiff.storage.format.arrow;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.BlobSizes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;

/** Our batches as Arrow's own reader, copied a buffer at a time into the caller's allocator. */
public final class ArrowExportReader extends ArrowReader {
    private final RowType columns;
    private final BatchReader batches;
    private long bytesRead;

    public ArrowExportReader(RowType columns, BatchReader batches, BufferAllocator allocator) {
        super(allocator);
        this.columns = columns;
        this.batches = BlobSizes.inPieces(batches);
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        prepareLoadNextBatch();
        ArrowBuffers encoded;
        try {
            Batch batch = batches.next();
            if (batch == null) {
                return false;
            }
            encoded = ArrowEncoder.encode(batch, columns);
        } catch (SkiffException e) {
            throw new IOException(e.getMessage(), e);
        }
        List<ArrowBuf> copies = new ArrayList<>();
        try {
            for (ByteBuffer buffer : encoded.buffers()) {
                ArrowBuf copy = allocator.buffer(buffer.remaining());
                copies.add(copy);
                copy.writeBytes(buffer.array(), buffer.arrayOffset(), buffer.remaining());
                bytesRead += buffer.remaining();
            }
            loadRecordBatch(new ArrowRecordBatch(encoded.rows(), encoded.nodes(), copies));
        } finally {
            copies.forEach(ArrowBuf::close);
        }
        return true;
    }

    @Override
    public long bytesRead() {
        return bytesRead;
    }

    @Override
    protected void closeReadSource() {
        batches.close();
    }

    @Override
    protected Schema readSchema() {
        return ArrowTypes.toArrow(columns);
    }
}
