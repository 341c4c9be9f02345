package dev.skiff.sql.spill;

import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result that keeps the batches that have been fetched, mostly in a temporary file, so that its reader can go to any of them. */
public final class RewindableRows implements BatchReader {
    /** A result may lie open for long, and nothing can take its memory back. */
    private static final long MOST_BYTES = 4 << 20;

    private final BatchReader source;
    private final Workspace workspace;
    private final BatchStore.Sequence kept;

    /** For each kept batch, the number of rows before it. */
    private final List<Long> starts = new ArrayList<>();

    private int next;
    private boolean complete;

    public RewindableRows(BatchReader source, TaskContext context) {
        this.source = source;
        MemoryPool pool = context.memory().lasting();
        // The statement's timeout ends with its last row, and these rows outlast that.
        workspace = new Workspace(context.withCancellation(new Cancellation())
                .withMemory(pool.newPart(Math.min(MOST_BYTES, pool.limit() / 16))));
        kept = BatchStore.memoryFirst(workspace).newSequence();
    }

    /** Whether the statement has given its last row. */
    public boolean isComplete() {
        return complete;
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = next < starts.size() ? kept.get(next) : fetch();
        next += batch == null ? 0 : 1;
        return batch;
    }

    /** Goes to the batch that has the row of this index, or else to the end, and returns the number of rows before that. */
    public long seek(long row) {
        while (!complete && kept.rows() <= row) {
            fetch();
        }
        if (row >= kept.rows()) {
            next = starts.size();
            return kept.rows();
        }
        int found = Collections.binarySearch(starts, row);
        next = found >= 0 ? found : -found - 2;
        return starts.get(next);
    }

    private @Nullable Batch fetch() {
        while (!complete) {
            Batch batch = source.next();
            if (batch == null) {
                complete = true;
                source.close();
            } else if (batch.size() > 0) {
                starts.add(kept.rows());
                kept.add(batch);
                return batch;
            }
        }
        return null;
    }

    @Override
    public void close() {
        try (workspace) {
            if (!complete) {
                complete = true;
                source.close();
            }
        }
    }
}
