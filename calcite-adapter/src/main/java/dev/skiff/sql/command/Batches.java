package dev.skiff.sql.command;

import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.function.Consumer;

/** Drains readers. */
public final class Batches {
    private Batches() {}

    /** Hands each batch to the action, closes the reader, and returns the number of rows. */
    public static long forEach(BatchReader reader, Consumer<Batch> action) {
        long rows = 0;
        try (reader) {
            for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                action.accept(batch);
                rows += batch.size();
            }
        }
        return rows;
    }
}
