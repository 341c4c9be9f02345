package dev.skiff.storage.format.arrow;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.BlobSizes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.ArrowBuffer;
import org.apache.arrow.vector.ipc.message.ArrowFooter;
import org.apache.arrow.vector.ipc.message.FBSerializables;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/** Writes batches in Arrow's IPC forms. The caller closes the output. */
public final class ArrowIpcWriter {
    static final byte[] FILE_MAGIC = "ARROW1".getBytes(StandardCharsets.US_ASCII);

    private final OutputStream out;
    private final WriteChannel channel;
    private final RowType columns;
    private final List<ArrowBlock> blocks = new ArrayList<>();

    private ArrowIpcWriter(OutputStream out, RowType columns) {
        this.out = out;
        this.columns = columns;
        channel = new WriteChannel(Channels.newChannel(out));
    }

    /** Writes the streaming form, flushing after each batch, and returns the number of rows. */
    public static long writeStream(RowType columns, BatchReader batches, OutputStream out) throws IOException {
        return new ArrowIpcWriter(out, columns).writeMessages(batches);
    }

    /** Writes the file form, which is the streaming form between a magic word and an index; returns the number of rows. */
    public static long writeFile(RowType columns, BatchReader batches, OutputStream out) throws IOException {
        ArrowIpcWriter writer = new ArrowIpcWriter(out, columns);
        writer.channel.write(FILE_MAGIC);
        writer.channel.align();
        long rows = writer.writeMessages(batches);
        long footerLength =
                writer.channel.write(new ArrowFooter(ArrowTypes.toArrow(columns), List.of(), writer.blocks), false);
        writer.channel.writeIntLittleEndian((int) footerLength);
        writer.channel.write(FILE_MAGIC);
        return rows;
    }

    private long writeMessages(BatchReader given) throws IOException {
        BatchReader batches = BlobSizes.inPieces(given);
        MessageSerializer.serialize(channel, ArrowTypes.toArrow(columns));
        out.flush();
        long rows = 0;
        for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
            write(ArrowEncoder.encode(batch, columns));
            out.flush();
            rows += batch.size();
        }
        channel.writeIntLittleEndian(MessageSerializer.IPC_CONTINUATION_TOKEN);
        channel.writeIntLittleEndian(0);
        out.flush();
        return rows;
    }

    private void write(ArrowBuffers batch) throws IOException {
        List<ArrowBuffer> places = new ArrayList<>();
        long bodyLength = 0;
        for (ByteBuffer buffer : batch.buffers()) {
            places.add(new ArrowBuffer(bodyLength, buffer.remaining()));
            bodyLength += (buffer.remaining() + 7L) & ~7L;
        }
        FlatBufferBuilder builder = new FlatBufferBuilder();
        RecordBatch.startNodesVector(builder, batch.nodes().size());
        int nodes = FBSerializables.writeAllStructsToVector(builder, batch.nodes());
        RecordBatch.startBuffersVector(builder, places.size());
        int buffers = FBSerializables.writeAllStructsToVector(builder, places);
        RecordBatch.startRecordBatch(builder);
        RecordBatch.addLength(builder, batch.rows());
        RecordBatch.addNodes(builder, nodes);
        RecordBatch.addBuffers(builder, buffers);
        ByteBuffer header = MessageSerializer.serializeMessage(
                builder, MessageHeader.RecordBatch, RecordBatch.endRecordBatch(builder), bodyLength, IpcOption.DEFAULT);

        long start = channel.getCurrentPosition();
        blocks.add(new ArrowBlock(
                start, MessageSerializer.writeMessageBuffer(channel, header.remaining(), header), bodyLength));
        for (ByteBuffer buffer : batch.buffers()) {
            channel.write(buffer);
            channel.align();
        }
    }
}
