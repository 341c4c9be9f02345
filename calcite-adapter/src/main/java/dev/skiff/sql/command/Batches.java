package dev.skiff.sql.command;

import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.BlobSizes;
import java.util.function.Consumer;

/** Drains readers. */
public final class Batches {
    private Batches() {}

    /** Hands each batch to the action, which may read its BLOBs into memory, closes the reader, and returns the number of rows. */
    public static long forEach(BatchReader reader, Consumer<Batch> action) {
        long rows = 0;
        try (reader) {
            for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                BlobSizes.pieces(batch).forEach(action);
                rows += batch.size();
            }
        }
        return rows;
    }
}
