package dev.skiff.sql.planner.optimizer;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.planner.logical.ColumnFactory;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Definition;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.Chars;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Groups an input of the joins below an aggregate by the columns that are read above it, if that leaves far fewer rows.
 * Rows that agree in those columns meet the same partners, so one row with their partial results can stand for them.
 * The method is that of Yan and Larson, "Eager Aggregation and Lazy Aggregation" (1995).
 */
final class EarlyAggregation {
    // What a row costs, where a key of fixed width or a join costs 1.
    private static final double TEXT_KEY_COST = 3;
    private static final double NEW_GROUP_COST = 4;

    /** Estimates are rough, so the rewrite must promise to cost at most this share of the plain plan. */
    private static final double WORTHWHILE_SHARE = 0.75;

    /** With so many calls that have conditions, it may pay even without a join to test those once for each group. */
    private static final int PIVOT_CALLS = 3;

    /**
     * An input that could be grouped.
     *
     * @param above the nodes between the aggregate and the input, outermost first
     * @param read the columns that those read
     * @param optional whether an outer join may put NULLs in its place
     */
    private record Place(Plan input, List<Plan> above, BitSet read, boolean optional) {
        Place down(Plan next, boolean nowOptional) {
            return new Place(
                    next,
                    Plans.concat(above, List.of(input)),
                    ColumnSets.union(read, Plans.mentioned(input)),
                    nowOptional);
        }
    }

    private record Choice(Place place, PartialCalls calls, List<Column> keys, double groups, double saving) {}

    private final ColumnFactory columns;
    private final Estimator estimator;
    private final Plan.Aggregate original;
    private final Plan.Aggregate aggregate;
    private @Nullable Choice best;

    EarlyAggregation(ColumnFactory columns, Estimator estimator, Plan.Aggregate original) {
        this.columns = columns;
        this.estimator = estimator;
        this.original = original;
        aggregate = Plans.withComputedOperands(original);
    }

    Plan apply() {
        boolean pivots = conditionalCalls() >= PIVOT_CALLS;
        if ((pivots || Plans.anyNode(aggregate.input(), Plan.Join.class::isInstance))
                && Plans.isDeterministic(aggregate)) {
            Place top = new Place(aggregate.input(), List.of(), new BitSet(), false);
            if (pivots) {
                consider(top);
            }
            search(top);
        }
        return best == null ? original : estimator.carryOver(original, rewrite(best));
    }

    private long conditionalCalls() {
        return aggregate.calls().stream()
                .filter(call ->
                        call.filter() != null || call.arguments().stream().anyMatch(Expression.Case.class::isInstance))
                .count();
    }

    private void search(Place place) {
        Plan node = place.input();
        if (!place.above().isEmpty() && place.above().get(place.above().size() - 1) instanceof Plan.Join) {
            consider(place);
        }
        if (place.optional()) {
            return;
        }
        if (node instanceof Plan.Filter || node instanceof Plan.Compute) {
            search(place.down(node.inputs().get(0), false));
        } else if (node instanceof Plan.Join join && !join.lateral() && join.kind() != JoinKind.FULL) {
            search(place.down(join.left(), false));
            if (join.kind() == JoinKind.INNER || join.kind() == JoinKind.LEFT) {
                search(place.down(join.right(), join.kind() == JoinKind.LEFT));
            }
        }
    }

    private void consider(Place place) {
        BitSet own = Plans.outputSet(place.input());
        PartialCalls calls = PartialCalls.of(aggregate, own, place.optional(), columns);
        if (calls == null) {
            return;
        }
        List<Expression> finalKeys = Plans.each(aggregate.keys(), Definition::value);
        BitSet read = ColumnSets.union(place.read(), ColumnSets.of(finalKeys));
        calls.finalCalls().forEach(call -> read.or(ColumnSets.of(call.operands())));
        List<Column> keys = Plans.output(place.input()).stream()
                .filter(column -> read.get(column.index()))
                .toList();
        if (keys.isEmpty() || !keys.stream().allMatch(key -> areEqualValuesAlike(key.type()))) {
            return;
        }
        double rows = estimator.rows(place.input());
        double possible = estimator.groups(place.input(), ColumnSets.of(keys));
        double groups = possible >= rows ? rows : -possible * Math.expm1(-rows / possible);
        double joins = (double)
                place.above().stream().filter(Plan.Join.class::isInstance).count();
        double rowCost = joins + cost(finalKeys) + aggregate.calls().size() + (double) conditionalCalls();
        // The keys of a join's other side narrow the scan, but only while that side is the smaller and so is held.
        double kept = Math.min(1, estimator.rows(aggregate.input()) / rows);
        double grouped = staysLarger(place, groups / rows) ? kept : 1;
        double plain = kept * rows * rowCost;
        double early = grouped * (rows * (cost(keys) + calls.partialCalls().size()) + groups * NEW_GROUP_COST)
                + kept * groups * rowCost;
        if (early < plain * WORTHWHILE_SHARE && (best == null || plain - early > best.saving())) {
            best = new Choice(place, calls, keys, groups, plain - early);
        }
    }

    /** A group shows one of its values, and something above could tell -0.0 from 0.0, or count the spaces of a CHAR. */
    private static boolean areEqualValuesAlike(DataType type) {
        return !type.kind().isApproximate() && !type.kind().isNested() && !Chars.isChar(type);
    }

    private static double cost(List<? extends Expression> keys) {
        return keys.stream()
                .mapToDouble(key -> key.type().layout() == Layout.BYTES ? TEXT_KEY_COST : 1)
                .sum();
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean staysLarger(Place place, double share) {
        Plan side = place.input();
        for (int i = place.above().size() - 1; i >= 0; i--) {
            Plan node = place.above().get(i);
            if (node instanceof Plan.Join join
                    && estimator.rows(join) < estimator.rows(side) * WORTHWHILE_SHARE
                    && estimator.rows(side) * share
                            < estimator.rows(join.left() == side ? join.right() : join.left())) {
                return false;
            }
            side = node;
        }
        return true;
    }

    @SuppressWarnings("ReferenceEquality")
    private Plan rewrite(Choice choice) {
        Plan old = choice.place().input();
        PartialCalls calls = choice.calls();
        double share = choice.groups() / estimator.rows(old);
        Plan plan = new Plan.Aggregate(
                old, Plans.each(choice.keys(), Definition::of), null, calls.partialCalls(), calls.partialResults());
        estimator.record(plan, choice.groups());
        for (int i = choice.place().above().size() - 1; i >= 0; i--) {
            Plan node = choice.place().above().get(i);
            Plan replaced = old;
            Plan replacement = plan;
            plan = node.mapInputs(input -> input == replaced ? replacement : input);
            estimator.record(plan, estimator.rows(node) * share);
            old = node;
        }
        // The keys' estimates are known once the aggregate has been estimated.
        estimator.rows(original);
        return Plans.compute(
                new Plan.Aggregate(plan, aggregate.keys(), aggregate.sets(), calls.finalCalls(), calls.finalResults()),
                calls.definitions());
    }
}
