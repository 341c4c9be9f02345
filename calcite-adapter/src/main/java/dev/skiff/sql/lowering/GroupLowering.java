package dev.skiff.sql.lowering;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.operator.AggregateCall;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.WindowCall;
import dev.skiff.sql.pipeline.PlanNode;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Definition;
import dev.skiff.sql.planner.logical.GroupCall;
import dev.skiff.sql.planner.logical.Ordering;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Lowers aggregates and windows, whose operators take every key and argument as a column of their input. */
final class GroupLowering {
    private final Lowering lowering;

    GroupLowering(Lowering lowering) {
        this.lowering = lowering;
    }

    Lowered aggregate(Plan.Aggregate aggregate, BitSet needed) {
        List<Expression> keys = Plans.each(aggregate.keys(), Definition::value);
        List<Column> columns = Plans.each(aggregate.keys(), Definition::column);
        List<GroupCall> calls = new ArrayList<>();
        for (int i = 0; i < aggregate.calls().size(); i++) {
            if (needed.get(aggregate.results().get(i).index())) {
                calls.add(aggregate.calls().get(i));
                columns.add(aggregate.results().get(i));
            }
        }
        if (aggregate.isScalar() && calls.isEmpty()) {
            return lowering.lower(Plan.oneRow(), needed, false);
        }
        boolean ordered = calls.stream()
                .anyMatch(call -> call.order().isEmpty()
                        && ((AggregateFunction) call.function().function()).dependsOnOrder());
        List<Expression> values = Plans.concat(keys, operands(calls));
        Lowered input = lowering.lower(aggregate.input(), ColumnSets.of(values), ordered);
        // Grouping sets tell keys apart by position, so two keys with one value need a column each.
        boolean repeats = keys.stream().distinct().count() < keys.size();
        Lowered arranged = repeats ? input.project(values) : input.keep(new BitSet(), values);
        List<Integer> positions = new ArrayList<>();
        keys.forEach(key -> positions.add(repeats ? positions.size() : arranged.position(key)));
        List<List<Integer>> sets = List.of();
        if (aggregate.sets() != null) {
            sets = Plans.each(aggregate.sets().members(), set -> Plans.each(set, positions::get));
            columns.add(aggregate.sets().index());
        }
        return lowering.lowered(
                new PlanNode.Aggregate(
                        arranged.node(), positions, sets, Plans.each(calls, call -> call(call, arranged))),
                columns);
    }

    /** @param conditions what the rows are filtered by next */
    Lowered window(Plan.Window window, BitSet needed, boolean ordered, List<Expression> conditions) {
        List<Plan.Windowed> calls = window.calls().stream()
                .filter(call -> needed.get(call.column().index()))
                .toList();
        if (calls.isEmpty()) {
            return lowering.lower(window.input(), needed, ordered);
        }
        List<Expression> values = Plans.concat(window.partition(), Plans.each(window.order(), Ordering::value));
        values.addAll(operands(Plans.each(calls, Plan.Windowed::call)));
        Lowered input = lowering.lowerWith(
                window.input(), needed, values, window.order().isEmpty());
        List<Expression> read = values.subList(window.partition().size(), values.size());
        List<Expression> spent = window.partition().stream()
                .filter(key -> !read.contains(key) && !(key instanceof Column column && needed.get(column.index())))
                .toList();
        PlanNode node = new PlanNode.Window(
                input.node(),
                Plans.each(window.partition(), input::position),
                Lowering.sortKeys(window.order(), input),
                Plans.each(calls, call -> new WindowCall(call(call.call(), input), call.frame(), call.ignoreNulls())),
                RankLimits.find(calls, conditions),
                Plans.each(spent, input::position));
        return lowering.lowered(node, Plans.concat(input.values(), Plans.each(calls, Plan.Windowed::column)));
    }

    private static List<Expression> operands(List<GroupCall> calls) {
        List<Expression> operands = new ArrayList<>();
        calls.forEach(call -> operands.addAll(call.operands()));
        return operands;
    }

    private static AggregateCall call(GroupCall call, Lowered input) {
        return new AggregateCall(
                call.function(),
                Plans.each(call.arguments(), input::position),
                call.distinct(),
                call.filter() == null ? AggregateCall.NO_FILTER : input.position(call.filter()),
                Lowering.sortKeys(call.order(), input));
    }
}
