package dev.skiff.sql.planner.optimizer;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.operator.WindowFrame;
import dev.skiff.sql.operator.WindowFunction;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plan.Branch;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.planner.logical.Simplifier;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Moves each condition as near to the tables as it may go, and removes the parts of a plan that can have no rows. */
final class PushDown {
    /** Putting definitions into a condition, level after level, could double its size each time. */
    private static final int MAX_INLINED_NODES = 48;

    /** Conditions in two groups. */
    record Split(List<Expression> chosen, List<Expression> rest) {
        static Split of(List<Expression> conditions, Predicate<Expression> test) {
            Split split = new Split(new ArrayList<>(), new ArrayList<>());
            conditions.forEach(condition -> (test.test(condition) ? split.chosen : split.rest).add(condition));
            return split;
        }

        /** Chooses the conditions that read none of the columns. */
        static Split avoiding(List<Expression> conditions, BitSet columns) {
            return of(conditions, condition -> !ColumnSets.of(condition).intersects(columns));
        }
    }

    private final Simplifier simplifier;
    private final boolean movesCorrelated;

    private PushDown(Simplifier simplifier, boolean movesCorrelated) {
        this.simplifier = simplifier;
        this.movesCorrelated = movesCorrelated;
    }

    static PushDown all(Simplifier simplifier) {
        return new PushDown(simplifier, true);
    }

    /** Leaves conditions with outer references where they are, since decorrelation moves them the other way. */
    static PushDown exceptCorrelated(Simplifier simplifier) {
        return new PushDown(simplifier, false);
    }

    Plan apply(Plan plan) {
        return push(plan, List.of());
    }

    /** The rows of the plan that pass the conditions, which are deterministic and simplified. */
    Plan push(Plan plan, List<Expression> conditions) {
        if (conditions.contains(Simplifier.FALSE) || Plans.isEmpty(plan)) {
            return Plans.empty(plan);
        }
        if (plan instanceof Plan.Filter filter) {
            return filter(filter, conditions);
        }
        if (plan instanceof Plan.Join join) {
            return new JoinPushDown(this, simplifier).push(join, conditions);
        }
        if (plan instanceof Plan.SetOperation operation) {
            return setOperation(operation, conditions);
        }
        if (plan instanceof Plan.Compute compute) {
            return compute(compute, conditions);
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            return aggregate(aggregate, conditions);
        }
        if (plan instanceof Plan.Window window) {
            BitSet partition = ColumnSets.of(
                    window.partition().stream().filter(Column.class::isInstance).toList());
            Split split = Split.of(conditions, each -> ColumnSets.containsAll(partition, ColumnSets.of(each)));
            return below(
                    window, new Split(Plans.concat(split.chosen(), forUnseenRows(window, split.rest())), split.rest()));
        }
        if (plan instanceof Plan.Limit limit) {
            return isZero(limit) ? Plans.empty(plan) : below(limit, new Split(List.of(), conditions));
        }
        if (plan instanceof Plan.Unary unary) {
            return below(unary, Split.avoiding(conditions, ColumnSets.of(plan.defined())));
        }
        return Plans.filter(plan.mapInputs(this::apply), conditions);
    }

    /**
     * The window of an ASOF join reads only the rows that pass one filter, so the others can be tested before it. In the
     * branches of its union the filter is a constant, which leaves the conditions to the left side alone.
     */
    private static List<Expression> forUnseenRows(Plan.Window window, List<Expression> conditions) {
        Expression seen = window.calls().get(0).call().filter();
        if (seen == null
                || !(window.input() instanceof Plan.SetOperation)
                || !window.calls().stream()
                        .allMatch(each -> seen.equals(each.call().filter())
                                && each.call().function().function() == WindowFunction.LAST_VALUE
                                && each.frame().start().equals(WindowFrame.Edge.FIRST)
                                && each.frame().end().equals(WindowFrame.Edge.CURRENT))
                || !(seen instanceof Expression.Column)) {
            return List.of();
        }
        return Plans.each(
                Split.avoiding(conditions, ColumnSets.of(window.defined())).chosen(),
                each -> Expressions.or(seen, each));
    }

