package dev.skiff.storage.source;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.util.List;
import java.util.Optional;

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

    /** Whether, unlike all others, two scans of it may see different rows, so that the planner must not make two of one. */
    default boolean isLive() {
        return false;
    }

    /** Whether these rows go to one statement and never to another, so that it must read them all. */
    default boolean isConsumed() {
        return false;
    }

    /** Estimates for the rows that may match, from metadata alone. */
    RelationStatistics statistics(Predicate predicate, TaskContext context);

    /**
     * The true number of rows, and the least and greatest value that each of these columns really has, in their order. Empty
     * unless the metadata proves them. It counts as a scan of all rows.
     */
    default Optional<RelationStatistics> exactStatistics(List<Integer> columns, TaskContext context) {
        return Optional.empty();
    }

    ScanPlan plan(ScanRequest request, TaskContext context);

    /** The quick way to single rows, if there is one. */
    default Optional<KeyAccess> byKey() {
        return Optional.empty();
    }
}
