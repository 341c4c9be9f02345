package dev.skiff.sql.lowering;

import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.function.core.Environment;
import dev.skiff.sql.pipeline.PlanNode;
import dev.skiff.sql.pipeline.Query;
import dev.skiff.sql.planner.analysis.Analysis;
import dev.skiff.sql.planner.logical.ColumnFactory;
import dev.skiff.sql.planner.logical.Comparability;
import dev.skiff.sql.planner.logical.ConsumedRows;
import dev.skiff.sql.planner.logical.Nullability;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Simplifier;
import dev.skiff.sql.planner.optimizer.Estimator;
import dev.skiff.sql.planner.optimizer.Optimizer;
import dev.skiff.sql.schema.Namespace;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Takes a query from its parse tree, which it leaves unchanged, to a plan that the executor can run. */
public final class QueryCompiler {
    /**
     * Analyses, optimises and lowers a query.
     *
     * @param targetTypes the types of the columns that the rows will be inserted into. They settle the types that the
     *     query leaves open; the caller still has to convert each value
     * @param parameterTypes the types of the values that will be bound, or null to infer them from their places
     */
    public CompiledQuery compile(
            SqlNode query,
            Namespace names,
            @Nullable List<DataType> targetTypes,
            @Nullable List<DataType> parameterTypes,
            TaskContext context) {
        Environment environment = Environment.of(context);
        ColumnFactory columns = new ColumnFactory();
        Simplifier simplifier = new Simplifier(environment);
        Analysis analysis = new Analysis(
                names,
                columns,
                simplifier,
                parameterTypes == null ? List.of() : parameterTypes,
                early -> firstColumn(lower(early, columns, simplifier, 0), context));
        PlannedQuery planned = analysis.analyze(query, targetTypes == null ? List.of() : targetTypes);
        if (names.consumesRows()) {
            ConsumedRows.check(planned.plan());
        }
        int parameters = analysis.parameterCount();
        return new CompiledQuery(
                lower(planned, columns, simplifier, parameters),
                describe(planned, columns),
                parameterTypes == null ? ParameterTypes.infer(planned.plan(), parameters) : parameterTypes);
    }

    private static PlanNode lower(PlannedQuery query, ColumnFactory columns, Simplifier simplifier, int parameters) {
        Comparability.check(query.plan());
        Estimator estimator = new Estimator(simplifier.environment());
        Plan plan = new Optimizer(columns, simplifier, estimator).optimize(query.plan());
        return new Lowering(estimator, simplifier.environment().context(), parameters)
                .lowerQuery(plan, query.columns());
    }

    private static List<Object> firstColumn(PlanNode plan, TaskContext context) {
        List<Object> values = new ArrayList<>();
        try (BatchReader rows = Query.open(plan, List.of(), context)) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                values.addAll(batch.column(0).toList());
            }
        }
        return values;
    }

    private static List<ResultColumn> describe(PlannedQuery query, ColumnFactory columns) {
        BitSet notNull = Nullability.notNullColumns(query.plan());
        List<ResultColumn> described = new ArrayList<>();
        for (Column column : query.columns()) {
            described.add(new ResultColumn(
                    query.labels().get(described.size()),
                    column.type(),
                    !notNull.get(column.index()),
                    columns.origin(column)));
        }
        return described;
    }
}
