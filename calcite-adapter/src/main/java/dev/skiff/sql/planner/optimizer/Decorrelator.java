package dev.skiff.sql.planner.optimizer;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.planner.logical.ColumnFactory;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Definition;
import dev.skiff.sql.planner.logical.GroupCall;
import dev.skiff.sql.planner.logical.Nullability;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plan.Join;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.planner.logical.Simplifier;
import dev.skiff.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns lateral joins into plain ones, innermost first. It tries the cheapest way first: to lift the correlated steps
 * out of the right side; then to run the right side once for all values of the outer columns ({@link DomainPush}).
 * What is left stays lateral, and runs for each row.
 */
final class Decorrelator {
    /** A right side without its correlated top: the conditions and definitions, all in terms of the rest's columns. */
    private record Lifted(Plan rest, List<Expression> conditions, List<Definition> definitions) {}

    private final ColumnFactory columns;

    Decorrelator(ColumnFactory columns) {
        this.columns = columns;
    }

    Plan apply(Plan plan) {
        Plan inner = plan.mapInputs(this::apply);
        return inner instanceof Join join && join.lateral() ? decorrelate(join) : inner;
    }

    private Plan decorrelate(Join join) {
        BitSet outer = ColumnSets.intersection(Plans.outerReferences(join.right()), Plans.outputSet(join.left()));
        if (outer.isEmpty()) {
            return join.withLateral(false);
        }
        Lifted lifted = lift(join.right(), outer);
        Plan plan = Plans.outerReferences(lifted.rest()).intersects(outer)
                ? absorb(join, lifted, outer)
                : joinLifted(join, lifted);
        if (plan == null && DomainPush.isPossible(join, outer)) {
            DomainPush.Pushed pushed = new DomainPush(columns, join.left(), outer).push(join.right());
            plan = join.with(join.left(), pushed.plan(), Plans.concat(pushed.matchesOuter(), join.conditions()))
                    .withLateral(false);
        }
        return plan == null ? forEachRow(join) : plan;
    }

    private static Lifted lift(Plan plan, BitSet outer) {
        if (!Plans.outerReferences(plan).intersects(outer)) {
            return new Lifted(plan, List.of(), List.of());
        }
        if (plan instanceof Plan.Sort sort) {
            return lift(sort.input(), outer);
        }
        if (!(plan instanceof Plan.Filter || plan instanceof Plan.Compute)) {
            return new Lifted(plan, List.of(), List.of());
        }
        Lifted input = lift(plan.inputs().get(0), outer);
        Map<Integer, Expression> values = ColumnSets.valuesOf(input.definitions());
        if (!values.values().stream().allMatch(Expression::isDeterministic)) {
            return new Lifted(plan, List.of(), List.of());
        }
        Plan node = plan.map(same -> same, expression -> ColumnSets.substitute(expression, values));
        return node instanceof Plan.Filter filter
                ? new Lifted(input.rest(), Plans.concat(input.conditions(), filter.conditions()), input.definitions())
                : new Lifted(
                        input.rest(),
                        input.conditions(),
                        Plans.concat(input.definitions(), ((Plan.Compute) node).definitions()));
    }

    /** A right side that comes down to one aggregated row, or to UNNEST, can become steps of the left side. */
    private @Nullable Plan absorb(Join join, Lifted lifted, BitSet outer) {
        Lifted remainder = new Lifted(Plan.oneRow(), lifted.conditions(), lifted.definitions());
        if (lifted.rest() instanceof Plan.Aggregate aggregate && aggregate.isScalar()) {
            if (!DomainPush.isPossible(join.with(join.left(), aggregate, List.of()), outer)) {
                return null;
            }
            // The results are NULL where a condition fails, so the steps above them read other columns.
            List<Column> results = Plans.each(aggregate.results(), columns::like);
            Plan left = new DomainPush(columns, join.left(), outer)
                    .joinAggregate(
                            join.left(),
                            new Plan.Aggregate(aggregate.input(), List.of(), null, aggregate.calls(), results));
            Map<Integer, Expression> values = ColumnSets.pair(aggregate.results(), results);
            List<Definition> definitions = new ArrayList<>();
            values.forEach((id, value) -> definitions.add(new Definition(new Column(id, value.type()), value)));
            lifted.definitions()
                    .forEach(each -> definitions.add(
                            new Definition(each.column(), ColumnSets.substitute(each.value(), values))));
            List<Expression> conditions = Plans.each(lifted.conditions(), each -> ColumnSets.substitute(each, values));
            return joinLifted(
                    join.with(left, join.right(), join.conditions()),
                    new Lifted(Plan.oneRow(), conditions, definitions));
        }
        if (!(lifted.rest() instanceof Plan.Unnest unnest) || !isComputedRow(unnest.input())) {
            return null;
        }
        boolean keepsAll = join.kind() == JoinKind.LEFT
                && join.conditions().isEmpty()
                && lifted.conditions().isEmpty()
                && lifted.definitions().stream().allMatch(each -> isNullWith(each, ColumnSets.of(unnest.defined())));
        if (join.kind() != JoinKind.INNER && !keepsAll) {
            return null;
        }
        Plan left = new Plan.Unnest(
                onto(join.left(), unnest.input()),
                unnest.collections(),
                unnest.ordinality(),
                keepsAll,
                unnest.defined());
        return joinLifted(new Join(JoinKind.INNER, left, join.right(), join.conditions()), remainder);
    }

