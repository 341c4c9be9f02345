package dev.skiff.sql.operator.join;

import dev.skiff.sql.hash.KeyTable;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.operator.Morsel;
import dev.skiff.sql.operator.OutputColumns;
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
    /** About what the lists of rows take, and a key table that is filled last. */
    static final int BYTES_PER_ROW = 40;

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

    JoinTable(JoinSpec spec, BuildRows loaded) {
        this.spec = spec;
        size = loaded.size();
        rows = loaded.takeRows();
        keys = loaded.keys();
        matched = new boolean[spec.kind().endsWithBuildRows() ? size : 0];
        int[] ids = loaded.takeIds(rows);
        if (keys.size() <= size / 2) {
            firstRows = KeyTable.firstRows(ids, 0, keys.size());
        }
        if (!isUnique() && spec.needsEveryBuildRow()) {
            listRowsByKey(ids);
            spec.environment().context().checkCancelled();
            ranges = RangeIndex.of(spec, rows, starts, byKey);
        }
    }

    private void listRowsByKey(int[] ids) {
        starts = new int[keys.size() + 1];
        byKey = new int[size];
        for (int id : ids) {
            starts[id]++;
        }
        for (int id = 1; id < starts.length; id++) {
            starts[id] += starts[id - 1];
        }
        for (int row = size - 1; row >= 0; row--) {
            byKey[--starts[ids[row]]] = row;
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

    boolean mayHaveNulls(int column) {
        return rows.column(column).mayHaveNulls();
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
