package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.hash.KeyTable;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Groups in memory, in the order in which they first appeared: their keys, and an accumulator for each aggregate. */
final class GroupTable {
    private final KeyTable table;
    private final KeyTable.Lookup inserter;
    private final List<KeyTable.Column> keys = new ArrayList<>();

    /** The columns of the keys that the table cannot give back, by their position. */
    private final Map<Integer, VectorBuilder> copiedKeys = new HashMap<>();

    private final List<Accumulator> accumulators;
    private long rowsSeen;

    /** The number of columns in each accumulator's state; found when it is first needed. */
    private int[] stateWidths = {};

    GroupTable(List<DataType> keyTypes, List<Aggregator> aggregators, TaskContext context) {
        table = KeyTable.of(keyTypes, context);
        inserter = table.inserter();
        for (DataType type : keyTypes) {
            KeyTable.Column column = table.column(keys.size(), type);
            if (column == null) {
                VectorBuilder copy = VectorBuilder.of(type, 0);
                copiedKeys.put(keys.size(), copy);
                column = (from, count) -> copy.build().slice(from, count);
            }
            keys.add(column);
        }
        accumulators = aggregators.stream().map(Aggregator::newAccumulator).toList();
    }

    /** Makes room at once for about this many groups. */
    void expect(int groups) {
        table.expect(groups);
        copiedKeys.values().forEach(copy -> copy.reserve(groups));
        accumulators.forEach(accumulator -> accumulator.grow(groups));
    }

    int size() {
        return table.size();
    }

    long rowsSeen() {
        return rowsSeen;
    }

    boolean isDirect() {
        return table.isDirect();
    }

    Accumulator accumulator(int index) {
        return accumulators.get(index);
    }

    /** The group of each row, which is made if it is new. */
    int[] groupsOf(Batch rowKeys) {
        rowsSeen += rowKeys.size();
        int before = table.size();
        int[] groups = inserter.ids(rowKeys);
        if (table.size() > before) {
            if (!copiedKeys.isEmpty()) {
                int[] rows = KeyTable.firstRows(groups, before, table.size());
                copiedKeys.forEach((key, copy) -> copy.appendRows(rowKeys.column(key), rows, 0, rows.length));
            }
            accumulators.forEach(accumulator -> accumulator.grow(table.size()));
        }
        return groups;
    }

    /** Takes in rows of another table's {@link #states}. */
    void merge(Batch states) {
        if (stateWidths.length < accumulators.size()) {
            stateWidths = accumulators.stream()
                    .mapToInt(accumulator -> accumulator.state(0, 0).columnCount())
                    .toArray();
        }
        int[] groups = groupsOf(new Batch(states.columns().subList(0, keys.size()), states.size()));
        int column = keys.size();
        for (int i = 0; i < stateWidths.length; i++) {
            accumulators.get(i).merge(groups, states.project(OutputColumns.range(column, column + stateWidths[i])));
            column += stateWidths[i];
        }
    }

    Batch states(int from, int count) {
        List<Vector> columns = keys(from, count);
        accumulators.forEach(
                accumulator -> columns.addAll(accumulator.state(from, count).columns()));
        return new Batch(columns, count);
    }

    Batch results(int from, int count) {
        List<Vector> columns = keys(from, count);
        accumulators.forEach(accumulator -> columns.add(accumulator.result(from, count)));
        return new Batch(columns, count);
    }

    long retainedBytes() {
        long bytes = table.retainedBytes();
        for (VectorBuilder key : copiedKeys.values()) {
            bytes += key.retainedBytes();
        }
        for (Accumulator accumulator : accumulators) {
            bytes += accumulator.retainedBytes();
        }
        return bytes;
    }

    private List<Vector> keys(int from, int count) {
        List<Vector> columns = new ArrayList<>();
        keys.forEach(key -> columns.add(key.range(from, count)));
        return columns;
    }
}
