package dev.skiff.storage.read;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.task.TaskContext;

/** Keeps batches of very wide rows small, going by the size of their file. */
final class BatchSizes {
    private static final int ASSUMED_COMPRESSION = 4;
    private static final long MAX_BATCH_BYTES = 16 << 20;

    private BatchSizes() {}

    /** A guess at the bytes that a whole row takes once decoded. */
    static long rowBytes(ManifestEntry entry) {
        return ASSUMED_COMPRESSION
                * (entry.file().fileSize() / Math.max(1, entry.file().rowCount()) + 1);
    }

    static int rowsOf(ManifestEntry entry, TaskContext context) {
        return (int) Math.max(1, Math.min(context.batchSize(), MAX_BATCH_BYTES / rowBytes(entry)));
    }
}
