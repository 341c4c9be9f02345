package dev.skiff.sql.pipeline;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.join.HashJoin;
import dev.skiff.sql.operator.join.JoinSpec;
import dev.skiff.sql.operator.join.JoinTable;
import dev.skiff.sql.spill.BatchStore;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.ConstantVector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** A plan that is run round after round with other variables. The parts of it that read none of them run only once. */
final class Loop {
    private final RunScope outer;
    private final IdentityHashMap<PlanNode, Boolean> varies = new IdentityHashMap<>();

    private final IdentityHashMap<PlanNode, Optional<JoinTable>> tables = new IdentityHashMap<>();

    private Loop(RunScope outer, PlanNode body, Predicate<PlanNode> readsVariable) {
        this.outer = outer;
        classify(body, readsVariable);
    }

    static Loop overParameters(RunScope outer, PlanNode body, Set<Integer> parameters) {
        return new Loop(
                outer,
                body,
                node -> PlanFacts.expressions(node).stream()
                        .anyMatch(expression -> !Collections.disjoint(PlanFacts.parameters(expression), parameters)));
    }

    static Loop overWorkingTable(RunScope outer, PlanNode body, String name) {
        return new Loop(
                outer,
                body,
                node -> node instanceof PlanNode.WorkingTable table
                        && table.name().equals(name));
    }

    RunScope roundWith(Map<Integer, ConstantVector> values) {
        List<ConstantVector> parameters = new ArrayList<>(outer.variables().parameters());
        values.forEach((index, value) -> {
            while (parameters.size() <= index) {
                parameters.add(ConstantVector.of(SimpleType.NULL, null, 1));
            }
            parameters.set(index, value);
        });
        return outer.newRound(
                new RunScope.Variables(parameters, outer.variables().workingTables(), this));
    }

    RunScope roundWith(String workingTable, BatchStore.Sequence rows) {
        Map<String, BatchStore.Sequence> tables =
                new HashMap<>(outer.variables().workingTables());
        tables.put(workingTable, rows);
        return outer.newRound(new RunScope.Variables(outer.variables().parameters(), tables, this));
    }

    /** A node that the executor has made up while running is not known, and counts as varying. */
    boolean isInvariant(PlanNode node) {
        return !varies.getOrDefault(node, true);
    }

    Flow openInvariant(PlanNode node) {
        return node instanceof PlanNode.Materialize || node instanceof PlanNode.WorkingTable
                ? outer.open(node)
                : outer.shared().open(node);
    }

    /** The hash table of a join whose build side is the same in every round, if it fits in memory. */
    synchronized Optional<JoinTable> tableOf(PlanNode.Join join, JoinSpec spec) {
        if (!varies.containsKey(join)
                || !isInvariant(join.build())
                || join.kind().endsWithBuildRows()) {
            return Optional.empty();
        }
        return tables.computeIfAbsent(join, key -> {
            RunScope part = outer.newPart();
            JoinTable table = HashJoin.lastingTable(spec, part.read(part.open(join.build())), part.workspace());
            if (table == null) {
                part.close();
            }
            return Optional.ofNullable(table);
        });
    }

    private boolean classify(PlanNode node, Predicate<PlanNode> readsVariable) {
        Boolean known = varies.get(node);
        if (known != null) {
            return known;
        }
        boolean result = readsVariable.test(node)
                || !PlanFacts.expressions(node).stream().allMatch(Expression::isDeterministic);
        for (PlanNode input : node.inputs()) {
            result |= classify(input, readsVariable);
        }
        varies.put(node, result);
        return result;
    }
}
