package dev.skiff.sql.pipeline;

import dev.skiff.sql.expression.Equality;
import dev.skiff.sql.expression.Evaluator;
import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.function.core.Environment;
import dev.skiff.storage.source.KeyAccess;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A plan that only projects the rows of one scan, whose conditions may fix a whole key. It is then answered by {@link
 * KeyAccess} on the caller's thread, since setting up a pipeline would take many times longer than finding the row.
 */
public final class PointQuery {
    private final PlanNode.Scan scan;

    /** From the scan upwards. */
    private final List<List<Expression>> projections;

    private @Nullable Fit fit;

    /**
     * How the scan's conditions go with a relation's key.
     *
     * @param key one for each key column; fewer if the conditions do not fix them all
     * @param columns the scan's, and then those that only the other conditions need
     * @param others over those columns
     */
    private record Fit(List<Integer> keyColumns, List<Equality> key, List<Integer> columns, List<Expression> others) {}

    private PointQuery(PlanNode.Scan scan, List<List<Expression>> projections) {
        this.scan = scan;
        this.projections = projections;
    }

    public static Optional<PointQuery> of(PlanNode plan) {
        List<List<Expression>> projections = new ArrayList<>();
        PlanNode node = plan;
        while (node instanceof PlanNode.Project || takesFirstRow(node)) {
            if (node instanceof PlanNode.Project project) {
                projections.add(0, project.expressions());
            }
            node = node.inputs().get(0);
        }
        return node instanceof PlanNode.Scan scan && !scan.filters().isEmpty()
                ? Optional.of(new PointQuery(scan, projections))
                : Optional.empty();
    }

    private static boolean takesFirstRow(PlanNode node) {
        return node instanceof PlanNode.Limit limit
                && limit.offset() == null
                && limit.limit() instanceof Expression.Literal literal
                && literal.value() instanceof Number rows
                && rows.longValue() > 0;
    }

    /** As {@link Query#openResult}, but the work is done and the turn is ended at once. None if it takes a pipeline after all. */
    public Optional<BatchReader> run(List<ConstantVector> parameters, TaskContext context) {
        KeyAccess access =
                context.allows(FastPath.KEY_LOOKUPS) ? scan.relation().byKey().orElse(null) : null;
        if (access == null) {
            return Optional.empty();
        }
        if (fit == null || !fit.keyColumns().equals(access.keyColumns())) {
            fit = fit(access.keyColumns());
        }
        Fit used = fit;
        List<FlatVector> key = new ArrayList<>(used.key().size());
        for (Equality equality : used.key()) {
            FlatVector value = equality.valueIn(parameters);
            if (value != null) {
                key.add(value);
            }
        }
        List<Batch> rows = key.size() < used.keyColumns().size()
                ? null
                : access.find(key, used.columns(), context).orElse(null);
        if (rows == null || rows.size() > 1) {
            return Optional.empty();
        }
        Batch row = rows.isEmpty() ? null : compute(rows.get(0), used, parameters, context);
        if (context.turn() != null) {
            context.turn().close();
        }
        Iterator<Batch> rest = (row == null ? List.<Batch>of() : List.of(row)).iterator();
        return Optional.of(() -> rest.hasNext() ? rest.next() : null);
    }

    private Fit fit(List<Integer> keyColumns) {
        List<Expression> others = new ArrayList<>();
        scan.filters()
                .forEach(filter ->
                        others.addAll(filter instanceof Expression.And and ? and.operands() : List.of(filter)));
        List<Equality> key = new ArrayList<>();
        for (int column : keyColumns) {
            for (int i = 0; i < others.size(); i++) {
                Equality equality = Equality.of(others.get(i)).orElse(null);
                if (equality != null && equality.column() == column) {
                    key.add(equality);
                    others.remove(i);
                    break;
                }
            }
        }
        List<Integer> columns = new ArrayList<>(scan.columns());
        others.stream()
                .flatMap(other -> other.columns().stream())
                .distinct()
                .filter(column -> !scan.columns().contains(column))
                .forEach(columns::add);
        return new Fit(
                keyColumns,
                key,
                List.copyOf(columns),
                others.stream().map(other -> other.remap(columns::indexOf)).toList());
    }

    /** Null if the row fails another condition. */
    private @Nullable Batch compute(Batch found, Fit used, List<ConstantVector> parameters, TaskContext context) {
        if (used.others().isEmpty() && projections.isEmpty()) {
            return found;
        }
        Environment environment = Environment.of(context);
        for (Expression condition : used.others()) {
            if (Evaluator.of(condition.bind(parameters), environment).select(found, new int[1]) == 0) {
                return null;
            }
        }
        Batch row = new Batch(found.columns().subList(0, scan.columns().size()), 1);
        for (List<Expression> projection : projections) {
            List<Vector> columns = new ArrayList<>(projection.size());
            for (Expression value : projection) {
                columns.add(
                        value instanceof Expression.Column column
                                ? row.column(column.index())
                                : Evaluator.of(value.bind(parameters), environment)
                                        .evaluate(row));
            }
            row = new Batch(columns, 1);
        }
        return row;
    }
}
