package dev.skiff.sql.spill;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Interrupts;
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
 * A temporary file of batches that many threads can write and read. The operating system removes it when it is closed,
 * also if the process is killed.
 */
final class SpillFile implements Resource {
    /** The JDK keeps a native buffer for each thread that is as large as its largest transfer. */
    private static final int MAX_TRANSFER = 1 << 18;

    private final TaskContext context;

    private final FileChannel channel;
    private final AtomicLong length = new AtomicLong();

    SpillFile(TaskContext context) {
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
    Supplier<Batch> append(Batch batch) {
        ByteBuffer bytes = BatchCodec.encode(batch);
        int byteCount = bytes.limit();
        int rows = batch.size();
        List<DataType> types = batch.types();
        long position = length.getAndAdd(byteCount);
        try {
            for (int done = 0; done < byteCount; ) {
                done += channel.write(bytes.slice(done, Math.min(MAX_TRANSFER, byteCount - done)), position + done);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        context.tally().add(Tally.Counter.BYTES_SPILLED, byteCount);
        return () -> BatchCodec.decode(read(position, byteCount), types, rows);
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            context.warn(failure(e).getMessage());
        }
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
                "The query needs more than its memory budget, and cannot use a temporary file in "
                        + context.settings().tempDirectory() + ": " + cause,
                cause);
    }
}
