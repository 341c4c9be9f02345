package dev.skiff.sql.planner.logical;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.And;
import dev.skiff.sql.expression.Expression.Call;
import dev.skiff.sql.expression.Expression.Case;
import dev.skiff.sql.expression.Expression.Cast;
import dev.skiff.sql.expression.Expression.Coalesce;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expression.FieldAccess;
import dev.skiff.sql.expression.Expression.InList;
import dev.skiff.sql.expression.Expression.IsNull;
import dev.skiff.sql.expression.Expression.Literal;
import dev.skiff.sql.expression.Expression.Not;
import dev.skiff.sql.expression.Expression.Or;
import dev.skiff.sql.operator.JoinKind;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;

/** Works out where NULL cannot occur, and which conditions it cannot pass. */
public final class Nullability {
    private Nullability() {}

    /** The columns of the plan that are never NULL. */
    public static BitSet notNullColumns(Plan plan) {
        if (plan instanceof Plan.Join join) {
            return ofJoin(join);
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            return ofAggregate(aggregate);
        }
        if (!(plan instanceof Plan.Unary unary)) {
            return ofSource(plan);
        }
        BitSet columns = notNullColumns(unary.input());
        if (plan instanceof Plan.Compute compute) {
            addNotNull(compute.definitions(), columns, columns);
        } else if (plan instanceof Plan.Filter filter) {
            addRejected(filter.conditions(), columns);
        } else if (plan instanceof Plan.Window window) {
            window.calls()
                    .forEach(call -> columns.set(
                            call.column().index(),
                            !call.call().function().function().nullable()));
        }
        return columns;
    }

    private static BitSet ofSource(Plan plan) {
        if (plan instanceof Plan.Scan scan) {
            return select(plan, i -> !scan.relation().rowType().field(i).nullable());
        }
        if (plan instanceof Plan.Values values) {
            BitSet none = new BitSet();
            return select(
                    plan,
                    i -> !values.rows().isEmpty()
                            && values.rows().stream().allMatch(row -> isNotNull(row.get(i), none)));
        }
        if (plan instanceof Plan.SetOperation operation) {
            BitSet inputs = new BitSet();
            operation.inputs().forEach(input -> inputs.or(notNullColumns(input)));
            return select(
                    plan,
                    i -> operation.branches().stream()
                            .allMatch(branch -> isNotNull(branch.values().get(i), inputs)));
        }
        return new BitSet();
    }

    private static BitSet select(Plan plan, IntPredicate position) {
        BitSet columns = new BitSet();
        List<Column> defined = plan.defined();
        for (int i = 0; i < defined.size(); i++) {
            columns.set(defined.get(i).index(), position.test(i));
        }
        return columns;
    }

    private static BitSet ofJoin(Plan.Join join) {
        BitSet columns = join.kind() == JoinKind.FULL ? new BitSet() : notNullColumns(join.left());
        if (join.kind() == JoinKind.INNER) {
            columns.or(notNullColumns(join.right()));
            addRejected(join.conditions(), columns);
        }
        if (join.mark() != null && join.memberships().isEmpty()) {
            columns.set(join.mark().index());
        }
        return columns;
    }

    private static BitSet ofAggregate(Plan.Aggregate aggregate) {
        BitSet columns = new BitSet();
        if (aggregate.sets() == null) {
            addNotNull(aggregate.keys(), notNullColumns(aggregate.input()), columns);
        }
        for (int i = 0; i < aggregate.calls().size(); i++) {
            columns.set(
                    aggregate.results().get(i).index(),
                    !aggregate.calls().get(i).function().function().nullable());
        }
        return columns;
    }

    private static void addNotNull(List<Definition> definitions, BitSet input, BitSet output) {
        for (Definition definition : definitions) {
            output.set(definition.column().index(), isNotNull(definition.value(), input));
        }
    }

    private static void addRejected(List<Expression> conditions, BitSet columns) {
        conditions.forEach(condition -> columns.or(rejectedColumns(condition)));
    }

    /** Whether the value is never NULL, given the columns that are not. A function may give NULL for any arguments. */
    public static boolean isNotNull(Expression value, BitSet notNull) {
        if (value instanceof Column column) {
            return notNull.get(column.index());
        }
        if (value instanceof Literal literal) {
            return literal.value() != null;
        }
        if (value instanceof Coalesce) {
            return value.children().stream().anyMatch(child -> isNotNull(child, notNull));
        }
        if (value instanceof Case choice) {
            return isNotNull(choice.otherwise(), notNull)
                    && choice.results().stream().allMatch(result -> isNotNull(result, notNull));
        }
        boolean keepsValues = value instanceof Expression.Condition || (value instanceof Cast cast && !cast.lenient());
        return value instanceof IsNull
                || (keepsValues && value.children().stream().allMatch(child -> isNotNull(child, notNull)));
    }

    /** The columns that are not NULL in any row for which the condition is true. */
    private static BitSet rejectedColumns(Expression condition) {
        if (condition instanceof And || condition instanceof Or) {
            List<BitSet> parts = Plans.each(condition.children(), Nullability::rejectedColumns);
            BitSet columns = parts.get(0);
            parts.forEach(condition instanceof And ? columns::or : columns::and);
            return columns;
        }
        if (condition instanceof Not not && not.input() instanceof IsNull test) {
            return strictColumns(test.input());
        }
        return strictColumns(condition);
    }

    /** Whether the condition cannot be true where all of these columns are NULL. */
    public static boolean rejectsNulls(Expression condition, BitSet columns) {
        if (condition instanceof Or or) {
            return or.operands().stream().allMatch(operand -> rejectsNulls(operand, columns));
        }
        if (condition instanceof And and) {
            return and.operands().stream().anyMatch(operand -> rejectsNulls(operand, columns));
        }
        return rejectedColumns(condition).intersects(columns);
    }

    /** The columns of which a NULL in any one makes the value NULL. */
    public static BitSet strictColumns(Expression value) {
        BitSet columns = new BitSet();
        addStrict(value, columns);
        return columns;
    }

    private static void addStrict(Expression value, BitSet columns) {
        if (value instanceof Column column) {
            columns.set(column.index());
        } else if (value instanceof InList list) {
            addStrict(list.input(), columns);
        } else if (value instanceof Cast
                || value instanceof Not
                || value instanceof FieldAccess
                || (value instanceof Call call && call.function().strict())) {
            value.children().forEach(child -> addStrict(child, columns));
        }
    }
}