    private static boolean isZero(Plan.Limit limit) {
        return limit.limit() instanceof Expression.Literal literal
                && literal.value() instanceof Number count
                && count.doubleValue() == 0;
    }

    /** Puts the chosen conditions below a node that has no rows if its input has none. */
    private Plan below(Plan.Unary node, Split split) {
        Plan input = push(node.input(), split.chosen());
        return Plans.isEmpty(input) ? Plans.empty(node) : Plans.filter(node.mapInputs(old -> input), split.rest());
    }

    private Plan filter(Plan.Filter filter, List<Expression> conditions) {
        BitSet local = movesCorrelated ? null : Plans.outputSet(filter);
        Split split = Split.of(
                simplifier.conjuncts(Plans.concat(filter.conditions(), conditions)),
                each -> each.isDeterministic()
                        && (local == null || ColumnSets.containsAll(local, ColumnSets.of(each))));
        Plan input = push(filter.input(), split.chosen());
        if (input instanceof Plan.Filter inner) {
            return new Plan.Filter(inner.input(), Plans.concat(inner.conditions(), split.rest()));
        }
        return Plans.isEmpty(input) ? input : Plans.filter(input, split.rest());
    }

    private Plan compute(Plan.Compute compute, List<Expression> conditions) {
        if (conditions.isEmpty()) {
            return below(compute, new Split(conditions, conditions));
        }
        BitSet opaque = new BitSet();
        BitSet local = movesCorrelated ? null : Plans.outputSet(compute.input());
        BitSet read = ColumnSets.of(conditions);
        compute.definitions().forEach(definition -> {
            Expression value = definition.value();
            if (read.get(definition.column().index())
                    && (!value.isDeterministic()
                            || (local != null && !ColumnSets.containsAll(local, ColumnSets.of(value))))) {
                opaque.set(definition.column().index());
            }
        });
        Map<Integer, Expression> values = ColumnSets.valuesOf(compute.definitions());
        Split split = Split.of(conditions, each -> !ColumnSets.of(each).intersects(opaque) && staysSmall(each, values));
        return below(compute, new Split(substitute(split.chosen(), values), split.rest()));
    }

    private static boolean staysSmall(Expression condition, Map<Integer, Expression> values) {
        Expression inlined = ColumnSets.substitute(condition, values);
        return inlined.equals(condition) || size(inlined) <= MAX_INLINED_NODES;
    }

    /** Constants do not count, since they never multiply. */
    private static int size(Expression value) {
        int size = 1;
        for (Expression child : value.children()) {
            size += child instanceof Expression.Literal ? 0 : size(child);
        }
        return size;
    }

    private List<Expression> substitute(List<Expression> conditions, Map<Integer, Expression> values) {
        return simplifier.conjuncts(Plans.each(conditions, condition -> ColumnSets.substitute(condition, values)));
    }

    private Plan aggregate(Plan.Aggregate aggregate, List<Expression> conditions) {
        if (aggregate.isScalar() || aggregate.sets() != null) {
            return Plans.filter(aggregate.mapInputs(this::apply), conditions);
        }
        Split split = Split.avoiding(conditions, ColumnSets.of(aggregate.results()));
        return below(
                aggregate, new Split(substitute(split.chosen(), ColumnSets.valuesOf(aggregate.keys())), split.rest()));
    }

    private Plan setOperation(Plan.SetOperation operation, List<Expression> conditions) {
        List<Branch> branches = new ArrayList<>();
        for (Branch branch : operation.branches()) {
            List<Expression> own = substitute(conditions, ColumnSets.pair(operation.defined(), branch.values()));
            Plan plan = push(branch.plan(), own);
            if (operation.kind() != Plan.SetKind.UNION || !Plans.isEmpty(plan)) {
                branches.add(new Branch(plan, branch.values()));
            }
        }
        return branches.isEmpty() || Plans.isEmpty(branches.get(0).plan())
                ? Plans.empty(operation)
                : new Plan.SetOperation(operation.kind(), operation.all(), branches, operation.defined());
    }
}
