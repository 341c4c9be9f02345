package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.hash.NormalizedKeys;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Keeps every row, for an aggregate that needs all of a group at once, or its rows in order. */
final class CollectedRows implements Accumulator {
    /** Computes the aggregate. */
    interface Finisher {
        /** Group {@code i} has the rows from {@code offsets[i]} up to {@code offsets[i + 1]}, which may be none. */
        FlatVector results(Batch rows, int[] offsets);
    }

    private final RowType rowType;
    private final List<SortKey> order;
    private final Finisher finisher;
    private final TaskContext context;
    private final List<VectorBuilder> columns;
    private final IntVector.Builder rowGroups = new IntVector.Builder(SimpleType.INT, 0);
    private int groupCount;

    /** The rows by group, and where each group's begin; made when they are first needed. */
    private int[] byGroup = {};

    private int[] starts = {0};

    CollectedRows(List<DataType> types, List<SortKey> order, Finisher finisher, TaskContext context) {
        this.order = order;
        this.finisher = finisher;
        this.context = context;
        rowType = new RowType(
                types.stream().map(type -> new Field("argument", type)).toList());
        columns = types.stream().map(type -> VectorBuilder.of(type, 0)).toList();
    }

    /** The group of each row, from offsets that begin with 0. */
    static int[] groupsOf(int[] offsets) {
        int[] groups = new int[offsets[offsets.length - 1]];
        for (int group = 1; group < offsets.length - 1; group++) {
            Arrays.fill(groups, offsets[group], offsets[group + 1], group);
        }
        return groups;
    }

    @Override
    public void grow(int groups) {
        groupCount = Math.max(groupCount, groups);
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        rowGroups.append(OutputColumns.ofInts(groups, arguments.size()));
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).append(arguments.column(i));
        }
    }

    @Override
    public Batch state(int from, int count) {
        int[] offsets = new int[count + 1];
        Batch rows = rowsOf(from, offsets);
        RowVector entries = new RowVector(
                rowType, rows.columns().stream().map(Vector::flatten).toList(), null, rows.size());
        return Batch.of(new ListVector(new ArrayType(rowType), entries, offsets, null, count));
    }

    @Override
    public void merge(int[] groups, Batch states) {
        ListVector lists = (ListVector) states.column(0).flatten();
        int first = lists.start(0);
        int[] entryGroups = new int[lists.start(lists.size()) - first];
        for (int row = 0; row < lists.size(); row++) {
            Arrays.fill(entryGroups, lists.start(row) - first, lists.end(row) - first, groups[row]);
        }
        RowVector entries = (RowVector) lists.entries().slice(first, entryGroups.length);
        add(entryGroups, new Batch(List.copyOf(entries.fields()), entries.size()));
    }

    @Override
    public FlatVector result(int from, int count) {
        int[] offsets = new int[count + 1];
        Batch rows = rowsOf(from, offsets);
        if (!order.isEmpty()) {
            List<SortKey> keys = new ArrayList<>(order);
            Batch sortable = rows;
            if (count > 1) {
                keys.add(0, SortKey.ascending(rows.columnCount()));
                sortable = OutputColumns.beside(rows, List.of(OutputColumns.ofInts(groupsOf(offsets), rows.size())));
            }
            rows = rows.gather(NormalizedKeys.order(sortable, keys, context), rows.size());
        }
        return finisher.results(rows, offsets);
    }

    /** The rows of the groups from {@code first} on, and their offsets. */
    private Batch rowsOf(int first, int[] offsets) {
        index();
        Arrays.setAll(offsets, i -> starts[first + i] - starts[first]);
        int[] rows = Arrays.copyOfRange(byGroup, starts[first], starts[first + offsets.length - 1]);
        return new Batch(
                columns.stream()
                        .<Vector>map(column -> column.build().gather(rows, rows.length))
                        .toList(),
                rows.length);
    }

    private synchronized void index() {
        if (byGroup.length == rowGroups.size() && starts.length == groupCount + 1) {
            return;
        }
        int[] groups = rowGroups.build().values();
        byGroup = new int[rowGroups.size()];
        starts = new int[groupCount + 1];
        for (int row = 0; row < byGroup.length; row++) {
            starts[groups[row]]++;
        }
        for (int group = 1; group <= groupCount; group++) {
            starts[group] += starts[group - 1];
        }
        for (int row = byGroup.length - 1; row >= 0; row--) {
            byGroup[--starts[groups[row]]] = row;
        }
    }

    /** This counts what sorting the rows will take. */
    @Override
    public long retainedBytes() {
        return rowGroups.retainedBytes()
                + (long) RowSorter.BYTES_PER_ROW * rowGroups.size()
                + columns.stream().mapToLong(VectorBuilder::retainedBytes).sum();
    }
}
