package dev.skiff.storage.merge;

import java.util.List;

/** What is particular to one merge engine. In all of them, a key with a single record keeps that record as it is. */
sealed interface MergeRule permits WholeRecordRule, AggregationRule, PartialUpdateRule {
    Merged merge(Versions versions, MergeInput input);

    /** Whether a -D record makes its key absent. */
    boolean deletesRows();

    /** The columns that the rule reads besides those that it is asked for. */
    default List<Integer> decidingColumns() {
        return List.of();
    }
}
