package dev.skiff.sql.operator.join;

import dev.skiff.sql.hash.KeyTable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Lists the pairs of a probe row and a build row whose keys are equal, a limited number at a time. */
final class Pairs {
    private static final int FIRST_ROUND_ROWS = 2;
    private static final int ROUND_GROWTH = 4;

    private final JoinTable table;
    private final int capacity;
    private int[] ids = {};
    private boolean @Nullable [] settled;

    /** This round takes the build rows of each key from the place {@code first} up to {@code last}. */
    private long first;

    private long last;
    private boolean anotherRound;
    private int row;
    private int taken;

    int[] probeRows = {};
    int[] buildRows = {};
    int count;

    Pairs(JoinTable table, int capacity) {
        this.table = table;
        this.capacity = capacity;
    }

    /**
     * Starts on a batch.
     *
     * @param settledRows if one match is enough: the probe rows that need no more pairs. The pairs then come in rounds of
     *     growing size, so that few are listed in vain.
     */
    void start(int[] keyIds, boolean @Nullable [] settledRows) {
        ids = keyIds;
        settled = settledRows;
        first = 0;
        last = settledRows == null ? Integer.MAX_VALUE : FIRST_ROUND_ROWS;
        anotherRound = false;
        row = 0;
        taken = 0;
    }

    boolean hasMore() {
        return row < ids.length || anotherRound;
    }

    /** Puts the next pairs, possibly none, into new arrays. */
    void advance() {
        if (table.isUnique()) {
            listUnique();
            return;
        }
        if (row == ids.length) {
            first = last;
            last *= ROUND_GROWTH;
            anotherRound = false;
            row = 0;
        }
        probeRows = new int[(int) Math.min(capacity, 4L * ids.length)];
        buildRows = new int[probeRows.length];
        count = 0;
        while (row < ids.length && (ids[row] == KeyTable.ABSENT || (settled != null && settled[row]) || listRow())) {
            row++;
            taken = 0;
        }
    }

    /** Keeps only these pairs. */
    void retain(int[] passed, int passedCount) {
        int[] probe = new int[passedCount];
        int[] build = new int[passedCount];
        for (int i = 0; i < passedCount; i++) {
            probe[i] = probeRows[passed[i]];
            build[i] = buildRows[passed[i]];
        }
        probeRows = probe;
        buildRows = build;
        count = passedCount;
    }

    private void listUnique() {
        int[] keyIds = ids;
        int[] probe = new int[keyIds.length];
        int[] build = new int[keyIds.length];
        int found = 0;
        for (int i = 0; i < keyIds.length; i++) {
            probe[found] = i;
            build[found] = keyIds[i];
            found += ~keyIds[i] >>> 31;
        }
        probeRows = probe;
        buildRows = build;
        count = found;
        row = keyIds.length;
    }

    /** False if the pairs of this row did not all fit. */
    private boolean listRow() {
        int start = table.start(ids[row]);
        int length = table.start(ids[row] + 1) - start;
        anotherRound |= length > last;
        int wanted = (int) Math.max(0, Math.min(length, last) - first - taken);
        if (count + wanted > probeRows.length && probeRows.length < capacity) {
            probeRows = Arrays.copyOf(probeRows, capacity);
            buildRows = Arrays.copyOf(buildRows, capacity);
        }
        int fitting = Math.min(wanted, probeRows.length - count);
        int position = (int) (start + first + taken);
        for (int i = 0; i < fitting; i++) {
            probeRows[count + i] = row;
            buildRows[count + i] = table.rowAt(position + i);
        }
        count += fitting;
        taken += fitting;
        return fitting == wanted;
    }
}
