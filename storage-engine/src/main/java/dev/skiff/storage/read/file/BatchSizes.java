package dev.skiff.storage.read.file;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.task.TaskContext;

/** Keeps batches of very wide rows small. */
public final class BatchSizes {
    private static final int ASSUMED_COMPRESSION = 4;
    private static final long MAX_BATCH_BYTES = 16 << 20;

    private BatchSizes() {}

    /** About the bytes that a whole row takes once decoded, going by the size of its file. */
    public static long guessRowBytes(ManifestEntry entry) {
        return ASSUMED_COMPRESSION
                * (entry.file().fileSize() / Math.max(1, entry.file().rowCount()) + 1);
    }

    public static int rowsOf(long rowBytes, TaskContext context) {
        return (int) Math.max(1, Math.min(context.batchSize(), MAX_BATCH_BYTES / rowBytes));
    }
}
