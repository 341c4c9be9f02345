package dev.skiff.sql.operator.join;

import dev.skiff.sql.expression.Evaluator;
import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.hash.KeyTable;
import dev.skiff.sql.operator.JoinKey;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.operator.MoreThanOneRow;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins one stream of probe rows to a table. */
final class Prober implements BatchReader {
    /**
     * One of several passes over the same probe batches, each against a part of the build side.
     *
     * @param matched for each batch, the rows that have found a match in some pass; the first pass fills the list
     */
    record Pass(List<boolean[]> matched, boolean last) {}

    private final BatchReader input;
    private final JoinSpec spec;
    private final JoinKind kind;
    private final JoinTable table;
    private final @Nullable Pass pass;
    private final TaskContext context;
    private final KeyTable.Lookup finder;
    private final Pairs pairs;
    private final List<Integer> probeKeys;
    private final @Nullable Evaluator residual;
    private final List<Integer> residualProbeColumns;
    private final List<Integer> residualBuildColumns;

    private @Nullable Batch batch;
    private int batchesSeen;
    private boolean[] matched = {};

    Prober(BatchReader input, JoinSpec spec, JoinTable table, @Nullable Pass pass) {
        this.input = input;
        this.spec = spec;
        this.table = table;
        this.pass = pass;
        kind = spec.kind();
        context = spec.environment().context();
        finder = table.newFinder();
        pairs = new Pairs(table, spec);
        probeKeys = spec.probeKeys();
        int probeWidth = spec.probeTypes().size();
        residualProbeColumns = spec.residualColumns(0, probeWidth);
        residualBuildColumns = spec.residualColumns(probeWidth, Integer.MAX_VALUE);
        Expression condition = spec.residual();
        residual = condition == null
                ? null
                : Evaluator.of(condition.remap(condition.columns()::indexOf), spec.environment());
    }

    @Override
    public @Nullable Batch next() {
        while (true) {
            context.checkCancelled();
            Batch current = batch;
            Batch output;
            if (current == null) {
                current = input.next();
                if (current == null) {
                    return null;
                }
                output = start(current);
            } else if (pairs.hasMore()) {
                output = matchPairs(current);
            } else {
                batch = null;
                output = pass == null || pass.last() ? finish(current) : null;
            }
            if (output != null && output.size() > 0) {
                return output;
            }
        }
    }

    private @Nullable Batch start(Batch probe) {
        int[] ids = findKeys(probe);
        boolean oneRowForEach = (kind == JoinKind.LEFT || kind == JoinKind.SINGLE) && table.isUnique();
        if (oneRowForEach && residual == null && pass == null) {
            replaceAbsent(ids, table.nullRow());
            return OutputColumns.beside(
                    probe.project(spec.probeOutput()), table.pick(spec.buildOutput(), ids, ids.length));
        }
        batch = probe;
        matched = matchedRowsOfNextBatch(probe.size());
        if (residual == null && !kind.returnsBuildColumns()) {
            markFound(ids);
        } else if (residual == null && !kind.returnsProbeColumns()) {
            markBuildRows(ids);
        } else {
            pairs.start(probe, ids, kind.returnsBuildColumns() ? null : matched);
        }
        return null;
    }

    private static void replaceAbsent(int[] ids, int replacement) {
        for (int row = 0; row < ids.length; row++) {
            ids[row] = ids[row] == KeyTable.ABSENT ? replacement : ids[row];
        }
    }

    private void markFound(int[] ids) {
        for (int row = 0; row < ids.length; row++) {
            matched[row] |= ids[row] != KeyTable.ABSENT;
        }
    }

    private static void dropNulls(Vector column, int[] ids) {
        for (int row = 0; row < ids.length; row++) {
            ids[row] = column.isNull(row) ? KeyTable.ABSENT : ids[row];
        }
    }

