package dev.skiff.sql.planner.optimizer;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.expression.Predicates;
import dev.skiff.sql.function.core.Environment;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Comparison;
import dev.skiff.sql.planner.logical.Definition;
import dev.skiff.sql.planner.logical.GroupCall;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.source.RelationStatistics;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Guesses how many rows a plan has, from the row counts, bounds and keys that the tables' metadata gives. It asks for
 * them only when it is asked itself, so planning a query without a join reads no manifest.
 */
public final class Estimator {
    private static final double GROWTH_PER_COLLECTION = 4;
    private static final double RECURSION_ROUNDS = 10;
    private static final double UNKNOWN_ROWS = 100;
    private static final double UNKNOWN_SHARE = 0.5;
    private static final double HAVING_SHARE = 0.1;

    /** The aggregates whose result is one of their values. */
    private static final Set<GroupFunction> PICKING =
            Set.of(AggregateFunction.MIN, AggregateFunction.MAX, AggregateFunction.SINGLE_VALUE);

    private final Environment environment;
    private final IdentityHashMap<Plan, Double> rows = new IdentityHashMap<>();
    private final Map<Integer, ColumnEstimate> columns = new HashMap<>();
    private final Selectivity selectivity = new Selectivity(this::column);

    public Estimator(Environment environment) {
        this.environment = environment;
    }

    /** At least 1. */
    public double rows(Plan plan) {
        Double known = rows.get(plan);
        if (known == null) {
            known = record(plan, estimate(plan));
        }
        return known;
    }

    double record(Plan plan, double estimate) {
        double bounded = Double.isNaN(estimate) ? UNKNOWN_ROWS : Math.max(1, Math.min(Float.MAX_VALUE, estimate));
        rows.put(plan, bounded);
        return bounded;
    }

    /** Passes on what is known of a plan to its copy on other inputs. */
    Plan carryOver(Plan from, Plan to) {
        Double known = rows.get(from);
        if (known != null) {
            rows.putIfAbsent(to, known);
        }
        return to;
    }

    double selectivity(List<Expression> conditions) {
        return selectivity.of(conditions);
    }

    /** What is known of a column, or of a value made of just one. The plan that makes it must have been estimated. */
    @Nullable
    ColumnEstimate column(Expression value) {
        if (value instanceof Column column) {
            return columns.get(column.index());
        }
        BitSet read = ColumnSets.of(value);
        ColumnEstimate source = read.cardinality() == 1 ? columns.get(read.nextSetBit(0)) : null;
        return source == null || value instanceof Expression.Cast ? source : ColumnEstimate.unknown(source.distinct());
    }

    /** At least the number of different values. */
    double distinct(Expression value, double rowCount) {
        ColumnEstimate column = column(value);
        return column == null ? rowCount : column.distinct();
    }

    private double estimate(Plan plan) {
        if (plan instanceof Plan.Filter filter) {
            if (filter.input() instanceof Plan.Scan scan && !rows.containsKey(scan)) {
                record(scan, scan(scan, prunedBy(scan, filter.conditions())));
            }
            double input = rows(filter.input());
            double share = selectivity.of(filter.conditions());
            // HAVING mostly looks for the few groups that stand out.
            return input * (filter.input() instanceof Plan.Aggregate ? Math.min(HAVING_SHARE, share) : share);
        }
        if (plan instanceof Plan.Leaf leaf) {
            return leaf(leaf);
        }
        if (plan instanceof Plan.Join join) {
            return join(join);
        }
        if (plan instanceof Plan.SetOperation operation) {
            return setOperation(operation);
        }
        double input = rows(plan.inputs().get(0));
        if (plan instanceof Plan.Aggregate aggregate) {
            return aggregate(aggregate);
        }
        if (plan instanceof Plan.Compute compute) {
            compute.definitions().forEach(this::inherit);
        }
        if (plan instanceof Plan.Limit limit && limit.limit() != null) {
            return Math.min(
                    input,
                    limit.limit() instanceof Expression.Literal literal && literal.value() instanceof Number count
                            ? count.doubleValue()
                            : UNKNOWN_ROWS);
        }
        if (plan instanceof Plan.Unnest) {
            return input * GROWTH_PER_COLLECTION;
        }
        return plan instanceof Plan.Recursive ? input * RECURSION_ROUNDS : input;
    }

    private void inherit(Definition definition) {
        ColumnEstimate source =
                ColumnSets.of(definition.value()).isEmpty() ? ColumnEstimate.unknown(1) : column(definition.value());
        if (source != null) {
            columns.put(definition.column().index(), source);
        }
    }

    private double leaf(Plan.Leaf leaf) {
        if (leaf instanceof Plan.Scan scan) {
            return scan(scan, Predicate.always());
        }
        if (leaf instanceof Plan.Shared shared) {
            double count = rows(shared.query().plan());
            for (int i = 0; i < shared.defined().size(); i++) {
                inherit(new Definition(
                        shared.defined().get(i), shared.query().columns().get(i)));
            }
            return count;
        }
        return leaf instanceof Plan.Values values ? values.rows().size() : UNKNOWN_ROWS;
    }