    private static boolean isComputedRow(Plan plan) {
        return plan instanceof Plan.Compute compute ? isComputedRow(compute.input()) : Plans.isOneRow(plan);
    }

    private static Plan onto(Plan rows, Plan computedRow) {
        return Plans.isOneRow(computedRow) ? rows : computedRow.mapInputs(input -> onto(rows, input));
    }

    private static boolean isNullWith(Definition definition, BitSet nullColumns) {
        return Nullability.strictColumns(definition.value()).intersects(nullColumns);
    }

    /** Null if an IN would have to look for a value that depends on the left row. */
    private @Nullable Plan joinLifted(Join original, Lifted lifted) {
        Map<Integer, Expression> values = ColumnSets.valuesOf(lifted.definitions());
        Join own = (Join) original.map(same -> same, expression -> ColumnSets.substitute(expression, values));
        Join join = own.with(own.left(), lifted.rest(), Plans.concat(lifted.conditions(), own.conditions()))
                .withLateral(false);
        if (Plans.isOneRow(lifted.rest())) {
            return withOneRow(join, lifted.definitions());
        }
        BitSet left = Plans.outputSet(join.left());
        if (join.memberships().stream()
                .anyMatch(test -> ColumnSets.of(test.right()).intersects(left))) {
            return null;
        }
        if (!join.kind().returnsBuildColumns()) {
            return join;
        }
        BitSet right = Plans.outputSet(lifted.rest());
        if (join.kind() == JoinKind.INNER || lifted.definitions().stream().allMatch(each -> isNullWith(each, right))) {
            return Plans.compute(join, lifted.definitions());
        }
        Column matched = columns.create(SimpleType.BOOLEAN);
        Plan marked = Plans.compute(lifted.rest(), List.of(new Definition(matched, Simplifier.TRUE)));
        return Plans.compute(join.with(join.left(), marked, join.conditions()), onlyIf(matched, lifted.definitions()));
    }

    private static List<Definition> onlyIf(Expression condition, List<Definition> definitions) {
        return Plans.each(
                definitions,
                each -> new Definition(
                        each.column(),
                        new Expression.Case(
                                List.of(condition),
                                List.of(each.value()),
                                Expressions.literal(each.value().type(), null),
                                each.value().type())));
    }

    /** A join with one row that has no columns is a filter or a computation. */
    private static Plan withOneRow(Join join, List<Definition> definitions) {
        Expression matched = Expressions.isTrue(Expressions.and(join.conditions()));
        Expression found = Expressions.and(matched, equalities(join));
        return switch (join.kind()) {
            case INNER, SEMI -> Plans.compute(Plans.filter(join.left(), join.conditions()), definitions);
            case ANTI -> Plans.filter(join.left(), List.of(Expressions.not(found)));
            case MARK ->
                Plans.compute(join.left(), List.of(new Definition(Objects.requireNonNull(join.mark()), found)));
            default ->
                Plans.compute(join.left(), join.conditions().isEmpty() ? definitions : onlyIf(matched, definitions));
        };
    }

    private static Expression equalities(Join join) {
        return Expressions.and(
                Plans.each(join.memberships(), test -> Expressions.call("=", test.left(), test.right())));
    }

    /** The form that can run for each left row: a lateral join without conditions of its own. */
    private Plan forEachRow(Join join) {
        Plan right = Plans.filter(join.right(), join.conditions());
        if (join.memberships().isEmpty()) {
            return join.with(join.left(), right, List.of());
        }
        Expression equal = equalities(join);
        List<GroupCall> counts = List.of(
                GroupCall.of(AggregateFunction.COUNT_IF, List.of(equal)),
                GroupCall.of(AggregateFunction.COUNT_IF, List.of(Expressions.isNull(equal))));
        List<Column> results = Plans.each(counts, call -> columns.create(call.type()));
        List<Expression> some =
                Plans.each(results, count -> Expressions.call(">", count, Expressions.literal(SimpleType.BIGINT, 0L)));
        Expression found = Expressions.or(
                some.get(0), Expressions.and(some.get(1), Expressions.literal(SimpleType.BOOLEAN, null)));
        Plan counted = new Join(
                        JoinKind.INNER,
                        join.left(),
                        new Plan.Aggregate(right, List.of(), null, counts, results),
                        List.of())
                .withLateral(true);
        return join.mark() == null
                ? Plans.filter(counted, List.of(Expressions.not(found)))
                : Plans.compute(counted, List.of(new Definition(join.mark(), found)));
    }
}
