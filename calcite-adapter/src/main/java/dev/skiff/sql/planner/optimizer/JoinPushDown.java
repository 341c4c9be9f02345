package dev.skiff.sql.planner.optimizer;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Definition;
import dev.skiff.sql.planner.logical.Nullability;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plan.Join;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.planner.logical.Simplifier;
import dev.skiff.sql.planner.optimizer.PushDown.Split;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The part of the push-down that takes conditions through a join, which they may turn into a cheaper kind. */
final class JoinPushDown {
    private final PushDown pushDown;
    private final Simplifier simplifier;

    JoinPushDown(PushDown pushDown, Simplifier simplifier) {
        this.pushDown = pushDown;
        this.simplifier = simplifier;
    }

    Plan push(Join original, List<Expression> conditions) {
        Column mark = original.mark();
        if (mark != null && (conditions.contains(mark) || conditions.contains(Expressions.not(mark)))) {
            return filteringJoin(original, mark, conditions);
        }
        Join join = withoutNeedlessMemberships(strengthen(original, conditions));
        if (keepsOnlyUnmatched(join, conditions)) {
            List<Definition> nulls = Plans.each(
                    Plans.output(join.right()),
                    column -> new Definition(column, Expressions.literal(column.type(), null)));
            return pushDown.push(Plans.compute(join.withKind(JoinKind.ANTI), nulls), conditions);
        }
        BitSet left = Plans.outputSet(join.left());
        BitSet right = Plans.outputSet(join.right());
        JoinKind kind = join.kind();
        if (kind == JoinKind.FULL) {
            Plan pushed = join.with(
                    pushDown.apply(join.left()), pushDown.apply(join.right()), simplifier.conjuncts(join.conditions()));
            return Plans.filter(pushed, conditions);
        }
        // What an inner join's result must pass is one more of its own conditions.
        boolean inner = kind == JoinKind.INNER;
        List<Expression> own =
                simplifier.conjuncts(inner ? Plans.concat(join.conditions(), conditions) : join.conditions());
        Split above =
                Split.avoiding(inner ? List.of() : conditions, ColumnSets.union(right, ColumnSets.of(join.defined())));
        boolean dropsLeftRows = inner || kind == JoinKind.SEMI;
        Split toLeft = Split.of(own, each -> dropsLeftRows && isMovable(each, right));
        Split toRight = Split.of(toLeft.rest(), each -> isMovable(each, left));
        List<Expression> between = toRight.rest();

        List<Expression> leftConditions = Plans.concat(toLeft.chosen(), above.chosen());
        if (dropsLeftRows) {
            leftConditions.addAll(Implications.of(between, join.right(), toRight.chosen(), left));
        }
        Plan newLeft = pushDown.push(
                dropsLeftRows ? strengthenWithin(join.left(), between) : join.left(), distinct(leftConditions));
        List<Expression> rightConditions =
                Plans.concat(toRight.chosen(), Implications.of(between, newLeft, List.of(), right));
        Plan newRight = pushDown.push(strengthenWithin(join.right(), between), distinct(rightConditions));
        return Plans.filter(assemble(join.with(newLeft, newRight, between)), above.rest());
    }

    private static List<Expression> distinct(List<Expression> conditions) {
        return conditions.size() < 2
                ? conditions
                : conditions.stream().distinct().toList();
    }

    private static boolean isMovable(Expression condition, BitSet otherSide) {
        return !ColumnSets.of(condition).intersects(otherSide) && condition.isDeterministic();
    }

    private static Plan assemble(Join join) {
        JoinKind kind = join.kind();
        if (Plans.isEmpty(join.left()) || (Plans.isEmpty(join.right()) && !kind.keepsUnmatchedProbe())) {
            return Plans.empty(join);
        }
        if (kind == JoinKind.ANTI && Plans.isEmpty(join.right())) {
            return join.left();
        }
        if (kind == JoinKind.INNER && (Plans.isOneRow(join.left()) || Plans.isOneRow(join.right()))) {
            return Plans.filter(Plans.isOneRow(join.left()) ? join.right() : join.left(), join.conditions());
        }
        return join;
    }

