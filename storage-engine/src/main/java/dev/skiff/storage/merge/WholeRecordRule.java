package dev.skiff.storage.merge;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.Arrays;

/** The engines deduplicate and first-row, where one record wins whole. */
record WholeRecordRule(boolean firstWins, boolean ignoresDeletes) implements MergeRule {
    @Override
    public boolean deletesRows() {
        return !firstWins && !ignoresDeletes;
    }

    @Override
    public Merged merge(Versions versions, MergeInput input) {
        if (deletesRows()) {
            return new Merged(versions.newest(), null);
        }
        int[] kinds = input.kinds();
        int[] winners = new int[versions.keyCount()];
        int count = 0;
        for (int key = 0; key < versions.keyCount(); key++) {
            int winner = winner(versions.rows(), versions.starts()[key], versions.starts()[key + 1], kinds);
            if (winner >= 0) {
                winners[count++] = winner;
            }
        }
        return new Merged(Arrays.copyOf(winners, count), null);
    }

    private int winner(int[] rows, int from, int to, int[] kinds) {
        if (to - from == 1) {
            return rows[from];
        }
        int winner = -1;
        for (int i = from; i < to; i++) {
            if (!Records.retracts(kinds[rows[i]])) {
                winner = firstWins && winner >= 0 ? winner : rows[i];
            } else if (!ignoresDeletes) {
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "The merge engine first-row cannot take a delete record; set 'ignore-delete' = 'true' to skip them");
            }
        }
        return winner;
    }
}
