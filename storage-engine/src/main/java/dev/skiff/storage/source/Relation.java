package dev.skiff.storage.source;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;

/** Rows that can be scanned: a table at one snapshot, a system table, a file. Every scan of it sees the same rows. */
public interface Relation {
    /** The name that plans and messages show. */
    String name();

    RowType rowType();

    /**
     * Whether the rows never end. Such a relation plans one split, whose reader waits for rows. It must be pulled only
     * on demand, never ahead: asking for the next batch says that those before have been handed on.
     */
    default boolean isEndless() {
        return false;
    }

    /** Estimates for the rows that may match, from metadata alone. */
    RelationStatistics statistics(Predicate predicate, TaskContext context);

    ScanPlan plan(ScanRequest request, TaskContext context);
}
