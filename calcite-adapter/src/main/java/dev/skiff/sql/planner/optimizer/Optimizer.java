package dev.skiff.sql.planner.optimizer;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.planner.logical.ColumnFactory;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Comparison;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.planner.logical.SharedQuery;
import dev.skiff.sql.planner.logical.Simplifier;
import dev.skiff.storage.task.FastPath;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Runs the passes over one statement's plan, and over each WITH query that stays shared. */
public final class Optimizer {
    private final ColumnFactory columns;
    private final Simplifier simplifier;
    private final Estimator estimator;
    private final Map<SharedQuery, Integer> references = new HashMap<>();

    /** The WITH queries that have yet to be rewritten, each before those that it reads. */
    private final Deque<SharedQuery> waiting = new ArrayDeque<>();

    private final SharedFilters sharedFilters = new SharedFilters();
    private final Map<SharedQuery, Plan> rewritten = new HashMap<>();
    private final Map<SharedQuery, SharedQuery> ordered = new HashMap<>();

    public Optimizer(ColumnFactory columns, Simplifier simplifier, Estimator estimator) {
        this.columns = columns;
        this.simplifier = simplifier;
        this.estimator = estimator;
    }

    /** The result has the same columns. It is the one that the estimator knows. */
    public Plan optimize(Plan plan) {
        countReferences(plan);
        Plan main = rewrite(plan);
        // Conditions go down from the references, and estimates come up to them.
        for (SharedQuery query = waiting.poll(); query != null; query = waiting.poll()) {
            if (sharedFilters.isRead(query)) {
                rewritten.put(
                        query,
                        rewrite(allows(FastPath.SUBQUERY_REWRITES) ? sharedFilters.narrow(query) : query.plan()));
            }
        }
        return order(main);
    }

    private boolean allows(FastPath path) {
        return simplifier.environment().context().allows(path);
    }

    private Plan rewrite(Plan original) {
        Plan plan = simplify(inlineShared(original));
        if (allows(FastPath.SUBQUERY_REWRITES)) {
            plan = new ScalarSubqueries(columns)
                    .apply(new AggregateMerging(columns, simplifier, waiting::add).apply(plan));
        }
        if (Plans.anyNode(plan, node -> node instanceof Plan.Join join && join.lateral())) {
            plan = PushDown.exceptCorrelated(simplifier).apply(plan);
            plan = new Decorrelator(columns).apply(plan);
        }
        plan = PushDown.all(simplifier).apply(plan);
        sharedFilters.addReferences(plan);
        return plan;
    }

    private Plan order(Plan original) {
        Plan plan = rewritten.isEmpty() ? original : withOrderedShared(original);
        if (allows(FastPath.JOIN_ORDERING)) {
            plan = new JoinOrdering(estimator).apply(plan);
        }
        return allows(FastPath.WORK_BELOW_JOINS) ? new WorkBelowJoins(columns, estimator).apply(plan) : plan;
    }

    private Plan withOrderedShared(Plan plan) {
        if (!(plan instanceof Plan.Shared shared)) {
            return plan.mapInputs(this::withOrderedShared);
        }
        SharedQuery query = shared.query();
        SharedQuery better = ordered.get(query);
        if (better == null) {
            better = new SharedQuery(order(Objects.requireNonNull(rewritten.get(query))), query.columns());
            ordered.put(query, better);
        }
        return new Plan.Shared(better, shared.defined());
    }

    private void countReferences(Plan plan) {
        Plans.forEachNode(plan, node -> {
            if (node instanceof Plan.Shared shared && references.merge(shared.query(), 1, Integer::sum) == 1) {
                countReferences(shared.query().plan());
                waiting.addFirst(shared.query());
            }
        });
    }

    private Plan inlineShared(Plan plan) {
        if (!(plan instanceof Plan.Shared shared)) {
            return plan.mapInputs(this::inlineShared);
        }
        SharedQuery query = shared.query();
        if (references.getOrDefault(query, 1) == 1
                || (isCheapToRepeat(query.plan()) && Plans.isDeterministic(query.plan()) && !isLive(query.plan()))) {
            Map<Integer, Column> renamed = new HashMap<>();
            for (int i = 0; i < query.columns().size(); i++) {
                renamed.put(query.columns().get(i).index(), shared.defined().get(i));
            }
            return inlineShared(columns.copy(query.plan(), renamed));
        }
        return shared;
    }

    /**
     * Reading a table again, with each reference's own filters, is cheaper than keeping its rows. So is joining two whole
     * tables again, which seldom gives fewer rows than they have.
     */
    private boolean isCheapToRepeat(Plan plan) {
        if (plan instanceof Plan.Compute compute) {
            return isCheapToRepeat(compute.input());
        }
        if (plan instanceof Plan.Filter filter) {
            return isCheapToRepeat(filter.input())
                    && (!Plans.anyNode(filter, Plan.Join.class::isInstance) || compareColumns(filter.conditions()));
        }
        return plan instanceof Plan.Scan
                || (plan instanceof Plan.Join join
                        && join.inputs().stream().allMatch(Plan.Scan.class::isInstance)
                        && compareColumns(join.conditions())
                        && allows(FastPath.SUBQUERY_REWRITES));
    }

    private static boolean isLive(Plan plan) {
        return Plans.anyNode(
                plan, node -> node instanceof Plan.Scan scan && scan.relation().isLive());
    }

    private static boolean compareColumns(List<Expression> conditions) {
        return conditions.stream()
                .flatMap(condition -> Expressions.conjuncts(condition).stream())
                .allMatch(part -> part.equals(Simplifier.TRUE)
                        || (Comparison.of(part) != null && ColumnSets.of(part).cardinality() == 2));
    }

    private Plan simplify(Plan plan) {
        if (plan instanceof Plan.Leaf) {
            return plan;
        }
        // The push-down simplifies conditions.
        return plan instanceof Plan.Filter
                ? plan.mapInputs(this::simplify)
                : plan.map(this::simplify, simplifier::simplify);
    }
}