    /** A MARK join whose mark must be true is a semi join, and one whose mark must be false an anti join. */
    private Plan filteringJoin(Join join, Column mark, List<Expression> conditions) {
        boolean matched = conditions.contains(mark);
        Join filtering = matched
                ? asConditions(join, JoinKind.SEMI, null)
                : new Join(
                        JoinKind.ANTI,
                        join.left(),
                        join.right(),
                        join.conditions(),
                        join.memberships(),
                        null,
                        join.lateral());
        Expression value = Expressions.literal(matched);
        List<Expression> rest = simplifier.conjuncts(Plans.each(
                conditions, condition -> ColumnSets.substitute(condition, Map.of(mark.index(), value))));
        Plan plan = pushDown.push(filtering, rest);
        return Plans.isEmpty(plan) ? Plans.empty(join) : Plans.compute(plan, List.of(new Definition(mark, value)));
    }

    private static Join asConditions(Join join, JoinKind kind, @Nullable Column mark) {
        List<Expression> conditions = new ArrayList<>(join.conditions());
        join.memberships().forEach(test -> conditions.add(Expressions.call("=", test.left(), test.right())));
        return new Join(kind, join.left(), join.right(), conditions, List.of(), mark, join.lateral());
    }

    /** Where no NULL can occur, IN is never unknown. */
    private static Join withoutNeedlessMemberships(Join join) {
        if (join.memberships().isEmpty()) {
            return join;
        }
        BitSet notNull =
                ColumnSets.union(Nullability.notNullColumns(join.left()), Nullability.notNullColumns(join.right()));
        boolean twoValued = join.memberships().stream()
                .allMatch(test ->
                        Nullability.isNotNull(test.left(), notNull) && Nullability.isNotNull(test.right(), notNull));
        return twoValued ? asConditions(join, join.kind(), join.mark()) : join;
    }

    /** An outer join need not add the rows that a condition above would drop for their NULLs. */
    private static Join strengthen(Join join, List<Expression> conditions) {
        if (join.kind() == JoinKind.LEFT) {
            return rejectsNulls(conditions, join.right()) ? join.withKind(JoinKind.INNER) : join;
        }
        if (join.kind() != JoinKind.FULL) {
            return join;
        }
        if (rejectsNulls(conditions, join.left())) {
            return strengthen(join.withKind(JoinKind.LEFT), conditions);
        }
        return rejectsNulls(conditions, join.right())
                ? new Join(JoinKind.LEFT, /* left= */ join.right(), /* right= */ join.left(), join.conditions())
                : join;
    }

    /** The conditions of a join drop such rows of its input too, unless it keeps the rows that fail them. */
    private static Plan strengthenWithin(Plan input, List<Expression> conditions) {
        if (input instanceof Plan.Filter || input instanceof Plan.Compute) {
            return input.mapInputs(below -> strengthenWithin(below, conditions));
        }
        if (conditions.isEmpty() || !(input instanceof Join original)) {
            return input;
        }
        Join join = strengthen(original, conditions);
        if (join.kind() != JoinKind.INNER && join.kind() != JoinKind.LEFT) {
            return join;
        }
        Plan right = join.kind() == JoinKind.INNER ? strengthenWithin(join.right(), conditions) : join.right();
        return join.with(strengthenWithin(join.left(), conditions), right, join.conditions());
    }

    /** Whether this is a left join, and a condition asks for NULL in a right column that has none in a match. */
    private static boolean keepsOnlyUnmatched(Join join, List<Expression> conditions) {
        return join.kind() == JoinKind.LEFT
                && !join.lateral()
                && conditions.stream()
                        .anyMatch(condition -> condition instanceof Expression.IsNull test
                                && test.input() instanceof Column column
                                && Plans.outputSet(join.right()).get(column.index())
                                && Nullability.notNullColumns(join.withKind(JoinKind.INNER))
                                        .get(column.index()));
    }

    private static boolean rejectsNulls(List<Expression> conditions, Plan side) {
        if (conditions.isEmpty()) {
            return false;
        }
        BitSet columns = Plans.outputSet(side);
        return conditions.stream().anyMatch(condition -> Nullability.rejectsNulls(condition, columns));
    }
}
