package dev.skiff.storage.read.file;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.task.TaskContext;

/** Keeps batches of very wide rows small, and lets those of a long read grow. */
public final class BatchSizes {
    private static final int ASSUMED_COMPRESSION = 4;
    private static final long MAX_BATCH_BYTES = 16 << 20;

    private static final int LONG_BATCH_FACTOR = 4;

    /** A thread's long batch takes at most this fraction of its share of the statement's memory. */
    private static final int LONG_BATCH_SHARE = 64;

    private BatchSizes() {}

    /** About the bytes that a whole row takes once decoded, going by the size of its file. */
    public static long guessRowBytes(ManifestEntry entry) {
        return ASSUMED_COMPRESSION
                * (entry.file().fileSize() / Math.max(1, entry.file().rowCount()) + 1);
    }

    public static int rowsOf(long rowBytes, TaskContext context) {
        return (int) Math.max(1, Math.min(context.batchSize(), MAX_BATCH_BYTES / rowBytes));
    }

    /**
     * The rows of a batch after a read's first. Filters leave few of them, and the code between the loops then runs so seldom
     * that a new JVM's compiler spends its time on the loops instead.
     */
    static int longRowsOf(long rowBytes, TaskContext context) {
        long bytes = Math.min(MAX_BATCH_BYTES, context.memory().limit() / LONG_BATCH_SHARE / context.threads());
        long rows = Math.min((long) LONG_BATCH_FACTOR * context.batchSize(), bytes / rowBytes);
        return (int) Math.max(rowsOf(rowBytes, context), rows);
    }
}
