package dev.skiff.sql.lowering;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.planner.logical.SharedQuery;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.source.ColumnPath;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the fields inside ROW columns that a query looks at, so that a scan need not decode the others. */
final class UsedFields {
    /** Stands, among the positions of fields, for the step from an ARRAY to its elements. */
    private static final int ELEMENTS = -1;

    /** By column number. */
    private final Map<Integer, List<Use>> uses = new HashMap<>();

    private final Set<SharedQuery> visited = new HashSet<>();

    /**
     * A look at a part of a column.
     *
     * @param steps the positions of the fields on the way
     * @param alias the column that only stands for that part, and whose uses count in its place; null if all of the part is needed
     */
    private record Use(List<Integer> steps, @Nullable Column alias) {}

    UsedFields(Plan plan, List<Column> results) {
        visit(plan, results);
    }

    /** The scan's relation, with the hint in each of its requests if there is any to give. */
    Relation of(Plan.Scan scan) {
        List<ColumnPath> parts = new ArrayList<>();
        RowType columns = scan.relation().rowType();
        for (int i = 0; i < columns.size(); i++) {
            Field column = columns.field(i);
            List<List<Integer>> paths =
                    column.type().kind().isNested() ? paths(scan.defined().get(i)) : List.of();
            if (!paths.contains(List.<Integer>of())) {
                paths.forEach(steps -> parts.add(inIds(column, steps)));
            }
        }
        return parts.isEmpty()
                ? scan.relation()
                : new Narrowed(scan.relation(), parts.stream().distinct().toList());
    }

    private void visit(Plan plan, List<Column> results) {
        results.forEach(this::note);
        Plans.forEachNode(plan, node -> {
            if (node instanceof Plan.Compute compute) {
                compute.definitions().forEach(definition -> note(definition.value(), List.of(), definition.column()));
            } else if (node instanceof Plan.Unnest unnest && isOverOneArray(unnest)) {
                note(
                        unnest.collections().get(0),
                        List.of(ELEMENTS),
                        unnest.defined().get(0));
            } else if (node instanceof Plan.Shared shared && visited.add(shared.query())) {
                visit(shared.query().plan(), shared.query().columns());
            } else if (node instanceof Plan.Values values) {
                values.rows().forEach(row -> row.forEach(this::note));
            } else if (!(node instanceof Plan.Leaf)) {
                Plans.forEachExpression(node, this::note);
            }
        });
    }

    private static boolean isOverOneArray(Plan.Unnest unnest) {
        return unnest.collections().size() == 1
                && unnest.collections().get(0).type() instanceof ArrayType array
                && array.element().equals(unnest.defined().get(0).type());
    }

    private void note(Expression expression) {
        note(expression, List.of(), null);
    }

    private void note(Expression expression, List<Integer> steps, @Nullable Column alias) {
        if (expression instanceof Expression.FieldAccess access) {
            note(access.input(), Plans.concat(List.of(access.index()), steps), alias);
        } else if (!(expression instanceof Column column)) {
            expression.children().forEach(this::note);
        } else if (column.type().kind().isNested()) {
            // A column that keeps its number stands for nothing else.
            Use use = new Use(steps, column.equals(alias) ? null : alias);
            uses.computeIfAbsent(column.index(), index -> new ArrayList<>()).add(use);
        }
    }

    /** An alias that nobody uses may still give an UNNEST its rows, so it counts in whole. */
    private List<List<Integer>> paths(Column column) {
        List<List<Integer>> paths = new ArrayList<>();
        for (Use use : uses.getOrDefault(column.index(), List.of())) {
            List<List<Integer>> further = use.alias() == null ? List.of() : paths(use.alias());
            if (further.isEmpty()) {
                paths.add(use.steps());
            }
            further.forEach(rest -> paths.add(Plans.concat(use.steps(), rest)));
        }
        return paths;
    }

    private static ColumnPath inIds(Field column, List<Integer> steps) {
        List<Integer> ids = new ArrayList<>(List.of(column.id()));
        DataType type = column.type();
        for (int step : steps) {
            if (step == ELEMENTS) {
                type = ((ArrayType) type).element();
            } else {
                Field field = ((RowType) type).field(step);
                ids.add(field.id());
                type = field.type();
            }
        }
        return new ColumnPath(ids);
    }

    private record Narrowed(Relation whole, List<ColumnPath> parts) implements Relation {
        @Override
        public String name() {
            return whole.name();
        }

        @Override
        public RowType rowType() {
            return whole.rowType();
        }

        @Override
        public boolean isEndless() {
            return whole.isEndless();
        }

        @Override
        public RelationStatistics statistics(Predicate predicate, TaskContext context) {
            return whole.statistics(predicate, context);
        }

        @Override
        public ScanPlan plan(ScanRequest request, TaskContext context) {
            return whole.plan(
                    new ScanRequest(request.columns(), request.tested(), request.predicate(), request.limit(), parts),
                    context);
        }
    }
}