    /** The part of the conditions that is known before the parameters are, so that other partitions stay unread. */
    private Predicate prunedBy(Plan.Scan scan, List<Expression> conditions) {
        List<Integer> ids = Plans.each(scan.defined(), Column::index);
        List<Expression> usable = conditions.stream()
                .filter(condition -> ids.containsAll(condition.columns()) && !hasParameter(condition))
                .toList();
        return Predicates.from(
                Expressions.and(usable).remap(ids::indexOf), scan.relation().rowType(), environment);
    }

    private static boolean hasParameter(Expression expression) {
        return expression instanceof Expression.Parameter
                || expression.children().stream().anyMatch(Estimator::hasParameter);
    }

    private double scan(Plan.Scan scan, Predicate predicate) {
        RelationStatistics statistics = scan.relation().statistics(predicate, environment.context());
        double count = (double) statistics.rowCount();
        for (int i = 0; i < scan.defined().size(); i++) {
            Column column = scan.defined().get(i);
            ColumnBounds bounds = statistics.columns().isEmpty()
                    ? ColumnBounds.UNKNOWN
                    : statistics.columns().get(i);
            boolean key = statistics.uniqueKey().equals(List.of(i));
            columns.put(
                    column.index(),
                    ColumnEstimate.of(column.type(), bounds, count, key)
                            .atMost(statistics.distinctCounts().get(i)));
        }
        return count;
    }

    private double aggregate(Plan.Aggregate aggregate) {
        double groups = groups(aggregate.input(), ColumnSets.of(Plans.each(aggregate.keys(), Definition::value)));
        aggregate.keys().forEach(this::inherit);
        for (int i = 0; i < aggregate.calls().size(); i++) {
            GroupCall call = aggregate.calls().get(i);
            if (PICKING.contains(call.function().function())) {
                inherit(new Definition(
                        aggregate.results().get(i), call.arguments().get(0)));
            }
        }
        return groups;
    }

    /** About the most combinations of values that some columns of the plan can have. */
    double groups(Plan plan, BitSet wanted) {
        double count = rows(plan);
        if (wanted.isEmpty()) {
            return 1;
        }
        double groups = 1;
        if (plan instanceof Plan.Join join && join.mark() == null) {
            for (Plan input : join.visibleInputs()) {
                groups *= groups(input, ColumnSets.intersection(wanted, Plans.outputSet(input)));
            }
        } else if (plan instanceof Plan.Compute compute) {
            BitSet read = (BitSet) wanted.clone();
            for (Definition definition : compute.definitions()) {
                if (wanted.get(definition.column().index())) {
                    read.clear(definition.column().index());
                    ColumnSets.add(definition.value(), read);
                }
            }
            groups = groups(compute.input(), read);
        } else if (plan instanceof Plan.Filter filter) {
            List<Expression> onWanted = PushDown.Split.of(
                            filter.conditions(), each -> ColumnSets.containsAll(wanted, ColumnSets.of(each)))
                    .chosen();
            groups = groups(filter.input(), wanted) * selectivity.of(onWanted);
        } else {
            for (int id = wanted.nextSetBit(0); id >= 0; id = wanted.nextSetBit(id + 1)) {
                ColumnEstimate column = columns.get(id);
                groups *= column == null ? count : column.distinct();
            }
        }
        return Math.max(1, Math.min(count, groups));
    }

    private double setOperation(Plan.SetOperation operation) {
        List<Double> counts = Plans.each(operation.inputs(), this::rows);
        for (int i = 0; i < operation.defined().size(); i++) {
            double distinct = 1;
            for (int branch = 0; branch < counts.size(); branch++) {
                Expression value = operation.branches().get(branch).values().get(i);
                distinct = Math.max(distinct, distinct(value, counts.get(branch)));
            }
            columns.put(operation.defined().get(i).index(), ColumnEstimate.unknown(distinct));
        }
        return switch (operation.kind()) {
            case UNION -> counts.stream().mapToDouble(Double::doubleValue).sum();
            case INTERSECT -> Math.min(counts.get(0), counts.get(1));
            case EXCEPT -> counts.get(0);
        };
    }

    /** Inner joins are estimated as they are ordered; this is for the other kinds. */
    private double join(Plan.Join join) {
        double left = rows(join.left());
        double right = rows(join.right());
        double keys = 1;
        for (Expression condition : join.conditions()) {
            Comparison equality = Comparison.of(condition);
            if (equality != null && equality.isHashable()) {
                double most = Math.max(left, right);
                double values = Math.min(distinct(equality.left(), most), distinct(equality.right(), most));
                keys = Math.max(values, Math.min(keys * values, most));
            }
        }
        double matchesPerRow = right / keys;
        return switch (join.kind()) {
            case INNER -> left * matchesPerRow;
            case LEFT -> left * Math.max(1, matchesPerRow);
            case FULL -> Math.max(left * Math.max(1, matchesPerRow), right);
            case SEMI -> left * Math.min(UNKNOWN_SHARE, matchesPerRow);
            case ANTI -> left * UNKNOWN_SHARE;
            default -> left;
        };
    }
}
