package dev.skiff.sql.operator.join;

import dev.skiff.sql.hash.KeyTable;
import dev.skiff.storage.vector.Batch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Lists the pairs of a probe row and a build row that may match, a limited number at a time. */
final class Pairs {
    private static final int FIRST_ROUND_ROWS = 2;
    private static final int ROUND_GROWTH = 4;

    private final JoinTable table;
    private final JoinSpec spec;
    private final @Nullable RangeIndex ranges;
    private final int capacity;
    private int[] ids = {};
    private boolean @Nullable [] settled;

    /** The places in the table that each probe row has yet to go through. */
    private int[] from = {};

    private int[] to = {};

    /** See {@link RangeIndex#narrow}. */
    private long @Nullable [] thresholds;

    /** The most pairs for one probe row in this round. */
    private long quota;

    private boolean anotherRound;
    private int row;
    private int taken;

    int[] probeRows = {};
    int[] buildRows = {};
    int count;

    Pairs(JoinTable table, JoinSpec spec) {
        this.table = table;
        this.spec = spec;
        ranges = table.rangesFor(spec);
        capacity = spec.environment().context().batchSize();
    }

    /**
     * Starts on a batch.
     *
     * @param settledRows if one match is enough: the probe rows that need no more pairs. The pairs then come in rounds of
     *     growing size, so that few are listed in vain.
     */
    void start(Batch probe, int[] keyIds, boolean @Nullable [] settledRows) {
        ids = keyIds;
        settled = settledRows;
        quota = settledRows == null ? Integer.MAX_VALUE : FIRST_ROUND_ROWS;
        anotherRound = false;
        row = 0;
        taken = 0;
        if (table.isUnique()) {
            return;
        }
        from = new int[keyIds.length];
        to = new int[keyIds.length];
        for (int i = 0; i < keyIds.length; i++) {
            if (keyIds[i] != KeyTable.ABSENT) {
                from[i] = table.start(keyIds[i]);
                to[i] = table.start(keyIds[i] + 1);
            }
        }
        thresholds = ranges == null ? null : ranges.narrow(probe, from, to, spec.environment());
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
            quota *= ROUND_GROWTH;
            anotherRound = false;
            row = 0;
        }
        probeRows = new int[(int) Math.min(Math.max(capacity, ids.length), 4L * ids.length)];
        buildRows = new int[probeRows.length];
        count = 0;
        while (row < ids.length && (from[row] == to[row] || (settled != null && settled[row]) || listRow())) {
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
        int wanted = (int) Math.min(to[row] - from[row], quota - taken);
        if (wanted > probeRows.length - count && probeRows.length < capacity) {
            probeRows = Arrays.copyOf(probeRows, capacity);
            buildRows = Arrays.copyOf(buildRows, capacity);
        }
        int fitting = Math.min(wanted, probeRows.length - count);
        int listed = ranges == null || thresholds == null
                ? listAll(fitting)
                : listPassing(fitting, ranges.tree(), thresholds[row]);
        Arrays.fill(probeRows, count, count + listed, row);
        count += listed;
        taken += listed;
        anotherRound |= taken == quota && from[row] < to[row];
        return taken == quota || from[row] == to[row];
    }

    private int listAll(int most) {
        int place = from[row];
        for (int i = 0; i < most; i++) {
            buildRows[count + i] = table.rowAt(place + i);
        }
        from[row] += most;
        return most;
    }

    /** A join that returns only build rows needs one match for each, so those that have one leave the tree. */
    private int listPassing(int most, MaxTree tree, long threshold) {
        boolean oneMatchIsEnough = !spec.kind().returnsProbeColumns();
        int listed = 0;
        int place = tree.next(from[row], to[row], threshold);
        while (place < to[row] && listed < most) {
            int buildRow = table.rowAt(place);
            if (oneMatchIsEnough && table.matched()[buildRow]) {
                tree.remove(place);
            } else {
                buildRows[count + listed++] = buildRow;
            }
            place = tree.next(place + 1, to[row], threshold);
        }
        from[row] = place;
        return listed;
    }
}
