package dev.skiff.storage.format.parquet.write;

import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.FileOutput;
import dev.skiff.storage.format.parquet.encoding.Words;
import dev.skiff.storage.format.parquet.meta.FileSchema;
import dev.skiff.storage.format.parquet.meta.Footer;
import dev.skiff.storage.format.parquet.meta.PaimonSchema;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatSize;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** Writes one Parquet file. A row group waits in memory, compressed, until it has its size or the budget runs out. */
public final class ParquetWriter implements DataFileWriter {
    /** Batches wait until this much can be handed to the threads at once. */
    private static final long MAX_PENDING_BYTES = 8 << 20;

    private static final long MIN_PENDING_BYTES = 256 << 10;

    /** A small batch may keep much larger vectors alive. */
    private static final int MAX_PENDING_BATCHES = 32;

    /** The buffer that feeds a writer may hold the whole budget, which must not make row groups tiny. */
    private static final long MIN_ROW_GROUP_BYTES = 16 << 20;

    private final WriteSettings settings;
    private final List<SchemaElement> elements;
    private final FileSchema schema;
    private final RowGroupWriter encoder;
    private final MemoryPool.Reservation memory;
    private final long minRowGroupBytes;
    private final FileOutput out;

    private final List<Batch> pending = new ArrayList<>();
    private final List<RowGroup> groups = new ArrayList<>();
    private final List<EncodedChunk.Written> chunks = new ArrayList<>();
    private final List<KeyValue> properties = new ArrayList<>();
    private long pendingBytes;
    private long bytesTaken;
    private long rowsInGroup;

    public ParquetWriter(FileIo io, Location file, RowType columns, WriteSettings settings, TaskContext context) {

        this.settings = settings;
        elements = PaimonSchema.of(columns);
        schema = new FileSchema(elements);
        encoder = new RowGroupWriter(schema, settings, context);
        memory = context.memory().newReservation();
        minRowGroupBytes = Math.min(MIN_ROW_GROUP_BYTES, context.memory().limit() / 16);
        out = new FileOutput(io, file, context);
    }

    @Override
    public void write(Batch batch) {
        long step = Math.max(1, Math.min(Math.min(MAX_PENDING_BYTES, minRowGroupBytes), settings.rowGroupBytes()));
        long rowBytes = FlatSize.estimate(batch) / Math.max(1, batch.size()) + 1;
        for (int from = 0; from < batch.size(); ) {
            long room = Math.min(step / rowBytes + 1, settings.rowGroupRows() - rowsInGroup);
            int rows = (int) Math.min(room, batch.size() - from);
            pending.add(batch.slice(from, rows));
            pendingBytes += rows * rowBytes;
            bytesTaken += rows * rowBytes;
            rowsInGroup += rows;
            from += rows;
            if (rowsInGroup == settings.rowGroupRows()) {
                endRowGroup();
            } else if (pendingBytes >= step || pending.size() == MAX_PENDING_BATCHES || !mayWait(rows * rowBytes)) {
                encodePending();
                endRowGroupIfFull();
            }
        }
    }

    @Override
    public void noteCopy(int copy, int original) {
        encoder.noteCopy(copy, original);
    }

    @Override
    public void setProperty(String key, String value) {
        properties.add(new KeyValue(key).setValue(value));
    }

    @Override
    public long estimatedSize() {
        return out.position() + rowGroupSize();
    }

    @Override
    public long finish() {
        endRowGroup();
        try {
            start();
            writeIndexes();
            writeFooter();
            return out.position();
        } catch (IOException e) {
            throw out.failure(e);
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        pending.clear();
        encoder.close();
        memory.close();
        out.close();
    }

    /** What is not compressed yet is taken to shrink as much as the rest has. */
    private long rowGroupSize() {
        long encoded = encoder.encodedBytes();
        long open = pendingBytes + encoder.openBytes();
        long compressed = out.position() + encoded;
        double ratio = compressed == 0 ? 0.5 : Math.min(1, compressed / Math.max(1.0, (double) (bytesTaken - open)));
        return encoded + (long) (open * ratio);
    }

    /** Few bytes wait whatever the budget says, since encoding them alone would be slow. */
    private boolean mayWait(long bytes) {
        return memory.tryGrow(bytes) || pendingBytes < MIN_PENDING_BYTES;
    }

    private void encodePending() {
        encoder.encode(pending);
        pending.clear();
        pendingBytes = 0;
    }

    private void endRowGroupIfFull() {
        long held = encoder.retainedBytes();
        if (rowGroupSize() >= settings.rowGroupBytes()
                || (!memory.tryResize(held) && encoder.encodedBytes() + encoder.openBytes() >= minRowGroupBytes)) {
            endRowGroup();
        } else {
            memory.resize(held);
        }
    }

    private void endRowGroup() {
        if (rowsInGroup == 0) {
            return;
        }
        encodePending();
        try {
            start();
            RowGroup group = new RowGroup().setNum_rows(rowsInGroup).setFile_offset(out.position());
            long uncompressed = 0;
            List<EncodedChunk> columns = encoder.finish();
            for (EncodedChunk encoded : columns) {
                EncodedChunk.Written written = encoded.writeTo(out);
                chunks.add(written);
                group.addToColumns(written.chunk());
                uncompressed += written.chunk().getMeta_data().getTotal_uncompressed_size();
            }
            groups.add(group.setTotal_byte_size(uncompressed)
                    .setTotal_compressed_size(out.position() - group.getFile_offset()));
            for (int column = 0; column < columns.size(); column++) {
                columns.get(column)
                        .writeBloomFilter(group.getColumns().get(column).getMeta_data(), out);
            }
        } catch (IOException e) {
            throw out.failure(e);
        }
        rowsInGroup = 0;
        memory.resize(encoder.retainedBytes());
    }

    private void start() throws IOException {
        if (out.position() == 0) {
            writeMagic();
        }
    }

    private void writeIndexes() throws IOException {
        for (EncodedChunk.Written written : chunks) {
            ColumnIndex bounds = written.bounds();
            if (bounds != null) {
                long start = out.position();
                Util.writeColumnIndex(bounds, out);
                written.chunk().setColumn_index_offset(start).setColumn_index_length((int) (out.position() - start));
            }
        }
        for (EncodedChunk.Written written : chunks) {
            long start = out.position();
            Util.writeOffsetIndex(written.offsets(), out);
            written.chunk().setOffset_index_offset(start).setOffset_index_length((int) (out.position() - start));
        }
    }

    private void writeFooter() throws IOException {
        long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
        FileMetaData footer = new FileMetaData(1, elements, rows, groups)
                // Java readers distrust the statistics of a writer that does not name itself in this form.
                .setCreated_by("skiff version 1")
                .setColumn_orders(
                        Collections.nCopies(schema.leaves().size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
        properties.forEach(footer::addToKey_value_metadata);
        long start = out.position();
        Util.writeFileMetaData(footer, out);
        byte[] length = new byte[Integer.BYTES];
        Words.putInt(length, 0, Math.toIntExact(out.position() - start));
        out.write(length);
        writeMagic();
    }

    private void writeMagic() throws IOException {
        out.write(Footer.MAGIC.getBytes(StandardCharsets.US_ASCII));
    }
}
