package dev.skiff.sql.operator.join;

import dev.skiff.sql.hash.KeyTable;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.operator.Morsel;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.spill.Footprint;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Build rows in memory, and for each key the numbers of the rows that have it. Many threads can probe it. */
public final class JoinTable {
    /** About what the key table and the lists of rows take. */
    static final int BYTES_PER_ROW = 40;

    /** Keys go in by the million, which shows the key table their range and still lets the work be cancelled. */
    private static final int INSERT_ROWS = 1 << 21;

    private final JoinSpec spec;
    private final int size;

    /** With one more row, of NULLs, if probe rows without a match need one. */
    private final Batch rows;

    private final KeyTable keys;

    /** The rows of key {@code k} are {@code byKey[starts[k]..starts[k + 1])}; unused if no key occurs twice. */
    private int[] starts = {};

    private int[] byKey = {};

    /** A row for each key, if the keys repeat much. */
    private int[] firstRows = {};

    private @Nullable RangeIndex ranges;

    /** Threads only ever write true, and it is read for the result after they have ended. */
    private final boolean[] matched;

    /** Empties the list, so that the parts can be collected while the table is built. */
    JoinTable(JoinSpec spec, List<Batch> parts, TaskContext context) {
        this.spec = spec;
        size = parts.stream().mapToInt(Batch::size).sum();
        if (parts.isEmpty() || (spec.returnsPairs() && spec.kind().keepsUnmatchedProbe())) {
            parts.add(OutputColumns.nulls(spec.buildTypes(), 1));
        }
        rows = Footprint.concat(parts);
        parts.clear();
        Batch keyColumns = rows.project(spec.buildKeys());
        keys = KeyTable.of(keyColumns.types(), context);
        matched = new boolean[spec.kind().endsWithBuildRows() ? size : 0];
        KeyTable.Lookup inserter = keys.inserter();
        List<int[]> ids = new ArrayList<>();
        for (int from = 0; from < size; from += INSERT_ROWS) {
            context.checkCancelled();
            ids.add(inserter.ids(keyColumns.slice(from, Math.min(INSERT_ROWS, size - from))));
        }
        if (ids.size() == 1 && keys.size() <= size / 2) {
            firstRows = KeyTable.firstRows(ids.get(0), 0, keys.size());
        }
        if (!isUnique() && (spec.kind().returnsBuildColumns() || spec.residual() != null)) {
            listRowsByKey(ids, context);
            ranges = RangeIndex.of(spec, rows, starts, byKey);
        }
    }

    private void listRowsByKey(List<int[]> ids, TaskContext context) {
        starts = new int[keys.size() + 1];
        byKey = new int[size];
        for (int[] part : ids) {
            for (int id : part) {
                starts[id]++;
            }
        }
        for (int id = 1; id < starts.length; id++) {
            starts[id] += starts[id - 1];
        }
        int row = size;
        for (int i = ids.size() - 1; i >= 0; i--) {
            context.checkCancelled();
            int[] part = ids.get(i);
            for (int j = part.length - 1; j >= 0; j--) {
                byKey[--starts[part[j]]] = --row;
            }
        }
    }

    /** The values of a key's build column, without most repeats. */
    public FlatVector keyValues(int index) {
        FlatVector column = rows.column(index).flatten();
        if (firstRows.length > 0) {
            return column.gather(firstRows, firstRows.length);
        }
        return column.size() == size ? column : column.slice(0, size);
    }

    int size() {
        return size;
    }

    /** If so, the id of a key is the number of its row. */
    boolean isUnique() {
        return keys.size() == size;
    }

    KeyTable.Lookup newFinder() {
        return keys.finder();
    }

    /** A table that serves the rounds of a loop may meet a condition with other parameters than it was made for. */
    @Nullable
    RangeIndex rangesFor(JoinSpec probing) {
        return ranges != null && Objects.equals(spec.residual(), probing.residual()) ? ranges : null;
    }

    int start(int id) {
        return starts[id];
    }

    int rowAt(int position) {
        return byKey[position];
    }

    int nullRow() {
        return size;
    }

    boolean[] matched() {
        return matched;
    }

    long retainedBytes() {
        return rows.retainedBytes()
                + keys.retainedBytes()
                + 4L * (starts.length + byKey.length + firstRows.length)
                + matched.length
                + (ranges == null ? 0 : ranges.retainedBytes());
    }

    List<Vector> pick(List<Integer> columns, int[] buildRows, int count) {
        List<Vector> picked = new ArrayList<>(columns.size());
        for (int index : columns) {
            Vector column = rows.column(index);
            picked.add(
                    rows.size() == 1
                            ? new ConstantVector(column.flatten(), count)
                            : OutputColumns.pick(column, buildRows, count));
        }
        return picked;
    }

    /** What the join returns for the build rows in a range, once all probe rows have been seen; it may be empty. */
    Morsel.Rows remainingRows() {
        boolean wanted = spec.kind() == JoinKind.BUILD_SEMI;
        return (from, count) -> {
            int[] selected = new int[count];
            int found = 0;
            for (int row = from; row < from + count; row++) {
                selected[found] = row;
                found += matched[row] == wanted ? 1 : 0;
            }
            Batch probe = OutputColumns.nulls(
                    spec.probeOutput().stream().map(spec.probeTypes()::get).toList(), found);
            return OutputColumns.beside(probe, pick(spec.buildOutput(), selected, found));
        };
    }
}
