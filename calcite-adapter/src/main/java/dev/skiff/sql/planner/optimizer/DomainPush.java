package dev.skiff.sql.planner.optimizer;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.operator.WindowFrame;
import dev.skiff.sql.operator.WindowFunction;
import dev.skiff.sql.planner.logical.ColumnFactory;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Comparison;
import dev.skiff.sql.planner.logical.Definition;
import dev.skiff.sql.planner.logical.GroupCall;
import dev.skiff.sql.planner.logical.Nullability;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plan.Join;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a correlated plan to run once for all values of its outer columns: the domain. Each step gets columns that
 * tell which values a row is for, and groups, ranks and joins within them. The values come from the left side's
 * distinct rows, or from the plan's own columns where a filter equates them with the outer ones. The method is that of
 * Neumann and Kemper, "Unnesting Arbitrary Queries" (2015).
 */
final class DomainPush {
    /** A plan whose {@code domain} columns hold the values of the {@code outer} ones that each row is for. */
    record Pushed(Plan plan, List<Column> outer, List<Column> domain) {
        List<Expression> matchesOuter() {
            return matches(outer);
        }

        /** NULL is a value like any other here. Where it cannot occur, a plain equality serves the optimiser better. */
        private List<Expression> matches(List<Column> others) {
            BitSet notNull = Nullability.notNullColumns(plan);
            List<Expression> conditions = new ArrayList<>();
            for (Column own : domain) {
                String operator = notNull.get(own.index()) ? "=" : Comparison.SAME;
                conditions.add(new Comparison(operator, others.get(conditions.size()), own).toExpression());
            }
            return conditions;
        }

        private Pushed with(Plan newPlan) {
            return new Pushed(newPlan, outer, domain);
        }

        /** The node on this plan, reading the domain in place of the outer columns. */
        private Plan under(Plan node) {
            Map<Integer, Expression> values = ColumnSets.pair(outer, domain);
            return node.map(input -> plan, expression -> ColumnSets.substitute(expression, values));
        }
    }

    private static final int MAX_COPIED_NODES = 64;

    private final ColumnFactory columns;
    private final Plan left;
    private final BitSet outerSet;
    private final List<Column> outer;

    DomainPush(ColumnFactory columns, Plan left, BitSet outerSet) {
        this.columns = columns;
        this.left = left;
        this.outerSet = outerSet;
        this.outer = Plans.output(left).stream()
                .filter(column -> outerSet.get(column.index()))
                .toList();
    }

    /** The left side may be read twice, its values compare, and the right side has no correlated step that resists the rewrite. */
    static boolean isPossible(Join join, BitSet outer) {
        return Plans.isDeterministic(join.left())
                && Plans.output(join.left()).stream()
                        .filter(column -> outer.get(column.index()))
                        .noneMatch(column -> column.type().contains(TypeKind.VARIANT)
                                || column.type().contains(TypeKind.BLOB))
                && !Plans.anyNode(
                        join.right(),
                        node -> resists(node, outer)
                                && Plans.outerReferences(node).intersects(outer));
    }

    private static boolean resists(Plan node, BitSet outer) {
        if (node instanceof Join join) {
            return join.lateral() || join.kind() == JoinKind.FULL;
        }
        if (node instanceof Plan.Aggregate aggregate) {
            return aggregate.sets() != null && aggregate.sets().members().contains(List.of());
        }
        return node instanceof Plan.Recursive
                || (node instanceof Plan.Limit && Plans.mentioned(node).intersects(outer));
    }

    private boolean isCorrelated(Plan plan) {
        return Plans.outerReferences(plan).intersects(outerSet);
    }

    Pushed push(Plan plan) {
        if (!isCorrelated(plan)) {
            Pushed domain = domain();
            return domain.with(new Join(JoinKind.INNER, plan, domain.plan(), List.of()));
        }
        if (plan instanceof Join join) {
            return join(join);
        }
        if (plan instanceof Plan.SetOperation operation) {
            return setOperation(operation);
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            return aggregate.isScalar() ? scalarAggregate(aggregate) : grouped(aggregate);
        }
        if (plan instanceof Plan.Limit limit) {
            return limit(limit);
        }
        Pushed equated = plan instanceof Plan.Filter filter ? equated(filter) : null;
        if (equated != null) {
            return equated;
        }
        Pushed input = push(plan.inputs().get(0));
        Plan node = input.under(plan);
        if (node instanceof Plan.Window window) {
            return input.with(new Plan.Window(
                    window.input(), Plans.concat(input.domain(), window.partition()), window.order(), window.calls()));
        }
        return input.with(node);
    }

