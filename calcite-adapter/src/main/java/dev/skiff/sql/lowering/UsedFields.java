package dev.skiff.sql.lowering;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.function.json.VariantPaths;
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
import dev.skiff.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the fields inside ROW columns, and the paths into VARIANT columns, that a query looks at, so that a scan need not decode the others. */
final class UsedFields {
    /** Stands, among the positions of fields, for the step from an ARRAY to its elements. */
    private static final int ELEMENTS = -1;

    /** By column number. */
    private final Map<Integer, List<Use>> uses = new HashMap<>();

    private final Set<SharedQuery> visited = new HashSet<>();

    /**
     * A look at a part of a column.
     *
     * @param steps the positions of the fields on the way, and then the keys inside a VARIANT, which are strings
     * @param alias the column that only stands for that part, and whose uses count in its place; null if all of the part is needed
     */
    private record Use(List<Object> steps, @Nullable Column alias) {}

    UsedFields(Plan plan, List<Column> results) {
        visit(plan, results);
    }

    /** The scan's relation, with the hint in each of its requests if there is any to give. */
    Relation of(Plan.Scan scan) {
        List<ColumnPath> parts = new ArrayList<>();
        RowType columns = scan.relation().rowType();
        for (int i = 0; i < columns.size(); i++) {
            Field column = columns.field(i);
            List<List<Object>> paths =
                    hasParts(column.type()) ? paths(scan.defined().get(i)) : List.of();
            if (!paths.contains(List.<Object>of())) {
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

    private void note(Expression expression, List<Object> steps, @Nullable Column alias) {
        if (expression instanceof Expression.FieldAccess access) {
            note(access.input(), Plans.concat(List.of(access.index()), steps), alias);
        } else if (expression instanceof Expression.Call call
                && VariantPaths.followsPath(call.function())
                && call.arguments().get(1) instanceof Expression.Literal literal
                && literal.value() instanceof String path) {
            VariantPaths.LeadingKeys leading = VariantPaths.leadingKeys(path);
            List<Object> keys = List.copyOf(leading.keys());
            boolean goesOn = leading.isWholePath() && hasParts(call.type());
            note(call.arguments().get(0), goesOn ? Plans.concat(keys, steps) : keys, goesOn ? alias : null);
        } else if (!(expression instanceof Column column)) {
            expression.children().forEach(this::note);
        } else if (hasParts(column.type())) {
            // A column that keeps its number stands for nothing else.
            Use use = new Use(steps, column.equals(alias) ? null : alias);
            uses.computeIfAbsent(column.index(), index -> new ArrayList<>()).add(use);
        }
    }

    /** An alias that nobody uses may still give an UNNEST its rows, so it counts in whole. */
    private List<List<Object>> paths(Column column) {
        List<List<Object>> paths = new ArrayList<>();
        for (Use use : uses.getOrDefault(column.index(), List.of())) {
            List<List<Object>> further = use.alias() == null ? List.of() : paths(use.alias());
            if (further.isEmpty()) {
                paths.add(use.steps());
            }
            further.forEach(rest -> paths.add(Plans.concat(use.steps(), rest)));
        }
        return paths;
    }

    private static ColumnPath inIds(Field column, List<Object> steps) {
        List<Integer> ids = new ArrayList<>(List.of(column.id()));
        DataType type = column.type();
        List<String> keys = new ArrayList<>();
        for (Object step : steps) {
            if (step instanceof String key) {
                keys.add(key);
            } else if (step.equals(ELEMENTS)) {
                type = ((ArrayType) type).element();
            } else {
                Field field = ((RowType) type).field((Integer) step);
                ids.add(field.id());
                type = field.type();
            }
        }
        return new ColumnPath(ids, keys);
    }

    private static boolean hasParts(DataType type) {
        return type.kind().isNested() || type.kind() == TypeKind.VARIANT;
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
