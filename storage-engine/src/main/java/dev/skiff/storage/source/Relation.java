package dev.skiff.storage.source;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;

/** Rows that can be scanned: a table at one snapshot, a system table, a file. Every scan of it sees the same rows. */
public interface Relation {
    /** The name that plans and messages show. */
    String name();

    RowType rowType();

    /** Estimates for the rows that may match, from metadata alone. */
    RelationStatistics statistics(Predicate predicate, TaskContext context);

    ScanPlan plan(ScanRequest request, TaskContext context);
}