    private Pushed domain() {
        Map<Integer, Column> renamed = new HashMap<>();
        Plan copy = columns.copy(supplier(left), renamed);
        List<Column> domain = Plans.each(outer, column -> (Column) ColumnSets.substitute(column, renamed));
        return new Pushed(Plans.distinct(copy, domain), outer, domain);
    }

    /**
     * A part of the plan that has all its values of the outer columns, and maybe more. It leaves out the subqueries
     * before this one, whose own copies would double the plan each time.
     */
    private Plan supplier(Plan plan) {
        if (plan instanceof Plan.Filter filter) {
            Plan input = supplier(filter.input());
            BitSet dropped = Plans.outputSet(filter);
            dropped.andNot(Plans.outputSet(input));
            return Plans.filter(
                    input, PushDown.Split.avoiding(filter.conditions(), dropped).chosen());
        }
        boolean skipped = plan instanceof Plan.Compute
                || plan instanceof Plan.Window
                || plan instanceof Plan.Sort
                || (plan instanceof Join join
                        && join.kind() != JoinKind.FULL
                        && (join.kind() != JoinKind.INNER || isLarge(join)));
        return skipped && ColumnSets.containsAll(Plans.outputSet(plan.inputs().get(0)), outerSet)
                ? supplier(plan.inputs().get(0))
                : plan;
    }

    private static boolean isLarge(Plan plan) {
        List<Plan> nodes = new ArrayList<>();
        Plans.forEachNode(plan, nodes::add);
        return nodes.size() > MAX_COPIED_NODES;
    }

    /** Takes the domain from the filter's input, if the filter equates each outer column with a value of it. */
    private @Nullable Pushed equated(Plan.Filter filter) {
        if (isCorrelated(filter.input())) {
            return null;
        }
        BitSet local = Plans.outputSet(filter);
        List<Expression> conditions = new ArrayList<>(filter.conditions());
        List<Definition> definitions = new ArrayList<>();
        List<Column> domain = new ArrayList<>();
        for (Column column : outer) {
            int position = IntStream.range(0, conditions.size())
                    .filter(i -> equalValue(conditions.get(i), column, local) != null)
                    .findFirst()
                    .orElse(-1);
            Expression value = position < 0 ? null : equalValue(conditions.get(position), column, local);
            if (value == null) {
                return null;
            }
            Column own =
                    value instanceof Column plain && !domain.contains(plain) ? plain : columns.create(column.type());
            if (!own.equals(value)) {
                definitions.add(new Definition(own, value));
            }
            domain.add(own);
            conditions.set(position, Expressions.isNotNull(own));
        }
        Pushed input = new Pushed(Plans.compute(filter.input(), definitions), outer, domain);
        return input.with(input.under(new Plan.Filter(filter.input(), conditions)));
    }

    private static @Nullable Expression equalValue(Expression condition, Column column, BitSet local) {
        Comparison given = Comparison.of(condition);
        if (given == null || !given.operator().equals("=")) {
            return null;
        }
        Comparison equality = given.left().equals(column) ? given : given.mirrored();
        Expression value = equality.right();
        boolean usable = equality.left().equals(column)
                && value.type().equals(column.type())
                && ColumnSets.containsAll(local, ColumnSets.of(value))
                && value.isDeterministic();
        return usable ? value : null;
    }

    private Pushed join(Join join) {
        if (join.kind() == JoinKind.INNER && !isCorrelated(join.left()) && isCorrelated(join.right())) {
            return join(join.with(join.right(), join.left(), join.conditions()));
        }
        Pushed first = push(join.left());
        Join bound = (Join) first.under(join);
        if (!isCorrelated(join.right())) {
            return first.with(bound.with(first.plan(), join.right(), bound.conditions()));
        }
        Pushed second = push(join.right());
        return first.with(bound.with(
                first.plan(), second.plan(), Plans.concat(second.matches(first.domain()), bound.conditions())));
    }

    private Pushed setOperation(Plan.SetOperation operation) {
        List<Plan.Branch> branches = new ArrayList<>();
        for (Plan.Branch branch : operation.branches()) {
            Pushed pushed = push(branch.plan());
            branches.add(new Plan.Branch(pushed.plan(), Plans.concat(branch.values(), pushed.domain())));
        }
        List<Column> domain = Plans.each(outer, columns::like);
        List<Column> defined = Plans.concat(operation.defined(), domain);
        return new Pushed(new Plan.SetOperation(operation.kind(), operation.all(), branches, defined), outer, domain);
    }

