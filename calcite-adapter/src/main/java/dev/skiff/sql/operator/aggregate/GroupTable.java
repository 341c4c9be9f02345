package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.hash.KeyTable;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;

/** Groups in memory, in the order in which they first appeared: their keys, and an accumulator for each aggregate. */
final class GroupTable {
    private final KeyTable table;
    private final KeyTable.Lookup inserter;
    private final List<VectorBuilder> keys;
    private final List<Accumulator> accumulators;
    private long rowsSeen;

    /** The number of columns in each accumulator's state; found when it is first needed. */
    private int[] stateWidths = {};

    GroupTable(List<DataType> keyTypes, List<Aggregator> aggregators, TaskContext context) {
        table = KeyTable.of(keyTypes, context);
        inserter = table.inserter();
        keys = keyTypes.stream().map(type -> VectorBuilder.of(type, 0)).toList();
        accumulators = aggregators.stream().map(Aggregator::newAccumulator).toList();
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
            int[] firstRows = KeyTable.firstRows(groups, before, table.size());
            for (int i = 0; i < keys.size(); i++) {
                keys.get(i).appendRows(rowKeys.column(i), firstRows, 0, firstRows.length);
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
        for (VectorBuilder key : keys) {
            bytes += key.retainedBytes();
        }
        for (Accumulator accumulator : accumulators) {
            bytes += accumulator.retainedBytes();
        }
        return bytes;
    }

    private List<Vector> keys(int from, int count) {
        List<Vector> columns = new ArrayList<>();
        keys.forEach(key -> columns.add(key.build().slice(from, count)));
        return columns;
    }
}
