package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.operator.AggregateCall;
import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Grouping sets, each computed from the groups of the smallest set that contains it. Only the sets that no other contains
 * see the input's rows.
 */
public final class Rollup {
    /** Each set that is being filled has tables of its own, and each of those is granted some memory. */
    private static final int MAX_SETS = 32;

    private static final int MAX_SETS_ON_INPUT = 4;

    private final List<DataType> inputTypes;
    private final List<Integer> keys;
    private final List<Integer> aggregates;
    private final List<Grouping> onInput = new ArrayList<>();

    private Rollup(List<DataType> inputTypes, List<Integer> keys, int aggregateCount) {
        this.inputTypes = inputTypes;
        this.keys = keys;
        aggregates = OutputColumns.range(0, aggregateCount);
    }

    /** Null if the calls or the sets do not allow it. */
    public static @Nullable Rollup of(
            List<DataType> inputTypes,
            List<Integer> keys,
            List<List<Integer>> sets,
            List<AggregateCall> calls,
            Workspace workspace) {
        TaskContext context = workspace.context();
        List<Aggregator> aggregators = calls.stream()
                .map(call -> new Aggregator(call, inputTypes, context))
                .toList();
        if (!context.allows(FastPath.ROLLING_UP)
                || sets.size() > MAX_SETS
                || !aggregators.stream().allMatch(Aggregator::mergesCheaply)) {
            return null;
        }
        Rollup rollup = new Rollup(inputTypes, keys, calls.size());
        List<Grouping> groupings = new ArrayList<>();
        for (List<Integer> set : sets) {
            List<Integer> columns = keys.stream().filter(set::contains).toList();
            List<DataType> types = columns.stream().map(inputTypes::get).toList();
            groupings.add(
                    rollup.new Grouping(groupings.size(), columns, new GroupTables(types, aggregators, workspace, 0)));
        }
        groupings.sort(Comparator.comparingInt(grouping -> -grouping.columns.size()));
        for (int i = 0; i < groupings.size(); i++) {
            int finer = i - 1;
            while (finer >= 0 && !groupings.get(finer).columns.containsAll(groupings.get(i).columns)) {
                finer--;
            }
            (finer < 0 ? rollup.onInput : groupings.get(finer).coarser).add(groupings.get(i));
        }
        return rollup.onInput.size() <= MAX_SETS_ON_INPUT ? rollup : null;
    }

    public Consumer<Batch> sink(int thread) {
        List<GroupTables.Local> locals =
                onInput.stream().map(grouping -> grouping.tables.local(thread)).toList();
        return batch -> {
            for (int i = 0; i < locals.size(); i++) {
                locals.get(i).add(batch.project(onInput.get(i).columns), batch, aggregates);
            }
        };
    }

    /** All the keys of each group, with NULL for those that its set lacks; then its aggregates; then the index of its set. */
    public Flow finish() {
        return inTurn(onInput);
    }

    private static Flow inTurn(List<Grouping> groupings) {
        return Flow.inTurn(groupings.stream()
                .<Supplier<Flow>>map(grouping -> grouping::finish)
                .toList());
    }

    /** One set. While its groups are read, it passes their states on to the sets that are computed from it. */
    private final class Grouping {
        private final int index;
        private final List<Integer> columns;
        private final GroupTables tables;
        private final List<Grouping> coarser = new ArrayList<>();
        private final Deque<GroupTables.Local> idle = new ConcurrentLinkedDeque<>();
        private final AtomicInteger localCount = new AtomicInteger();

        Grouping(int index, List<Integer> columns, GroupTables tables) {
            this.index = index;
            this.columns = columns;
            this.tables = tables;
        }

        Flow finish() {
            idle.clear();
            if (columns.isEmpty()) {
                // The total is returned even for no rows.
                Batch noKeys = new Batch(List.of(), 1);
                tables.local(0).add(noKeys, noKeys, List.of());
            }
            return Flow.inTurn(List.of(() -> tables.finish(this::output), () -> inTurn(coarser)));
        }

        private Batch output(GroupTable table, int from, int count) {
            if (!coarser.isEmpty()) {
                Batch states = table.states(from, count);
                coarser.forEach(other -> other.addStates(states, columns));
            }
            Batch results = table.results(from, count);
            List<Vector> output = new ArrayList<>();
            for (int key : keys) {
                int position = columns.indexOf(key);
                output.add(
                        position < 0 ? ConstantVector.of(inputTypes.get(key), null, count) : results.column(position));
            }
            output.addAll(results.columns().subList(columns.size(), results.columnCount()));
            output.add(ConstantVector.of(SimpleType.INT, index, count));
            return new Batch(output, count);
        }

        /** Any thread may call this. */
        private void addStates(Batch states, List<Integer> theirKeys) {
            List<Integer> kept =
                    new ArrayList<>(columns.stream().map(theirKeys::indexOf).toList());
            kept.addAll(OutputColumns.range(theirKeys.size(), states.columnCount()));
            GroupTables.Local local = idle.poll();
            if (local == null) {
                local = tables.local(localCount.getAndIncrement());
            }
            local.addStates(states.project(kept));
            idle.push(local);
        }
    }
}
