package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.core.Argument;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.operator.WindowFrame;
import dev.skiff.sql.operator.WindowFunction;
import dev.skiff.sql.planner.analysis.FromResolver.Planned;
import dev.skiff.sql.planner.logical.ColumnFactory;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Comparison;
import dev.skiff.sql.planner.logical.GroupCall;
import dev.skiff.sql.planner.logical.Ordering;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.planner.logical.Simplifier;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.SqlNode;

/**
 * Plans an ASOF join as one sort. The rows of both sides go into one window, partitioned by the keys and in the order of
 * time, in which each left row takes the values of the last right row before it.
 */
final class AsOfJoin {
    private static final WindowFrame SO_FAR = new WindowFrame(
            WindowFrame.Unit.ROWS, WindowFrame.Edge.FIRST, WindowFrame.Edge.CURRENT, WindowFrame.Exclusion.NO_OTHERS);

    private final ColumnFactory factory;
    private final SqlNode join;
    private final Planned left;
    private final Planned right;

    /** The parts of the condition. A comparison has the left side's value first. */
    private final List<Comparison> keys = new ArrayList<>();

    private final List<Comparison> inequalities = new ArrayList<>();
    private final List<Expression> onLeft = new ArrayList<>();
    private final List<Expression> onRight = new ArrayList<>();

    /** The columns of the union of both sides, and each side's values for them. */
    private final List<Column> united = new ArrayList<>();

    private final List<Expression> leftValues = new ArrayList<>();
    private final List<Expression> rightValues = new ArrayList<>();

    AsOfJoin(ColumnFactory factory, SqlNode join, Planned left, Planned right) {
        this.factory = factory;
        this.join = join;
        this.left = left;
        this.right = right;
    }

    /** The result has a column for each of the left side's, and then for each of the right side's. */
    PlannedQuery plan(List<Expression> conditions, boolean keepsUnmatched) {
        conditions.forEach(this::classify);
        if (inequalities.size() != 1) {
            throw refusal("needs exactly one of >=, >, <= and < between its sides, and has " + inequalities.size());
        }
        Comparison time = inequalities.get(0);
        for (Comparison comparison : Plans.concat(keys, inequalities)) {
            if (!comparison.operator().equals(Comparison.SAME)) {
                onRight.add(Expressions.isNotNull(comparison.right()));
            }
        }
        List<Expression> partition = Plans.each(keys, key -> unite(key.left(), key.right()));
        // A left row without a time comes before all right rows, and so finds none.
        Expression leftTime = onLeft.isEmpty()
                ? time.left()
                : Expressions.caseWhen(List.of(Expressions.and(onLeft)), List.of(time.left()), null);
        Column isRight = unite(Simplifier.FALSE, Simplifier.TRUE);
        List<Ordering> order = List.of(
                new Ordering(unite(leftTime, time.right()), time.operator().startsWith("<"), true),
                new Ordering(isRight, time.operator().endsWith("="), true));

        List<Column> results = Plans.each(
                left.query().columns(),
                column -> add(factory.like(column), column, Expressions.literal(column.type(), null)));
        List<Plan.Windowed> calls = new ArrayList<>();
        for (Column column : right.query().columns()) {
            Column carried = add(factory.like(column), Expressions.literal(column.type(), null), column);
            calls.add(lastValue(carried, isRight));
            results.add(calls.get(calls.size() - 1).column());
        }
        List<Expression> kept = new ArrayList<>(List.of(Expressions.not(isRight)));
        if (!keepsUnmatched) {
            calls.add(lastValue(isRight, isRight));
            kept.add(Expressions.isNotNull(calls.get(calls.size() - 1).column()));
        }
        List<Plan.Branch> branches = List.of(
                new Plan.Branch(left.query().plan(), leftValues),
                new Plan.Branch(Plans.filter(right.query().plan(), onRight), rightValues));
        Plan both = new Plan.SetOperation(Plan.SetKind.UNION, true, branches, united);
        return new PlannedQuery(
                Plans.filter(new Plan.Window(both, partition, order, calls), kept),
                results,
                Plans.concat(left.query().labels(), right.query().labels()));
    }

    private void classify(Expression condition) {
        if (!reads(condition, left) || !reads(condition, right)) {
            (reads(condition, left) ? onLeft : onRight).add(condition);
            return;
        }
        Comparison written = Comparison.of(condition);
        Comparison comparison = written != null && reads(written.left(), right) ? written.mirrored() : written;
        if (comparison == null
                || comparison.operator().equals("<>")
                || reads(comparison.left(), right)
                || reads(comparison.right(), left)) {
            throw refusal(
                    "can only compare a value of one side with a value of the other, with AND between the comparisons");
        }
        boolean equality =
                comparison.operator().equals("=") || comparison.operator().equals(Comparison.SAME);
        (equality ? keys : inequalities).add(comparison);
    }

    private static boolean reads(Expression value, Planned side) {
        return ColumnSets.of(value).intersects(ColumnSets.of(side.query().columns()));
    }

    private Column unite(Expression leftValue, Expression rightValue) {
        DataType type = Objects.requireNonNull(
                TypeRules.comparisonType(new Argument(leftValue.type()), new Argument(rightValue.type())));
        return add(factory.create(type), Expressions.cast(leftValue, type), Expressions.cast(rightValue, type));
    }

    private Column add(Column column, Expression leftValue, Expression rightValue) {
        united.add(column);
        leftValues.add(leftValue);
        rightValues.add(rightValue);
        return column;
    }

    private Plan.Windowed lastValue(Column column, Column isRight) {
        GroupCall call =
                GroupCall.of(WindowFunction.LAST_VALUE, List.of(column)).onlyWhere(List.of(isRight));
        return new Plan.Windowed(factory.like(column), call, SO_FAR, false);
    }

    private QueryError refusal(String rule) {
        return new QueryError(ErrorCode.INVALID_STATEMENT, join, "The condition of an ASOF join " + rule);
    }
}
