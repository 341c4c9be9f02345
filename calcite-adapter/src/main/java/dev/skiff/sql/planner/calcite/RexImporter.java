package dev.skiff.sql.planner.calcite;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.operator.WindowFrame;
import dev.skiff.sql.planner.analysis.Entry;
import dev.skiff.sql.planner.analysis.Subquery;
import dev.skiff.sql.planner.logical.ColumnFactory;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.GroupCall;
import dev.skiff.sql.planner.logical.Ordering;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.planner.logical.Simplifier;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.jspecify.annotations.Nullable;

/** Imports expressions over one input. A subquery or window function in them becomes a node on top of that input. */
final class RexImporter {
    private final ColumnFactory columns;
    private final List<Expression> fields;
    private final Map<RexNode, Expression> attached = new HashMap<>();

    /** The arguments that the node at hand lies in, outermost first. */
    private List<SkippableArgument> path = new ArrayList<>();

    private Plan plan;

    RexImporter(ColumnFactory columns, Plan input, List<Expression> fields) {
        this.columns = columns;
        this.plan = input;
        this.fields = fields;
    }

    /** The input with whatever the expressions so far need. */
    Plan plan() {
        return plan;
    }

    /** As {@link #convertAll}, for a SELECT list, whose windows see the rows before UNNEST multiplies them. */
    List<Expression> convertItems(List<RexNode> items) {
        if (items.stream().anyMatch(RexImporter::readsEntries)) {
            items.forEach(this::convertWindows);
        }
        return convertAll(items);
    }

    private void convertWindows(RexNode node) {
        if (node instanceof RexOver && !readsEntries(node)) {
            convert(node);
        } else if (!Entry.AFTERWARDS.equals(meaning(node))) {
            parts(node).forEach(this::convertWindows);
        }
    }

