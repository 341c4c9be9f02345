package dev.skiff.storage.fs;

import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Rows that wait in a temporary file, which closing deletes. */
public final class RowSpool implements AutoCloseable {
    private final SpillFile file;
    private final List<Supplier<Batch>> batches = new ArrayList<>();

    private RowSpool(SpillFile file) {
        this.file = file;
    }

    /** Writes all the rows, and closes their reader. Large batches are cut up, since a merge holds one of each spool. */
    public static RowSpool of(BatchReader rows, TaskContext context) {
        RowSpool spool = new RowSpool(new SpillFile(context));
        try (rows) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                for (int from = 0; from < batch.size(); from += context.batchSize()) {
                    context.checkCancelled();
                    Batch part = batch.slice(from, Math.min(context.batchSize(), batch.size() - from));
                    spool.batches.add(spool.file.appendCompressed(part));
                }
            }
        } catch (RuntimeException | Error e) {
            spool.close();
            throw e;
        }
        return spool;
    }

    public BatchReader read() {
        return BatchReader.fetching(batches);
    }

    @Override
    public void close() {
        file.close();
    }
}
