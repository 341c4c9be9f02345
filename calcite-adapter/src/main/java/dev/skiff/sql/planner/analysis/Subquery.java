package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.core.Argument;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.operator.AggregateFunction;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.planner.logical.ColumnFactory;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Comparison;
import dev.skiff.sql.planner.logical.Definition;
import dev.skiff.sql.planner.logical.GroupCall;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.planner.logical.Simplifier;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A query that is used as a value. Its arguments are the values that are compared with its rows, and then the columns
 * that it reads of the enclosing SELECT. Each use becomes a join that adds columns to the rows, and changes no row.
 */
public final class Subquery {
    enum Kind {
        SCALAR,
        /** A row that is compared with the query's only row. */
        ROW,
        EXISTS,
        /** IN, ANY and, negated, ALL. */
        ANY,
        ARRAY
    }

    /** The rows with the subquery joined to them, and its value in terms of their columns. */
    public record Joined(Plan plan, Expression value) {}

    private final Kind kind;
    private final String operator;
    private final PlannedQuery query;
    private final List<Column> correlated;

    Subquery(Kind kind, String operator, PlannedQuery query, List<Column> correlated) {
        this.kind = kind;
        this.operator = operator;
        this.query = query;
        this.correlated = correlated;
    }

    /** Uses of one planned query are equal, which lets the SELECT list repeat a subquery of GROUP BY. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
        return other instanceof Subquery same
                && query == same.query
                && kind == same.kind
                && operator.equals(same.operator);
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(query);
    }

    /** An expression that has the subquery's type, and that fails to be built if its comparison would. */
    Expression standIn(List<Expression> arguments) {
        Column first = query.columns().get(0);
        return switch (kind) {
            case SCALAR -> first;
            case ARRAY -> new Column(first.index(), new ArrayType(first.type()));
            case EXISTS -> Simplifier.TRUE;
            case ROW, ANY -> PredicateResolver.compareRows(operator, tested(arguments), query.columns());
        };
    }

    private List<Expression> tested(List<Expression> arguments) {
        return arguments.subList(0, arguments.size() - correlated.size());
    }

    public boolean givesOneRow() {
        return kind == Kind.SCALAR || kind == Kind.ROW;
    }

    /**
     * For rows where the condition is false, the value is not used and so must not fail: they give the subquery NULLs to
     * read, and take none of its rows.
     */
    public Joined joinTo(Plan input, List<Expression> arguments, Expression condition, ColumnFactory factory) {
        List<Expression> tested = tested(arguments);
        List<Expression> read = arguments.subList(tested.size(), arguments.size());
        Plan rows = input;
        Expression reached = Simplifier.TRUE;
        if (!condition.equals(Simplifier.TRUE)) {
            // As a column, the condition is not taken apart, which could change the order of its tests.
            Column flag = factory.create(SimpleType.BOOLEAN);
            List<Definition> masked = Plans.each(
                    read,
                    value -> new Definition(
                            factory.create(value.type()), Expressions.caseWhen(List.of(flag), List.of(value), null)));
            rows = Plans.compute(Plans.compute(input, List.of(new Definition(flag, condition))), masked);
            read = Plans.each(masked, Definition::column);
            reached = flag;
        }
        Map<Integer, Column> renamed = new HashMap<>();
        Plan inner = Plans.substitute(factory.copy(query.plan(), renamed), ColumnSets.pair(correlated, read));
        List<Expression> values = Plans.each(query.columns(), column -> ColumnSets.substitute(column, renamed));
        return switch (kind) {
            case SCALAR -> oneRow(rows, inner, values.get(0), reached);
            case ROW -> oneRow(rows, inner, PredicateResolver.compareRows(operator, tested, values), reached);
            case EXISTS -> mark(rows, forExistence(inner), List.of(), factory);
            case ARRAY -> array(rows, inner, values.get(0), factory);
            case ANY ->
                operator.equals("=")
                        ? mark(rows, inner, memberships(tested, values), factory)
                        : anyByBounds(rows, inner, memberships(tested, values), factory);
        };
    }

    private Plan.Join join(JoinKind how, Plan rows, Plan inner, List<Plan.Membership> tests, @Nullable Column mark) {
        return new Plan.Join(how, rows, inner, List.of(), tests, mark, !correlated.isEmpty());
    }

    private Joined oneRow(Plan rows, Plan inner, Expression value, Expression reached) {
        if (reached.equals(Simplifier.TRUE)) {
            return new Joined(single(rows, inner), value);
        }
        if (Plans.hasOneRow(inner)) {
            // Its last step moves into the branch, and so is computed only there.
            return inner instanceof Plan.Compute last && Plans.isDeterministic(last)
                    ? new Joined(
                            single(rows, last.input()),
                            ColumnSets.substitute(value, ColumnSets.valuesOf(last.definitions())))
                    : new Joined(single(rows, inner), value);
        }
        Plan enough = Plans.outerReferences(inner).isEmpty()
                ? new Plan.Limit(inner, null, Expressions.literal(SimpleType.INT, 2))
                : inner;
        return new Joined(single(rows, inner).with(rows, enough, List.of(reached)), value);
    }

