package dev.skiff.storage.predicate;

import dev.skiff.storage.vector.Batch;
import java.util.List;

/**
 * An exact test of rows that a caller hands to a read, so that the read decodes the other columns only for the rows
 * that pass. It may keep state between batches, and belongs to one thread.
 */
public interface RowFilter {
    /** The positions, in the relation's row type, of the columns that the test needs. */
    List<Integer> columns();

    /**
     * Writes the rows that pass to {@code passed}, ascending, and returns their number.
     *
     * @param batch the {@link #columns}, in that order, of rows that are visible in the relation
     */
    int select(Batch batch, int[] passed);

    /** A predicate that matches only rows which pass. Where statistics show that all rows match it, the test may be skipped. */
    default Predicate impliedBy() {
        return Predicate.never();
    }
}
