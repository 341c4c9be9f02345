package dev.skiff.storage.read.merge;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.SpillFile;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatSize;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Temporary files for the records that the runs of a merge have decoded and have no memory for. Without them a run that may hold
 * only a small part of a page would decompress that page for each part. Any thread may use it.
 */
final class ChunkSpool implements AutoCloseable {
    /** A file is deleted once all of it has been read, so the disk holds little more than what is waiting. */
    private static final long FILE_BYTES = 64 << 20;

    /** Rows of a dictionary may take far more once they are flat. */
    private static final long MAX_BATCH_BYTES = 8 << 20;

    private final TaskContext context;
    private final List<Part> parts = new ArrayList<>();
    private boolean works;

    private static final class Part {
        final SpillFile file;
        long bytes;
        int waiting;

        Part(SpillFile file) {
            this.file = file;
        }
    }

    ChunkSpool(TaskContext context) {
        this.context = context;
        works = context.allows(FastPath.SPOOLED_RUNS);
    }

    /** False once a batch has had to stay in memory. A merge needs no disk, so a full one must not fail it. */
    synchronized boolean works() {
        return works;
    }

    /** Takes the batch, and returns what gives it back, once. */
    synchronized Supplier<Batch> add(Batch batch) {
        long bytes = FlatSize.estimate(batch);
        works &= bytes <= MAX_BATCH_BYTES;
        try {
            return works ? write(batch, bytes) : () -> batch;
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.IO_ERROR) {
                throw e;
            }
            works = false;
            return () -> batch;
        }
    }

    @Override
    public synchronized void close() {
        parts.forEach(part -> part.file.close());
        parts.clear();
    }

    private Supplier<Batch> write(Batch batch, long bytes) {
        if (parts.isEmpty() || parts.get(parts.size() - 1).bytes >= FILE_BYTES) {
            parts.add(new Part(new SpillFile(context)));
        }
        Part part = parts.get(parts.size() - 1);
        Supplier<Batch> stored = part.file.append(batch);
        part.bytes += bytes;
        part.waiting++;
        return () -> {
            Batch back = stored.get();
            release(part);
            return back;
        };
    }

    private synchronized void release(Part part) {
        if (--part.waiting == 0 && part.bytes >= FILE_BYTES) {
            parts.remove(part);
            part.file.close();
        }
    }
}
