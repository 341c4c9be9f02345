package dev.skiff.storage.fs;

import dev.skiff.storage.codec.BlockCodec;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * A temporary file of batches that many threads can write and read. Only its owner may open it, and the operating
 * system removes it when it is closed, also if the process is killed.
 */
public final class SpillFile implements AutoCloseable {
    /** The JDK keeps a native buffer for each thread that is as large as its largest transfer. */
    private static final int MAX_TRANSFER = 1 << 18;

    private final TaskContext context;
    private final FileChannel channel;
    private final AtomicLong length = new AtomicLong();

    public SpillFile(TaskContext context) {
        this.context = context;
        try {
            Path path = Files.createTempFile(context.settings().tempDirectory(), "skiff-spill-", ".tmp");
            channel = FileChannel.open(
                    path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Writes the batch, and returns what reads it back. */
    public Supplier<Batch> append(Batch batch) {
        return decoding(batch, write(BatchCodec.encode(batch)));
    }

    /** As {@link #append}, in less space and more time: for rows that may be a whole table's. */
    Supplier<Batch> appendCompressed(Batch batch) {
        ByteBuffer encoded = BatchCodec.encode(batch);
        int size = encoded.limit();
        byte[] packed = new byte[BlockCodec.mostCompressedBytes(size)];
        int length = BlockCodec.ZSTD.compress(encoded.array(), encoded.arrayOffset(), size, 1, packed);
        Supplier<ByteBuffer> stored = write(ByteBuffer.wrap(packed, 0, length));
        return decoding(batch, () -> {
            ByteBuffer bytes = stored.get();
            byte[] plain = new byte[size];
            BlockCodec.ZSTD.decompress(bytes.array(), bytes.arrayOffset(), length, plain, 0, size);
            return ByteBuffer.wrap(plain);
        });
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            context.warn(failure(e).getMessage());
        }
    }

    /** What it returns does not keep the batch alive. */
    private static Supplier<Batch> decoding(Batch batch, Supplier<ByteBuffer> bytes) {
        List<DataType> types = batch.types();
        int rows = batch.size();
        return () -> BatchCodec.decode(bytes.get(), types, rows);
    }

    private Supplier<ByteBuffer> write(ByteBuffer bytes) {
        int byteCount = bytes.limit();
        long position = length.getAndAdd(byteCount);
        try {
            for (int done = 0; done < byteCount; ) {
                done += channel.write(bytes.slice(done, Math.min(MAX_TRANSFER, byteCount - done)), position + done);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        context.tally().add(Tally.Counter.BYTES_SPILLED, byteCount);
        return () -> read(position, byteCount);
    }

    private ByteBuffer read(long position, int byteCount) {
        ByteBuffer bytes = ByteBuffer.allocate(byteCount);
        try {
            for (int done = 0; done < byteCount; ) {
                int read = channel.read(bytes.slice(done, Math.min(MAX_TRANSFER, byteCount - done)), position + done);
                if (read < 0) {
                    throw new EOFException("the file was cut short");
                }
                done += read;
            }
        } catch (IOException e) {
            throw failure(e);
        }
        return bytes;
    }

    private SkiffException failure(IOException cause) {
        if (Interrupts.caused(cause)) {
            return new SkiffException(ErrorCode.CANCELLED, "The statement was interrupted", cause);
        }
        return new SkiffException(
                ErrorCode.IO_ERROR,
                "The statement needs more than its memory budget, and cannot use a temporary file in "
                        + context.settings().tempDirectory() + ": " + cause,
                cause);
    }
}
