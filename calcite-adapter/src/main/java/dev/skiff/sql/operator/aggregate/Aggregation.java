package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.operator.AggregateCall;
import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A hash aggregation that many threads feed. Some aggregates get their rows only in a second round, so that even one huge
 * group can spill: those with DISTINCT from an aggregation by the keys and their arguments, and percentiles from
 * {@link PercentileRows}.
 */
public final class Aggregation {
    /** The distinct rows of some input columns, and the aggregates that they are for. */
    private record DistinctRows(List<Integer> columns, GroupTables tables, List<Integer> aggregates) {}

    private final List<DataType> inputTypes;
    private final List<Integer> keys;
    private final Workspace workspace;
    private final TaskContext context;
    private final List<Aggregator> aggregators;
    private final GroupTables groups;
    private final List<Integer> plainAggregates = new ArrayList<>();
    private final Map<List<Integer>, DistinctRows> distinctRows = new LinkedHashMap<>();
    private final Map<Integer, PercentileRows> percentileRows = new LinkedHashMap<>();

    public Aggregation(List<DataType> inputTypes, List<Integer> keys, List<AggregateCall> calls, Workspace workspace) {
        this.inputTypes = inputTypes;
        this.keys = keys;
        this.workspace = workspace;
        context = workspace.context();
        aggregators = calls.stream()
                .map(call -> new Aggregator(call, inputTypes, context))
                .toList();
        groups = new GroupTables(typesOf(keys), aggregators, workspace, 0);
        for (int i = 0; i < calls.size(); i++) {
            Aggregator aggregator = aggregators.get(i);
            if (aggregator.isDistinct()) {
                distinctRowsFor(aggregator).aggregates().add(i);
            } else if (aggregator.isPercentile()) {
                percentileRows.put(i, new PercentileRows(calls.get(i).function(), aggregator, keys, workspace));
            } else {
                plainAggregates.add(i);
            }
        }
        if (keys.isEmpty()) {
            addEmptyGroups(new Batch(List.of(), 1));
        }
    }

    private DistinctRows distinctRowsFor(Aggregator aggregator) {
        Set<Integer> columns = new LinkedHashSet<>(keys);
        columns.addAll(aggregator.columnsWithFilter());
        return distinctRows.computeIfAbsent(
                List.copyOf(columns),
                key -> new DistinctRows(
                        key, new GroupTables(typesOf(key), List.of(), workspace, 0), new ArrayList<>()));
    }

    /** If so, all rows must go to one sink, in order. */
    public boolean needsInputOrder() {
        return aggregators.stream().anyMatch(Aggregator::needsInputOrder);
    }

    /** Makes groups that are returned even if no row has their keys. */
    public void addEmptyGroups(Batch groupKeys) {
        groups.local(0).add(groupKeys, groupKeys, List.of());
    }

    public Consumer<Batch> sink(int thread) {
        GroupTables.Local local = groups.local(thread);
        return batch -> {
            boolean groupedLater = !distinctRows.isEmpty();
            for (PercentileRows rows : percentileRows.values()) {
                groupedLater |= rows.add(batch);
            }
            if (!groupedLater || !plainAggregates.isEmpty()) {
                local.add(batch.project(keys), batch, plainAggregates);
            }
            for (DistinctRows distinct : distinctRows.values()) {
                distinct.tables().local(thread).add(batch.project(distinct.columns()), batch, List.of());
            }
        };
    }

    /** The keys of each group, followed by its aggregates. */
    public Flow finish() {
        for (DistinctRows distinct : distinctRows.values()) {
            Flow rows = distinct.tables().finish(GroupTable::results);
            Flow ordered = needsInputOrder() ? Flow.serial(rows::readSerially) : rows;
            ordered.drain(thread -> batch -> addDistinct(distinct, batch, groups.local(thread)), context);
        }
        percentileRows.forEach((aggregate, rows) ->
                rows.finish().drain(thread -> batch -> groups.local(thread).addEligible(batch, aggregate), context));
        return groups.finish(GroupTable::results);
    }

    private void addDistinct(DistinctRows distinct, Batch rows, GroupTables.Local target) {
        List<Vector> columns =
                new ArrayList<>(OutputColumns.nulls(inputTypes, rows.size()).columns());
        for (int i = 0; i < rows.columnCount(); i++) {
            columns.set(distinct.columns().get(i), rows.column(i));
        }
        Batch input = new Batch(columns, rows.size());
        target.add(input.project(keys), input, distinct.aggregates());
    }

    private List<DataType> typesOf(List<Integer> columns) {
        return columns.stream().map(inputTypes::get).toList();
    }
}
