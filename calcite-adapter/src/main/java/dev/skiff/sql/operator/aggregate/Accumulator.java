package dev.skiff.sql.operator.aggregate;

import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;

/** One aggregate for many groups. Once nothing more is added, several threads may ask for states and results. */
public interface Accumulator {
    /** Makes room for this many groups in all. */
    void grow(int groups);

    /** Adds each row to its group. The rows are those that {@link Aggregator#eligibleRows} accepts. */
    void add(int[] groups, Batch arguments);

    /** What the groups have gathered so far, one row for each. */
    Batch state(int from, int count);

    /** Adds rows of {@link #state}, as if what they stand for came after all that their groups have seen. */
    void merge(int[] groups, Batch states);

    FlatVector result(int from, int count);

    long retainedBytes();
}