    private Plan.Join single(Plan rows, Plan inner) {
        boolean limited = inner instanceof Plan.Limit limit && isLiteralAtMost(limit.limit(), 1);
        JoinKind how = limited ? JoinKind.LEFT : JoinKind.SINGLE;
        return join(Plans.hasOneRow(inner) ? JoinKind.INNER : how, rows, inner, List.of(), null);
    }

    private static boolean isLiteralAtMost(@Nullable Expression count, int most) {
        return count instanceof Expression.Literal literal
                && literal.value() instanceof Number number
                && number.doubleValue() <= most;
    }

    private Joined mark(Plan rows, Plan inner, List<Plan.Membership> tests, ColumnFactory factory) {
        Column mark = factory.create(SimpleType.BOOLEAN);
        return new Joined(join(JoinKind.MARK, rows, inner, tests, mark), mark);
    }

    /** Drops the last steps of a query that cannot change whether it has a row. */
    private Plan forExistence(Plan inner) {
        boolean irrelevant = inner instanceof Plan.Compute
                || inner instanceof Plan.Sort
                || inner instanceof Plan.Window
                || (inner instanceof Plan.Aggregate grouped && grouped.sets() == null && !grouped.isScalar())
                || (inner instanceof Plan.Limit limit
                        && limit.offset() == null
                        && limit.limit() instanceof Expression.Literal
                        && !isLiteralAtMost(limit.limit(), 0));
        if (irrelevant) {
            return forExistence(inner.inputs().get(0));
        }
        return Plans.outerReferences(inner).isEmpty()
                ? new Plan.Limit(inner, null, Expressions.literal(SimpleType.INT, 1))
                : inner;
    }

    private static List<Plan.Membership> memberships(List<Expression> tested, List<Expression> values) {
        List<Plan.Membership> tests = new ArrayList<>();
        for (int i = 0; i < tested.size(); i++) {
            Expression left = tested.get(i);
            Expression right = values.get(i);
            Object constant = left instanceof Expression.Literal literal ? literal.value() : null;
            DataType type = Objects.requireNonNull(
                    TypeRules.comparisonType(new Argument(left.type(), constant), new Argument(right.type())));
            tests.add(new Plan.Membership(Expressions.cast(left, type), Expressions.cast(right, type)));
        }
        return tests;
    }

    private Joined array(Plan rows, Plan inner, Expression value, ColumnFactory factory) {
        GroupCall call = GroupCall.of(AggregateFunction.ARRAY_AGG, List.of(value));
        Plan.Aggregate collected = aggregate(inner, List.of(call), factory);
        return new Joined(
                single(rows, collected),
                Expressions.coalesce(List.of(collected.results().get(0), Expressions.literal(call.type(), List.of()))));
    }

    /** An inequality holds for some value if it holds for the least or the greatest. */
    private Joined anyByBounds(Plan rows, Plan inner, List<Plan.Membership> tests, ColumnFactory factory) {
        if (tests.size() > 1) {
            throw new SkiffException(ErrorCode.UNSUPPORTED, "Rows can be compared with = ANY and <> ALL only");
        }
        Expression tested = tests.get(0).left();
        List<Expression> value = List.of(tests.get(0).right());
        Plan.Aggregate summary = aggregate(
                inner,
                List.of(
                        GroupCall.of(AggregateFunction.MIN, value),
                        GroupCall.of(AggregateFunction.MAX, value),
                        GroupCall.of(AggregateFunction.COUNT, List.of()),
                        GroupCall.of(AggregateFunction.COUNT, value)),
                factory);
        List<Column> results = summary.results();
        Expression holds = Expressions.or(
                new Comparison(operator, tested, results.get(0)).toExpression(),
                new Comparison(operator, tested, results.get(1)).toExpression());
        Expression hasNull = Expressions.call(">", results.get(2), results.get(3));
        Expression hasRows = Expressions.call(">", results.get(2), Expressions.literal(SimpleType.BIGINT, 0L));
        Expression unknownIfNull = Expressions.and(hasNull, Expressions.literal(SimpleType.BOOLEAN, null));
        return new Joined(single(rows, summary), Expressions.and(hasRows, Expressions.or(holds, unknownIfNull)));
    }

    private static Plan.Aggregate aggregate(Plan input, List<GroupCall> calls, ColumnFactory factory) {
        return new Plan.Aggregate(
                input, List.of(), null, calls, Plans.each(calls, call -> factory.create(call.type())));
    }
}
