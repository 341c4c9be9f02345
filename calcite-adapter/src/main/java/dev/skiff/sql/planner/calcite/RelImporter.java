package dev.skiff.sql.planner.calcite;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.planner.analysis.Analysis;
import dev.skiff.sql.planner.logical.ColumnFactory;
import dev.skiff.sql.planner.logical.Definition;
import dev.skiff.sql.planner.logical.GroupCall;
import dev.skiff.sql.planner.logical.Ordering;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.util.ImmutableBitSet;

/** Turns the relational algebra that Calcite made of one SELECT into a logical plan. */
public final class RelImporter {
    /** A plan with the value of each of Calcite's fields. */
    public record Imported(Plan plan, List<Expression> fields) {}

    private final Analysis analysis;
    private final ColumnFactory columns;

    public RelImporter(Analysis analysis) {
        this.analysis = analysis;
        this.columns = analysis.columns;
    }

    /** Loads Calcite's metadata handlers, which its converter insists on, for a thread that would otherwise be idle. */
    public static void warmUp() {
        Objects.requireNonNull(DefaultRelMetadataProvider.INSTANCE);
    }

    /**
     * Has Calcite plan a SELECT whose names are resolved. Every field of the result is a column of its plan.
     *
     * @param userNames puts the names that the user wrote back into a message
     */
    public Imported convert(SqlSelect select, UnaryOperator<String> userNames) {
        Imported imported = node(analysis.calcite().convert(select, userNames));
        return asColumns(imported.plan(), imported.fields());
    }

    private Imported node(RelNode rel) {
        if (rel instanceof TableScan scan) {
            SourceTable table = scan.getTable().unwrapOrThrow(SourceTable.class);
            return new Imported(table.plan(), List.copyOf(table.columns()));
        }
        if (rel instanceof Values) {
            return new Imported(Plan.oneRow(), List.of(Expressions.literal(SimpleType.INT, 0)));
        }
        if (rel instanceof Join join) {
            return join(join);
        }
        Imported input = node(rel.getInput(0));
        if (rel instanceof Aggregate aggregate) {
            return aggregate(aggregate, input);
        }
        if (rel instanceof Sort sort) {
            List<Ordering> order = Plans.each(
                    sort.getCollation().getFieldCollations(),
                    key -> new Ordering(
                            input.fields().get(key.getFieldIndex()),
                            key.direction.isDescending(),
                            key.nullDirection == RelFieldCollation.NullDirection.FIRST));
            return new Imported(new Plan.Sort(input.plan(), order), input.fields());
        }
        RexImporter expressions = new RexImporter(columns, input.plan(), input.fields());
        if (rel instanceof Filter filter) {
            Expression condition = expressions.convert(filter.getCondition());
            return new Imported(Plans.filter(expressions.plan(), Expressions.conjuncts(condition)), input.fields());
        }
        List<Expression> values = expressions.convertItems(((Project) rel).getProjects());
        return asColumns(expressions.plan(), values);
    }

    /** An outer reference gets a column of its own too, which an outer join can set to NULL. */
    private Imported asColumns(Plan plan, List<Expression> values) {
        BitSet available = Plans.outputSet(plan);
        List<Definition> definitions = new ArrayList<>();
        List<Expression> fields = new ArrayList<>();
        for (Expression value : values) {
            if (value instanceof Column column && available.get(column.index())) {
                fields.add(column);
            } else {
                Column column = columns.create(value.type());
                definitions.add(new Definition(column, value));
                fields.add(column);
            }
        }
        return new Imported(Plans.compute(plan, definitions), fields);
    }

    private Imported join(Join join) {
        Imported left = node(join.getLeft());
        Imported right = node(join.getRight());
        List<Expression> fields = Plans.concat(left.fields(), right.fields());
        RexCall condition = (RexCall) join.getCondition();
        JoinKind kind = (JoinKind) ((ScalarOperator) condition.getOperator()).meaning();
        boolean lateral = reads(right.plan(), left.plan());
        if (lateral && (kind == JoinKind.RIGHT || kind == JoinKind.FULL)) {
            throw new SkiffException(
                    ErrorCode.INVALID_STATEMENT, "The right side of a " + kind + " JOIN cannot refer to its left side");
        }
        if (kind == JoinKind.INNER) {
            Plan both = new Plan.Join(kind, left.plan(), right.plan(), List.of()).withLateral(lateral);
            RexImporter expressions = new RexImporter(columns, both, fields);
            List<Expression> conditions = Expressions.conjuncts(expressions.convert(condition));
            return new Imported(Plans.filter(expressions.plan(), conditions), fields);
        }
        Plan plan = kind == JoinKind.RIGHT
                ? outerJoin(JoinKind.LEFT, right.plan(), left.plan(), condition, fields)
                : outerJoin(kind, left.plan(), right.plan(), condition, fields);
        return new Imported(plan, fields);
    }