    /** The domain gets new columns, as one of its own may be a key already, and be NULL in some grouping sets. */
    private Pushed grouped(Plan.Aggregate original) {
        Pushed input = push(original.input());
        Plan.Aggregate aggregate = (Plan.Aggregate) input.under(original);
        int count = aggregate.keys().size();
        List<Definition> added = Plans.each(input.domain(), column -> new Definition(columns.like(column), column));
        List<Integer> positions =
                IntStream.range(count, count + added.size()).boxed().toList();
        Plan.GroupingSets sets = aggregate.sets() == null
                ? null
                : new Plan.GroupingSets(
                        Plans.each(aggregate.sets().members(), set -> Plans.concat(set, positions)),
                        aggregate.sets().index());
        Plan plan = new Plan.Aggregate(
                input.plan(), Plans.concat(aggregate.keys(), added), sets, aggregate.calls(), aggregate.results());
        return new Pushed(plan, outer, Plans.each(added, Definition::column));
    }

    private Pushed scalarAggregate(Plan.Aggregate aggregate) {
        Pushed domain = domain();
        return domain.with(joinAggregate(domain.plan(), domain.domain(), aggregate));
    }

    /** The rows, which have the outer columns, each with the results of a correlated aggregate without keys. */
    Plan joinAggregate(Plan rows, Plan.Aggregate aggregate) {
        return joinAggregate(rows, outer, aggregate);
    }

    /** An aggregate of no rows still has a result, but grouping makes no group for it: a count must become 0. */
    private Plan joinAggregate(Plan rows, List<Column> keys, Plan.Aggregate aggregate) {
        List<Column> results = new ArrayList<>();
        List<Definition> defaults = new ArrayList<>();
        for (GroupCall call : aggregate.calls()) {
            Column result = aggregate.results().get(results.size());
            boolean nullable = call.function().function().nullable();
            Column raw = nullable ? result : columns.like(result);
            results.add(raw);
            if (!nullable) {
                Expression value = new Expression.Coalesce(List.of(raw, ofNoRows(call.type())), call.type());
                defaults.add(new Definition(result, value));
            }
        }
        Pushed groups = grouped(new Plan.Aggregate(aggregate.input(), List.of(), null, aggregate.calls(), results));
        return Plans.compute(new Join(JoinKind.LEFT, rows, groups.plan(), groups.matches(keys)), defaults);
    }

    private static Expression ofNoRows(DataType type) {
        if (type.kind() == TypeKind.BIGINT) {
            return Expressions.literal(type, 0L);
        }
        return Expressions.literal(type, type.kind() == TypeKind.ARRAY ? List.of() : Map.of());
    }

    /** Numbers the rows for each value of the domain, and keeps those in the range. */
    private Pushed limit(Plan.Limit limit) {
        Plan sorted = limit.input() instanceof Plan.Sort ? limit.input() : new Plan.Sort(limit.input(), List.of());
        Pushed input = push(sorted.inputs().get(0));
        Plan.Sort sort = (Plan.Sort) input.under(sorted);
        GroupCall rowNumber = GroupCall.of(WindowFunction.ROW_NUMBER, List.of());
        Column number = columns.create(rowNumber.type());
        Plan numbered = new Plan.Window(
                input.plan(),
                List.copyOf(input.domain()),
                sort.order(),
                List.of(new Plan.Windowed(number, rowNumber, WindowFrame.DEFAULT, false)));
        Expression place = limit.offset() == null ? number : Expressions.call("-", number, orElse(limit.offset(), 0));
        List<Expression> inRange = new ArrayList<>();
        if (limit.offset() != null) {
            inRange.add(Expressions.call(">", place, Expressions.literal(SimpleType.BIGINT, 0L)));
        }
        if (limit.limit() != null) {
            inRange.add(Expressions.call("<=", place, orElse(limit.limit(), Long.MAX_VALUE)));
        }
        Plan kept = Plans.filter(numbered, inRange);
        return input.with(sort.order().isEmpty() ? kept : new Plan.Sort(kept, sort.order()));
    }

    private static Expression orElse(Expression count, long ifNull) {
        return Expressions.coalesce(
                List.of(Expressions.cast(count, SimpleType.BIGINT), Expressions.literal(SimpleType.BIGINT, ifNull)));
    }
}
