package dev.skiff.storage.source;

import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.BatchReader;
import java.util.List;

/** A share of a scan that one thread reads, independently of the others. */
public interface Split {
    /** About how many stored rows the split goes through. */
    long estimatedRows();

    /** Returns the requested columns of exactly those rows that pass all the filters, which are tried in the given order. */
    BatchReader open(List<RowFilter> filters, TaskContext context);
}