    private static boolean reads(Plan reader, Plan source) {
        BitSet references = Plans.outerReferences(reader);
        return !references.isEmpty() && references.intersects(Plans.outputSet(source));
    }

    /** The subqueries of the condition are joined to a side that has all that they read, or else run for each pair. */
    private Plan outerJoin(JoinKind kind, Plan left, Plan right, RexCall condition, List<Expression> fields) {
        RexImporter onLeft = new RexImporter(columns, left, fields);
        List<Expression> conditions = Expressions.conjuncts(onLeft.convert(condition));
        if (!reads(onLeft.plan(), right)) {
            return new Plan.Join(kind, onLeft.plan(), right, conditions).withLateral(reads(right, left));
        }
        RexImporter onRight = new RexImporter(columns, right, fields);
        conditions = Expressions.conjuncts(onRight.convert(condition));
        boolean lateral = reads(onRight.plan(), left);
        if (lateral && kind == JoinKind.FULL) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED, "The subqueries in a FULL JOIN's condition may read only one of its sides");
        }
        return new Plan.Join(kind, left, onRight.plan(), conditions).withLateral(lateral);
    }

    private Imported aggregate(Aggregate aggregate, Imported input) {
        List<ImmutableBitSet> sets = analysis.calcite().groupingSets(aggregate);
        List<Integer> keyFields = aggregate.getGroupSet().asList();
        Plan.GroupingSets grouping = sets.size() == 1
                ? null
                : new Plan.GroupingSets(
                        Plans.each(sets, set -> Plans.each(set.asList(), keyFields::indexOf)),
                        columns.create(SimpleType.INT));
        List<Definition> keys = new ArrayList<>();
        for (int field : keyFields) {
            Expression value = input.fields().get(field);
            Column column = value instanceof Column own ? own : columns.create(value.type());
            keys.add(new Definition(grouping == null ? column : columns.like(column), value));
        }
        List<Expression> fields = Plans.each(keys, Definition::column);
        List<GroupCall> calls = new ArrayList<>();
        List<Column> results = new ArrayList<>();
        for (AggregateCall call : aggregate.getAggCallList()) {
            GroupOperator operator = (GroupOperator) call.getAggregation();
            if (operator.form().function() == null) {
                List<Integer> asked = call.getArgList().isEmpty() ? keyFields : call.getArgList();
                if (!keyFields.containsAll(asked) || asked.size() >= Long.SIZE) {
                    throw new SkiffException(
                            ErrorCode.INVALID_STATEMENT, "GROUPING takes up to 63 expressions of the GROUP BY clause");
                }
                fields.add(grouping == null ? mask(sets.get(0), asked) : masks(grouping.index(), sets, asked));
            } else {
                GroupCall converted = operator.build(Plans.each(call.getArgList(), input.fields()::get));
                Column result = columns.create(converted.type());
                calls.add(converted);
                results.add(result);
                fields.add(result);
            }
        }
        List<Definition> distinctKeys = keys.stream().distinct().toList();
        return asColumns(new Plan.Aggregate(input.plan(), distinctKeys, grouping, calls, results), fields);
    }

    /** The value of GROUPING, which follows from the row's set. */
    private static Expression masks(Column index, List<ImmutableBitSet> sets, List<Integer> asked) {
        List<Expression> conditions = new ArrayList<>();
        List<Expression> results = new ArrayList<>();
        for (int i = 1; i < sets.size(); i++) {
            conditions.add(Expressions.call("=", index, Expressions.literal(SimpleType.INT, i)));
            results.add(mask(sets.get(i), asked));
        }
        return Expressions.caseWhen(conditions, results, mask(sets.get(0), asked));
    }

    private static Expression mask(ImmutableBitSet set, List<Integer> asked) {
        long mask = 0;
        for (int field : asked) {
            mask = 2 * mask + (set.get(field) ? 0 : 1);
        }
        return Expressions.literal(GroupOperator.GROUPING_TYPE, mask);
    }
}
