package dev.skiff.storage.merge;

import dev.skiff.storage.vector.Vector;

/** The records to merge. An engine asks only for what it needs, so a reader can decode on demand. */
public interface MergeInput {
    /** A column by its position in the table, for every record. */
    Vector column(int position);

    /** The kind of every record, where +I and +U need not be told apart. */
    int[] kinds();
}
