package dev.skiff.sql.pipeline;

import dev.skiff.sql.operator.AggregateCall;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.operator.Repeater;
import dev.skiff.sql.operator.aggregate.Aggregation;
import dev.skiff.sql.operator.aggregate.Rollup;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** Runs the nodes that come down to a hash aggregation. */
record AggregateFlow(RunScope scope) {
    Flow open(PlanNode.Aggregate node, List<DynamicFilter> filters) {
        if (!node.groupingSets().isEmpty()) {
            Rollup rollup =
                    Rollup.of(node.input().types(), node.keys(), node.groupingSets(), node.calls(), scope.workspace());
            return rollup == null ? openGroupingSets(node) : openRollup(node, rollup);
        }
        List<Integer> keys = node.keys();
        List<DynamicFilter> onKeys =
                DynamicFilter.moved(filters, column -> column < keys.size() ? keys.get(column) : -1);
        Aggregation aggregation = new Aggregation(node.input().types(), keys, node.calls(), scope.workspace());
        feed(node, scope.open(node.input(), DynamicFilter.forWholeGroups(onKeys)), aggregation, aggregation::sink);
        return aggregation.finish();
    }

    private Flow openRollup(PlanNode.Aggregate node, Rollup rollup) {
        scope.open(node.input()).drain(thread -> scope.profile().measure(node, rollup.sink(thread)), scope.context());
        return rollup.finish();
    }

    /** Each row is aggregated once for each set, with further key columns: those that the set has, and its index. */
    private Flow openGroupingSets(PlanNode.Aggregate node) {
        List<DataType> types = new ArrayList<>(node.input().types());
        int width = types.size();
        List<DataType> keyTypes = node.keys().stream().map(types::get).toList();
        types.addAll(keyTypes);
        types.add(SimpleType.INT);
        Aggregation aggregation =
                new Aggregation(types, OutputColumns.range(width, types.size()), node.calls(), scope.workspace());
        List<List<ConstantVector>> absentKeys = new ArrayList<>();
        for (List<Integer> set : node.groupingSets()) {
            List<ConstantVector> constants = new ArrayList<>();
            keyTypes.forEach(type -> constants.add(ConstantVector.of(type, null, 1)));
            constants.add(ConstantVector.of(SimpleType.INT, absentKeys.size(), 1));
            absentKeys.add(constants);
            if (set.isEmpty()) {
                aggregation.addEmptyGroups(new Batch(List.copyOf(constants), 1));
            }
        }
        feed(node, scope.open(node.input()), aggregation, thread -> {
            Consumer<Batch> sink = aggregation.sink(thread);
            return batch -> {
                for (int set = 0; set < absentKeys.size(); set++) {
                    scope.context().checkCancelled();
                    sink.accept(withKeys(batch, node.keys(), node.groupingSets().get(set), absentKeys.get(set)));
                }
            };
        });
        List<Integer> indexLast = new ArrayList<>(
                OutputColumns.range(0, keyTypes.size() + 1 + node.calls().size()));
        indexLast.add(indexLast.remove(keyTypes.size()));
        return aggregation.finish().mapBatches(() -> batch -> batch.project(indexLast));
    }

    private static Batch withKeys(Batch batch, List<Integer> keys, List<Integer> set, List<ConstantVector> absent) {
        List<Vector> added = new ArrayList<>();
        for (int i = 0; i < absent.size(); i++) {
            boolean present = i < keys.size() && set.contains(keys.get(i));
            added.add(present ? batch.column(keys.get(i)) : absent.get(i).withSize(batch.size()));
        }
        return OutputColumns.beside(batch, added);
    }

    /** Counts how often each row occurs on either side, and repeats it as often as those counts say. */
    Flow open(PlanNode.SetOperation node, List<DynamicFilter> filters) {
        List<DataType> types = new ArrayList<>(node.types());
        int width = types.size();
        types.addAll(List.of(SimpleType.BOOLEAN, SimpleType.BOOLEAN));
        List<AggregateCall> counts = OutputColumns.range(width, width + 2).stream()
                .map(side ->
                        new AggregateCall(AggregateFunction.COUNT_IF.bind(List.of(SimpleType.BOOLEAN)), List.of(side)))
                .toList();
        Aggregation aggregation = new Aggregation(types, OutputColumns.range(0, width), counts, scope.workspace());
        for (boolean left : List.of(true, false)) {
            ConstantVector isLeft = ConstantVector.of(SimpleType.BOOLEAN, left, 1);
            ConstantVector isRight = ConstantVector.of(SimpleType.BOOLEAN, !left, 1);
            Flow rows = scope.open(left ? node.left() : node.right(), DynamicFilter.forWholeGroups(filters))
                    .mapBatches(() -> batch -> OutputColumns.beside(
                            batch, List.of(isLeft.withSize(batch.size()), isRight.withSize(batch.size()))));
            feed(node, rows, aggregation, aggregation::sink);
        }
        return aggregation
                .finish()
                .mapBatches(() -> batch -> withRepeats(batch, node))
                .map(input -> new Repeater(input, scope.context()));
    }

    private static Batch withRepeats(Batch counted, PlanNode.SetOperation node) {
        int width = counted.columnCount() - 2;
        long[] left = OutputColumns.longs(counted.column(width));
        long[] right = OutputColumns.longs(counted.column(width + 1));
        long most = node.all() ? Long.MAX_VALUE : 1;
        long[] repeats = new long[counted.size()];
        for (int row = 0; row < repeats.length; row++) {
            long onLeft = Math.min(most, left[row]);
            repeats[row] = node.kind() == PlanNode.SetOperation.Kind.INTERSECT
                    ? Math.min(onLeft, right[row])
                    : onLeft - right[row];
        }
        return OutputColumns.beside(
                counted.project(OutputColumns.range(0, width)), List.of(OutputColumns.ofLongs(repeats)));
    }

    private void feed(PlanNode node, Flow input, Aggregation aggregation, IntFunction<Consumer<Batch>> sinks) {
        Flow rows = aggregation.needsInputOrder() ? Flow.serial(() -> scope.read(input)) : input;
        rows.drain(thread -> scope.profile().measure(node, sinks.apply(thread)), scope.context());
    }
}