    private static boolean readsEntries(RexNode node) {
        if (meaning(node) instanceof Entry) {
            return true;
        }
        for (RexNode part : parts(node)) {
            if (readsEntries(part)) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable Object meaning(RexNode node) {
        return node instanceof RexCall call && call.getOperator() instanceof ScalarOperator operator
                ? operator.meaning()
                : null;
    }

    private static List<RexNode> parts(RexNode node) {
        if (node instanceof RexOver over) {
            RexWindow window = over.getWindow();
            return Plans.concat(
                    Plans.concat(over.getOperands(), window.partitionKeys),
                    Plans.each(window.orderKeys, key -> key.left));
        }
        return node instanceof RexCall call ? call.getOperands() : List.of();
    }

    private Column entry(Entry entry, ScalarOperator operator, RexCall call) {
        if (Plans.outputSet(plan).get(entry.column().index())) {
            return entry.column();
        }
        if (!entry.unnested().compareAndSet(false, true)) {
            throw new SkiffException(
                    ErrorCode.INVALID_STATEMENT,
                    "UNNEST comes before the grouping here, so its values must be grouped or aggregated");
        }
        List<SkippableArgument> outerPath = path;
        path = new ArrayList<>();
        List<Expression> collections = operator.arguments(convertAll(call.getOperands()));
        path = outerPath;
        plan = new Plan.Unnest(plan, collections, false, false, entry.all());
        return entry.column();
    }

    List<Expression> convertAll(List<RexNode> nodes) {
        List<Expression> converted = new ArrayList<>(nodes.size());
        for (RexNode node : nodes) {
            converted.add(convert(node));
        }
        return converted;
    }

    Expression convert(RexNode node) {
        if (node instanceof RexInputRef reference) {
            return fields.get(reference.getIndex());
        }
        if (!(node instanceof RexCall call)) {
            // Calcite's only literal is the placeholder in the input of an aggregate that reads no column.
            return Expressions.literal(SimpleType.INT, 0);
        }
        if (call.getOperator() instanceof ScalarOperator operator && operator.meaning() instanceof Entry entry) {
            return entry(entry, operator, call);
        }
        if (call.getOperator() instanceof ScalarOperator operator && !(operator.meaning() instanceof Subquery)) {
            return scalar(operator, call.getOperands());
        }
        Expression value = attached.get(call);
        if (value != null) {
            return value;
        }
        Expression reached = givesOneRow(call) ? reached() : Simplifier.TRUE;
        List<SkippableArgument> outerPath = path;
        // A window reads its arguments in all rows.
        path = call instanceof RexOver ? new ArrayList<>() : path;
        value = call instanceof RexOver over ? window(over) : subquery(call, reached);
        path = outerPath;
        if (reached.equals(Simplifier.TRUE)) {
            attached.put(call, value);
        }
        return value;
    }

    private Expression scalar(ScalarOperator operator, List<RexNode> operands) {
        Iterator<RexNode> rest = operands.iterator();
        List<Expression> arguments = new ArrayList<>();
        path.add(new SkippableArgument(operator, arguments));
        while (arguments.size() < operator.argumentCount()) {
            Expression known = operator.knownArgument(arguments.size());
            arguments.add(known == null ? convert(rest.next()) : known);
        }
        path.remove(path.size() - 1);
        return operator.build(arguments);
    }

    private static boolean givesOneRow(RexCall call) {
        return call.getOperator() instanceof ScalarOperator operator && ((Subquery) operator.meaning()).givesOneRow();
    }

    /** A condition that is true at least for the rows that evaluate the node at hand. */
    private Expression reached() {
        if (path.stream().noneMatch(SkippableArgument::shieldsSubquery)) {
            return Simplifier.TRUE;
        }
        Expression reached = Expressions.and(path.stream()
                .flatMap(argument -> argument.conditions().stream())
                .toList());
        return reached.isDeterministic() ? reached : Simplifier.TRUE;
    }

    private Expression subquery(RexCall call, Expression reached) {
        ScalarOperator operator = (ScalarOperator) call.getOperator();
        List<Expression> arguments = operator.arguments(convertAll(call.getOperands()));
        Subquery.Joined joined = ((Subquery) operator.meaning()).joinTo(plan, arguments, reached, columns);
        plan = joined.plan();
        return joined.value();
    }

    private Column window(RexOver over) {
        GroupOperator operator = (GroupOperator) over.getAggOperator();
        GroupCall call = operator.build(convertAll(over.getOperands()));
        RexWindow window = over.getWindow();
        List<Expression> partition = convertAll(window.partitionKeys);
        List<Ordering> order = Plans.each(
                window.orderKeys,
                key -> new Ordering(
                        convert(key.left),
                        key.getDirection().isDescending(),
                        key.getNullDirection() == RelFieldCollation.NullDirection.FIRST));
        Plan.Windowed windowed = new Plan.Windowed(
                columns.create(call.type()),
                call,
                frame(window, operator.form().countsGroups()),
                operator.form().ignoreNulls());
        Plan merged = addToEqualWindow(plan, partition, order, windowed);
        plan = merged != null ? merged : new Plan.Window(plan, partition, order, List.of(windowed));
        return windowed.column();
    }

    /** Calls over the same partition and order share one sort. */
    private static @Nullable Plan addToEqualWindow(
            Plan plan, List<Expression> partition, List<Ordering> order, Plan.Windowed call) {
        if (!(plan instanceof Plan.Window window)) {
            return null;
        }
        Plan.Window alone = new Plan.Window(window.input(), partition, order, List.of(call));
        if (Plans.mentioned(alone).intersects(ColumnSets.of(window.defined()))) {
            return null;
        }
        if (window.partition().equals(partition) && window.order().equals(order)) {
            return new Plan.Window(window.input(), partition, order, Plans.concat(window.calls(), List.of(call)));
        }
        Plan input = addToEqualWindow(window.input(), partition, order, call);
        return input == null ? null : window.mapInputs(old -> input);
    }

    private WindowFrame frame(RexWindow window, boolean countsGroups) {
        WindowFrame.Unit counted = countsGroups ? WindowFrame.Unit.GROUPS : WindowFrame.Unit.ROWS;
        WindowFrame.Exclusion exclusion = switch (window.getExclude()) {
            case EXCLUDE_CURRENT_ROW -> WindowFrame.Exclusion.CURRENT_ROW;
            case EXCLUDE_GROUP -> WindowFrame.Exclusion.GROUP;
            case EXCLUDE_TIES -> WindowFrame.Exclusion.TIES;
            default -> WindowFrame.Exclusion.NO_OTHERS;
        };
        return new WindowFrame(
                window.isRows() ? counted : WindowFrame.Unit.RANGE,
                edge(window.getLowerBound()),
                edge(window.getUpperBound()),
                exclusion);
    }

    private WindowFrame.Edge edge(RexWindowBound bound) {
        if (bound.isCurrentRow()) {
            return WindowFrame.Edge.CURRENT;
        }
        if (bound.isUnbounded()) {
            return bound.isPreceding() ? WindowFrame.Edge.FIRST : WindowFrame.Edge.LAST;
        }
        Expression offset = convert(Objects.requireNonNull(bound.getOffset()));
        if (!ColumnSets.of(offset).isEmpty()) {
            throw new SkiffException(ErrorCode.UNSUPPORTED, "The offset of a window's frame cannot read a column");
        }
        return new WindowFrame.Edge(
                bound.isPreceding() ? WindowFrame.Position.PRECEDING : WindowFrame.Position.FOLLOWING,
                offset.type() == SimpleType.NULL ? Expressions.cast(offset, SimpleType.BIGINT) : offset);
    }
}