    private int[] findKeys(Batch probe) {
        int[] ids = finder.ids(probe.project(probeKeys));
        for (JoinKey key : spec.keys()) {
            Vector column = probe.column(key.probe());
            if (key.nulls() != JoinKey.Nulls.MATCH && column.mayHaveNulls() && table.mayHaveNulls(key.build())) {
                dropNulls(column, ids);
            }
        }
        return ids;
    }

    private boolean[] matchedRowsOfNextBatch(int size) {
        if (pass == null) {
            return new boolean[size];
        }
        if (batchesSeen == pass.matched().size()) {
            pass.matched().add(new boolean[size]);
        }
        return pass.matched().get(batchesSeen++);
    }

    /** Whoever marks a key's first row marks the others too, so each key is walked about once. */
    private void markBuildRows(int[] ids) {
        boolean[] marks = table.matched();
        for (int id : ids) {
            if (id == KeyTable.ABSENT) {
                continue;
            }
            if (table.isUnique()) {
                marks[id] = true;
            } else if (!marks[table.rowAt(table.start(id))]) {
                for (int position = table.start(id); position < table.start(id + 1); position++) {
                    marks[table.rowAt(position)] = true;
                }
            }
        }
    }

    private @Nullable Batch matchPairs(Batch probe) {
        pairs.advance();
        if (residual != null && pairs.count > 0) {
            int[] passed = new int[pairs.count];
            int count = residual.select(combine(probe, residualProbeColumns, residualBuildColumns), passed);
            if (count < pairs.count) {
                pairs.retain(passed, count);
            }
        }
        if (kind.endsWithBuildRows()) {
            markPairedBuildRows();
        }
        if (kind.keepsUnmatchedProbe() || kind == JoinKind.SEMI) {
            markProbeRows();
        }
        return spec.returnsPairs() && pairs.count > 0 ? combine(probe, spec.probeOutput(), spec.buildOutput()) : null;
    }

    private void markPairedBuildRows() {
        boolean[] marks = table.matched();
        for (int i = 0; i < pairs.count; i++) {
            marks[pairs.buildRows[i]] = true;
        }
    }

    private void markProbeRows() {
        for (int i = 0; i < pairs.count; i++) {
            if (kind == JoinKind.SINGLE && matched[pairs.probeRows[i]]) {
                throw new MoreThanOneRow();
            }
            matched[pairs.probeRows[i]] = true;
        }
    }

    private Batch combine(Batch probe, List<Integer> probeColumns, List<Integer> buildColumns) {
        Batch left = probe.project(probeColumns);
        boolean everyRowOnce = table.isUnique() && pairs.count == probe.size();
        return OutputColumns.beside(
                everyRowOnce ? left : OutputColumns.pick(left, pairs.probeRows, pairs.count),
                table.pick(buildColumns, pairs.buildRows, pairs.count));
    }

    private int listRows(boolean isMatched, int[] rows) {
        int count = 0;
        for (int row = 0; row < matched.length; row++) {
            rows[count] = row;
            count += matched[row] == isMatched ? 1 : 0;
        }
        return count;
    }

    /** The rows that depend on whether there was any match. */
    private @Nullable Batch finish(Batch probe) {
        if (!kind.keepsUnmatchedProbe() && kind != JoinKind.SEMI) {
            return null;
        }
        Batch columns = probe.project(spec.probeOutput());
        if (kind == JoinKind.MARK) {
            long[] marks = Bits.none(matched.length);
            for (int row = 0; row < matched.length; row++) {
                marks[row >>> 6] |= (matched[row] ? 1L : 0L) << row;
            }
            return OutputColumns.beside(columns, List.of(new BooleanVector(marks, null, matched.length)));
        }
        int[] rows = new int[matched.length];
        int count = listRows(kind == JoinKind.SEMI, rows);
        Batch selected = count == rows.length ? columns : OutputColumns.pick(columns, rows, count);
        int[] nullRows = new int[spec.buildOutput().isEmpty() ? 0 : count];
        Arrays.fill(nullRows, table.nullRow());
        return OutputColumns.beside(selected, table.pick(spec.buildOutput(), nullRows, count));
    }
}
