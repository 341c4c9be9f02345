package dev.skiff.sql.planner.logical;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.planner.logical.Plan.Aggregate;
import dev.skiff.sql.planner.logical.Plan.Compute;
import dev.skiff.sql.planner.logical.Plan.Filter;
import dev.skiff.sql.planner.logical.Plan.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Builds, walks and inspects plans. */
public final class Plans {
    /** Each level could multiply the size of an expression. */
    private static final int MAX_INLINED_LEVELS = 2;

    private Plans() {}

    /** The input itself if there is no condition. */
    public static Plan filter(Plan input, List<Expression> conditions) {
        return conditions.isEmpty() ? input : new Filter(input, conditions);
    }

    /** The input itself if there is nothing to compute. */
    public static Plan compute(Plan input, List<Definition> definitions) {
        return definitions.isEmpty() ? input : new Compute(input, definitions);
    }

    public static Plan distinct(Plan input, List<Column> columns) {
        return new Aggregate(input, each(columns, Definition::of), null, List.of(), List.of());
    }

    /** The same aggregate, with the last few computations of its input written into its keys and calls. */
    public static Aggregate withComputedOperands(Aggregate original) {
        Aggregate aggregate = original;
        for (int level = 0;
                level < MAX_INLINED_LEVELS
                        && aggregate.input() instanceof Compute compute
                        && compute.definitions().stream()
                                .allMatch(each -> each.value().isDeterministic());
                level++) {
            Map<Integer, Expression> values = ColumnSets.valuesOf(compute.definitions());
            UnaryOperator<Expression> inline = value -> ColumnSets.substitute(value, values);
            aggregate = new Aggregate(
                    compute.input(),
                    each(aggregate.keys(), key -> new Definition(key.column(), inline.apply(key.value()))),
                    aggregate.sets(),
                    each(aggregate.calls(), call -> call.map(inline)),
                    aggregate.results());
        }
        return aggregate;
    }

    /** No rows, with the columns of the plan. */
    public static Plan empty(Plan plan) {
        return new Values(output(plan), List.of());
    }

    public static boolean isEmpty(Plan plan) {
        return plan instanceof Values values && values.rows().isEmpty();
    }

    /** Whether the plan is {@link Plan#oneRow}. */
    public static boolean isOneRow(Plan plan) {
        return plan instanceof Values values
                && values.rows().size() == 1
                && values.defined().isEmpty();
    }

    /** Whether the plan returns exactly one row, whatever its tables hold. */
    public static boolean hasOneRow(Plan plan) {
        if (plan instanceof Compute || plan instanceof Plan.Sort) {
            return hasOneRow(plan.inputs().get(0));
        }
        return (plan instanceof Aggregate aggregate && aggregate.isScalar())
                || (plan instanceof Values values && values.rows().size() == 1);
    }

    /** The columns that the plan returns. */
    public static List<Column> output(Plan plan) {
        List<Column> columns = new ArrayList<>();
        addOutput(plan, columns);
        return columns;
    }

    public static BitSet outputSet(Plan plan) {
        return ColumnSets.of(output(plan));
    }

    private static void addOutput(Plan plan, List<Column> columns) {
        for (Plan input : plan.visibleInputs()) {
            addOutput(input, columns);
        }
        columns.addAll(plan.defined());
    }

    /** The columns that the plan reads but does not define. */
    public static BitSet outerReferences(Plan plan) {
        BitSet read = new BitSet();
        BitSet defined = new BitSet();
        forEachNode(plan, node -> {
            if (!(node instanceof Plan.Leaf)) {
                forEachExpression(node, expression -> ColumnSets.add(expression, read));
            }
            node.defined().forEach(column -> defined.set(column.index()));
        });
        read.andNot(defined);
        return read;
    }

    /** The columns that one node reads or defines. */
    public static BitSet mentioned(Plan node) {
        BitSet columns = new BitSet();
        forEachExpression(node, expression -> ColumnSets.add(expression, columns));
        return columns;
    }

    /** Whether two runs within a statement give the same rows. */
    public static boolean isDeterministic(Plan plan) {
        return !anyNode(plan, node -> {
            List<Expression> expressions = new ArrayList<>();
            forEachExpression(node, expressions::add);
            if (node instanceof Values values) {
                values.rows().forEach(expressions::addAll);
            }
            return !expressions.stream().allMatch(value -> value instanceof Column || value.isDeterministic());
        });
    }

    /** The plan with a value in place of each column that the map has. */
    public static Plan substitute(Plan plan, Map<Integer, ? extends Expression> values) {
        return plan.map(input -> substitute(input, values), expression -> ColumnSets.substitute(expression, values));
    }

    /** Visits the expressions of one node, and the columns that it defines. */
    public static void forEachExpression(Plan node, Consumer<Expression> action) {
        node.map(UnaryOperator.identity(), expression -> {
            action.accept(expression);
            return expression;
        });
    }

    /** Visits every node, but does not follow references to shared queries. */
    public static void forEachNode(Plan plan, Consumer<Plan> action) {
        action.accept(plan);
        for (Plan input : plan.inputs()) {
            forEachNode(input, action);
        }
    }

    public static boolean anyNode(Plan plan, Predicate<Plan> test) {
        if (test.test(plan)) {
            return true;
        }
        for (Plan input : plan.inputs()) {
            if (anyNode(input, test)) {
                return true;
            }
        }
        return false;
    }

    /** A list's items, each changed. Plans are walked by recursion, and a stream would take ten frames for each level. */
    public static <T, R> List<R> each(List<? extends T> items, Function<? super T, ? extends R> change) {
        List<R> changed = new ArrayList<>(items.size());
        for (T item : items) {
            changed.add(change.apply(item));
        }
        return changed;
    }

    public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
        List<T> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }
}
