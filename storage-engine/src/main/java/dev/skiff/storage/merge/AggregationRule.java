package dev.skiff.storage.merge;

import dev.skiff.storage.merge.Merged.Fold;
import java.util.Map;
import java.util.Objects;

/**
 * The engine aggregation. A retraction takes values back and leaves the row, unless -D is set to remove it.
 *
 * @param functions by position, for every column outside the primary key
 */
record AggregationRule(Map<Integer, ColumnFold> functions, boolean deletesRows) implements MergeRule {
    @Override
    public Merged merge(Versions versions, MergeInput input) {
        int[] kinds = input.kinds();
        int[] rows = versions.rows();
        byte[] steps = new byte[versions.rowCount()];
        int[] resultKinds = new int[versions.keyCount()];
        for (int key = 0; key < resultKinds.length; key++) {
            int from = versions.starts()[key];
            int to = versions.starts()[key + 1];
            if (to - from == 1) {
                steps[from] = Step.RESET;
                resultKinds[key] = Fold.OWN_KIND;
                continue;
            }
            for (int i = from; i < to; i++) {
                steps[i] = step(kinds[rows[i]]);
            }
            resultKinds[key] = steps[to - 1] == Step.RESET ? Records.DELETE : Records.INSERT;
        }
        return new Merged(
                versions.newest(),
                new Fold(
                        resultKinds,
                        column -> Objects.requireNonNull(functions.get(column))
                                .fold(input.column(column), versions, steps)));
    }

    private byte step(int kind) {
        if (deletesRows && kind == Records.DELETE) {
            return Step.RESET;
        }
        return Records.retracts(kind) ? Step.RETRACT : Step.APPLY;
    }
}
