package dev.skiff.storage.format.arrow;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.FlatVector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.util.DictionaryUtility;
import org.jspecify.annotations.Nullable;

/** The batches of Arrow's own reader as ours, copied a buffer at a time. The caller closes that reader. */
public final class ArrowImportReader implements BatchReader {
    private final ArrowReader source;
    private final List<Field> fields;

    public ArrowImportReader(ArrowReader source) throws IOException {
        this.source = source;
        fields = source.getVectorSchemaRoot().getSchema().getFields().stream()
                .map(this::withValueType)
                .toList();
    }

    public RowType rowType() {
        return ArrowTypes.fromArrow(fields);
    }

    @Override
    public @Nullable Batch next() {
        try {
            while (source.loadNextBatch()) {
                VectorSchemaRoot root = source.getVectorSchemaRoot();
                if (root.getRowCount() > 0) {
                    return decoder(root).batch(fields, root.getRowCount());
                }
            }
            return null;
        } catch (IOException | IllegalArgumentException | ArithmeticException e) {
            throw new SkiffException(ErrorCode.MALFORMED_INPUT, "Cannot read the Arrow batches: " + e.getMessage(), e);
        }
    }

    private Field withValueType(Field field) {
        return DictionaryUtility.toMessageFormat(field, source, new HashSet<>());
    }

    private FlatVector dictionary(long id) {
        VectorSchemaRoot entries = VectorSchemaRoot.of(source.lookup(id).getVector());
        return decoder(entries)
                .values(withValueType(entries.getSchema().getFields().get(0)));
    }

    private ArrowDecoder decoder(VectorSchemaRoot root) {
        try (ArrowRecordBatch batch = new VectorUnloader(root).getRecordBatch()) {
            List<ByteBuffer> buffers =
                    batch.getBuffers().stream().map(ArrowImportReader::copy).toList();
            return new ArrowDecoder(
                    new ArrowBuffers(batch.getLength(), batch.getNodes(), buffers, batch.getVariadicBufferCounts()),
                    this::dictionary);
        }
    }

    private static ByteBuffer copy(ArrowBuf buffer) {
        byte[] bytes = new byte[Math.toIntExact(buffer.readableBytes())];
        buffer.getBytes(buffer.readerIndex(), bytes);
        return ByteBuffer.wrap(bytes);
    }
}
