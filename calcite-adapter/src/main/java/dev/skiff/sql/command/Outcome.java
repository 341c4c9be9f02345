package dev.skiff.sql.command;

import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.vector.BatchReader;
import java.util.List;

/** What running a statement gives. */
public sealed interface Outcome {
    /** A result, which the caller must close. If it is {@code endless}, asking for a batch may wait for a commit. */
    record Rows(List<ResultColumn> columns, BatchReader batches, boolean endless) implements Outcome {}

    /** The number of rows that were inserted, updated or deleted; 0 for any other statement. */
    record Count(long rows) implements Outcome {}
}
