package dev.skiff.sql.planner.optimizer;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.planner.logical.ColumnFactory;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Fallibility;
import dev.skiff.sql.planner.logical.GroupCall;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.planner.logical.SharedQuery;
import dev.skiff.sql.planner.logical.Simplifier;
import dev.skiff.storage.source.Relation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Computes aggregates without GROUP BY in one pass if they read the same tables, and their conditions differ on one table
 * at most. Each call gets its own conditions as a FILTER, and each aggregate becomes a reference to the shared row.
 */
final class AggregateMerging {
    /** Every row is tested for each member, so very many are better off with scans that skip the others' rows. */
    private static final int MAX_MEMBERS = 32;

    /** An aggregate in terms of the columns of its scans, which are joined by the conditions. */
    private record Member(
            Plan.Aggregate node, List<Plan.Scan> scans, List<Expression> conditions, List<GroupCall> calls) {
        List<Relation> relations() {
            return Plans.each(scans, Plan.Scan::relation);
        }

        List<Column> columns() {
            return scans.stream().flatMap(scan -> scan.defined().stream()).toList();
        }

        /** The same aggregate on the scans of another. */
        Member on(Member other) {
            Map<Integer, Expression> same = ColumnSets.pair(columns(), other.columns());
            UnaryOperator<Expression> rename = value -> ColumnSets.substitute(value, same);
            return new Member(
                    node, other.scans, Plans.each(conditions, rename), Plans.each(calls, call -> call.map(rename)));
        }

        boolean cannotFail() {
            List<Expression> values = new ArrayList<>(conditions);
            calls.forEach(call -> values.addAll(call.operands()));
            return values.stream().allMatch(Fallibility::cannotFail);
        }
    }

    private final ColumnFactory columns;
    private final Simplifier simplifier;
    private final Consumer<SharedQuery> made;
    private final IdentityHashMap<Plan, Plan> replacements = new IdentityHashMap<>();

    /** Each shared query that it makes goes to {@code made}. */
    AggregateMerging(ColumnFactory columns, Simplifier simplifier, Consumer<SharedQuery> made) {
        this.columns = columns;
        this.simplifier = simplifier;
        this.made = made;
    }

    Plan apply(Plan plan) {
        List<Plan.Aggregate> candidates = new ArrayList<>();
        Plans.forEachNode(plan, node -> {
            if (node instanceof Plan.Aggregate aggregate
                    && aggregate.isScalar()
                    && !aggregate.calls().isEmpty()) {
                candidates.add(aggregate);
            }
        });
        if (candidates.size() < 2) {
            return plan;
        }
        List<List<Member>> groups = new ArrayList<>();
        for (Plan.Aggregate aggregate : candidates) {
            Member member = asMember(aggregate);
            if (member != null && groups.stream().noneMatch(group -> tryAdd(group, member))) {
                groups.add(new ArrayList<>(List.of(member)));
            }
        }
        groups.stream().filter(group -> group.size() > 1).forEach(this::merge);
        return replace(plan);
    }

    private Plan replace(Plan plan) {
        Plan replacement = replacements.get(plan);
        return replacement != null ? replacement : plan.mapInputs(this::replace);
    }

    private @Nullable Member asMember(Plan.Aggregate original) {
        Plan.Aggregate aggregate = Plans.withComputedOperands(original);
        List<Plan.Scan> scans = new ArrayList<>();
        List<Expression> conditions = new ArrayList<>();
        boolean fits = flatten(aggregate.input(), scans, conditions)
                && Plans.outerReferences(aggregate).isEmpty()
                && Plans.isDeterministic(aggregate);
        if (!fits) {
            return null;
        }
        List<Expression> parts = simplifier.conjuncts(conditions);
        // The manifests can count a whole table, and often know its least and greatest values.
        boolean needsNoScan = scans.size() == 1
                && parts.isEmpty()
                && aggregate.calls().stream().allMatch(AggregateMerging::isStatistic);
        return needsNoScan ? null : new Member(original, scans, parts, aggregate.calls());
    }

    private static boolean isStatistic(GroupCall call) {
        GroupFunction function = call.function().function();
        return call.filter() == null
                && (call.arguments().isEmpty()
                        || function == AggregateFunction.MIN
                        || function == AggregateFunction.MAX);
    }

    private static boolean flatten(Plan plan, List<Plan.Scan> scans, List<Expression> conditions) {
        if (plan instanceof Plan.Scan scan) {
            scans.add(scan);
            return true;
        }
        if (plan instanceof Plan.Filter filter) {
            boolean flat = flatten(filter.input(), scans, conditions);
            conditions.addAll(filter.conditions());
            return flat;
        }
        if (plan instanceof Plan.Join join && join.kind() == JoinKind.INNER && !join.lateral()) {
            boolean flat = flatten(join.left(), scans, conditions) && flatten(join.right(), scans, conditions);
            conditions.addAll(join.conditions());
            return flat;
        }
        return false;
    }

    private static boolean tryAdd(List<Member> group, Member member) {
        Member first = group.get(0);
        if (group.size() == MAX_MEMBERS || !first.relations().equals(member.relations())) {
            return false;
        }
        List<Member> all = Plans.concat(group, List.of(member.on(first)));
        List<Expression> common = commonConditions(all);
        List<Expression> differing = all.stream()
                .flatMap(each -> ownConditions(each, common).stream())
                .toList();
        BitSet read = ColumnSets.of(differing);
        boolean fits = all.stream().allMatch(each -> each.conditions().equals(first.conditions()))
                || (first.scans().stream().anyMatch(scan -> ColumnSets.containsAll(Plans.outputSet(scan), read))
                        && all.stream().allMatch(Member::cannotFail));
        if (fits) {
            group.add(all.get(group.size()));
        }
        return fits;
    }

    private static List<Expression> commonConditions(List<Member> members) {
        List<Expression> common = new ArrayList<>(members.get(0).conditions());
        members.forEach(member -> common.retainAll(member.conditions()));
        return common;
    }

    private static List<Expression> ownConditions(Member member, List<Expression> common) {
        return member.conditions().stream()
                .filter(condition -> !common.contains(condition))
                .toList();
    }

    private void merge(List<Member> group) {
        List<Expression> common = commonConditions(group);
        Set<Expression> alternatives = new LinkedHashSet<>();
        List<GroupCall> calls = new ArrayList<>();
        for (Member member : group) {
            List<Expression> own = ownConditions(member, common);
            alternatives.add(Expressions.and(own));
            member.calls().forEach(call -> calls.add(call.onlyWhere(own)));
        }
        Plan input = group.get(0).scans().stream()
                .map(Plan.class::cast)
                .reduce((left, right) -> new Plan.Join(JoinKind.INNER, left, right, List.of()))
                .orElseThrow();
        List<Column> results = Plans.each(calls, call -> columns.create(call.type()));
        Plan filtered =
                new Plan.Filter(input, Plans.concat(common, List.of(Expressions.or(List.copyOf(alternatives)))));
        SharedQuery query = new SharedQuery(new Plan.Aggregate(filtered, List.of(), null, calls, results), results);
        made.accept(query);
        int position = 0;
        for (Member member : group) {
            List<Column> defined = Plans.each(results, columns::like);
            for (Column result : member.node().results()) {
                defined.set(position++, result);
            }
            replacements.put(member.node(), new Plan.Shared(query, defined));
        }
    }
}
