package dev.skiff.sql.lowering;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.operator.JoinKey;
import dev.skiff.sql.operator.JoinKey.Nulls;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.pipeline.PlanNode;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Comparison;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.planner.optimizer.Estimator;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lowers a join: finds its keys, and holds the smaller side in memory. */
final class JoinLowering {
    private static final double GUESSED_ROW_BYTES = 200;

    private static final double SMALL_TABLE_ROWS = 20_000;
    private static final double JOIN_UNDERESTIMATE = 16;

    private record Key(Expression left, Expression right, Nulls nulls) {}

    private final Lowering lowering;
    private final Estimator estimator;
    private final TaskContext context;

    JoinLowering(Lowering lowering, Estimator estimator, TaskContext context) {
        this.lowering = lowering;
        this.estimator = estimator;
        this.context = context;
    }

    Lowered lower(Plan.Join join, BitSet needed) {
        BitSet leftColumns = Plans.outputSet(join.left());
        BitSet rightColumns = Plans.outputSet(join.right());
        if (join.mark() != null && !needed.get(join.mark().index())) {
            return lowering.lower(join.left(), needed, false);
        }
        if (join.lateral()) {
            return correlate(join, needed, leftColumns);
        }
        List<Key> keys = Plans.each(join.memberships(), test -> new Key(test.left(), test.right(), Nulls.UNKNOWN));
        List<Expression> residual = new ArrayList<>();
        for (Expression condition : join.conditions()) {
            Key key = asKey(condition, leftColumns, rightColumns);
            if (key == null) {
                residual.add(condition);
            } else {
                keys.add(key);
            }
        }
        if (join.kind() == JoinKind.LEFT && !needed.intersects(rightColumns) && isUnique(join.right(), keys)) {
            return lowering.lower(join.left(), needed, false);
        }
        BitSet read = ColumnSets.union(needed, ColumnSets.of(residual));
        Lowered left = lowering.lowerWith(join.left(), read, Plans.each(keys, Key::left), false);
        Lowered right = lowering.lowerWith(join.right(), read, Plans.each(keys, Key::right), false);
        JoinKind swapped = swapped(join);
        boolean swaps =
                swapped != null && context.allows(FastPath.JOIN_ORDERING) && isBetterToHold(join.left(), join.right());
        JoinKind kind = swaps && swapped != null ? swapped : join.kind();
        Lowered probe = swaps ? right : left;
        Lowered build = swaps ? left : right;
        List<JoinKey> physicalKeys = Plans.each(
                keys,
                key -> new JoinKey(
                        probe.position(swaps ? key.right() : key.left()),
                        build.position(swaps ? key.left() : key.right()),
                        key.nulls()));
        Lowered pairs = lowering.lowered(probe.node(), Plans.concat(probe.values(), build.values()));
        PlanNode node = new PlanNode.Join(
                kind,
                probe.node(),
                build.node(),
                physicalKeys,
                residual.isEmpty() ? null : pairs.physical(Expressions.and(residual)));
        return result(node, kind, probe, build, join).keep(needed, List.of());
    }

    /** In a recursive query, the side that stays the same is held if it fits, since its table then serves every round. */
    private boolean isBetterToHold(Plan side, Plan other) {
        boolean stays = !readsWorkingTable(side);
        if (stays == readsWorkingTable(other)
                && estimator.rows(stays ? side : other) * GUESSED_ROW_BYTES
                        < (double) context.memory().limit()) {
            return stays;
        }
        return risk(side, other) < risk(other, side);
    }

    /**
     * The rows that holding a side is taken to cost. Those of a join are often underestimated, while a small filtered table
     * costs little to hold in any case, and its keys then narrow the scans below the join.
     */
    private double risk(Plan side, Plan other) {
        boolean smallTable = other instanceof Plan.Filter filter
                && filter.input() instanceof Plan.Scan
                && estimator.rows(other) < SMALL_TABLE_ROWS;
        return estimator.rows(side) * (smallTable && side instanceof Plan.Join ? JOIN_UNDERESTIMATE : 1);
    }

    private static boolean readsWorkingTable(Plan plan) {
        return plan instanceof Plan.WorkingTable
                || (!(plan instanceof Plan.Recursive)
                        && plan.inputs().stream().anyMatch(JoinLowering::readsWorkingTable));
    }

    /** Whether a left row matches at most one row of the right side, so that a left join only adds columns. */
    private boolean isUnique(Plan right, List<Key> keys) {
        if (right instanceof Plan.Filter || right instanceof Plan.Compute) {
            return isUnique(right.inputs().get(0), keys);
        }
        List<Expression> matched = Plans.each(keys, Key::right);
        if (right instanceof Plan.Scan scan) {
            List<Integer> key =
                    scan.relation().statistics(Predicate.never(), context).uniqueKey();
            return !key.isEmpty() && matched.containsAll(Plans.each(key, scan.defined()::get));
        }
        return right instanceof Plan.Aggregate aggregate
                && aggregate.sets() == null
                && aggregate.keys().stream().allMatch(key -> matched.contains(key.column()));
    }

    private Lowered result(PlanNode node, JoinKind kind, Lowered probe, Lowered build, Plan.Join join) {
        List<Expression> values = Plans.concat(
                kind.returnsProbeColumns() ? probe.values() : List.of(),
                kind.returnsBuildColumns() ? build.values() : List.of());
        return lowering.lowered(node, Plans.concat(values, join.defined()));
    }

    private static @Nullable Key asKey(Expression condition, BitSet left, BitSet right) {
        Comparison given = Comparison.of(condition);
        if (given == null || !given.isHashable() || !condition.isDeterministic()) {
            return null;
        }
        Comparison equality = ColumnSets.of(given.left()).intersects(right) ? given.mirrored() : given;
        if (ColumnSets.of(equality.left()).intersects(right)
                || ColumnSets.of(equality.right()).intersects(left)) {
            return null;
        }
        return new Key(
                equality.left(), equality.right(), equality.operator().equals("=") ? Nulls.NEVER_MATCH : Nulls.MATCH);
    }

    /** The kind that gives the same rows with the left side held in memory, if there is one. */
    private static @Nullable JoinKind swapped(Plan.Join join) {
        return switch (join.kind()) {
            case INNER, FULL -> join.kind();
            case LEFT -> JoinKind.RIGHT;
            case SEMI -> JoinKind.BUILD_SEMI;
            case ANTI -> join.memberships().isEmpty() ? JoinKind.BUILD_ANTI : null;
            default -> null;
        };
    }

    private Lowered correlate(Plan.Join join, BitSet needed, BitSet leftColumns) {
        Plan inner = Plans.filter(join.right(), join.conditions());
        BitSet read = ColumnSets.intersection(Plans.outerReferences(inner), leftColumns);
        Lowered left = lowering.lowerWith(join.left(), ColumnSets.union(needed, read), List.of(), true);
        List<PlanNode.Correlate.Binding> bindings = new ArrayList<>();
        for (Expression value : left.values()) {
            if (value instanceof Column column && read.get(column.index())) {
                bindings.add(new PlanNode.Correlate.Binding(left.position(column), lowering.bindOuter(column)));
            }
        }
        Lowered right = lowering.lowerWith(inner, needed, List.of(), true);
        PlanNode node = new PlanNode.Correlate(join.kind(), left.node(), right.node(), bindings);
        return result(node, join.kind(), left, right, join);
    }
}
