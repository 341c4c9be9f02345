package dev.skiff.sql.command.query;

import dev.skiff.sql.command.Command;
import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.Explainable;
import dev.skiff.sql.command.KeptPlans;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.pipeline.PlanNode;
import dev.skiff.sql.pipeline.PointQuery;
import dev.skiff.sql.pipeline.Query;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.jspecify.annotations.Nullable;

/** A query. */
public final class Select implements Explainable, Command.WithRows {
    private final Statement.Select statement;
    private KeptPlans plans = new KeptPlans();
    private long plannedMaxRows;
    private @Nullable PlanNode lastPlan;
    private Optional<PointQuery> point = Optional.empty();

    public Select(Statement.Select statement) {
        this.statement = statement;
    }

    @Override
    public Outcome execute(Execution execution, Batch parameters) {
        KeptPlans.Bound bound = bind(execution, parameters);
        BatchReader rows = pointQuery(bound.plan())
                .flatMap(query -> query.run(bound.parameters(), bound.context()))
                .orElseGet(() -> Query.openResult(bound.plan(), bound.parameters(), bound.context()));
        return new Outcome.Rows(bound.columns(), rows, statement.endless());
    }

    @SuppressWarnings("ReferenceEquality")
    private Optional<PointQuery> pointQuery(PlanNode plan) {
        if (plan != lastPlan) {
            lastPlan = plan;
            point = PointQuery.of(plan);
        }
        return point;
    }

    @Override
    public List<String> explain(Execution execution, Batch parameters, boolean analyze) {
        if (analyze && statement.endless()) {
            throw new SkiffException(ErrorCode.UNSUPPORTED, "SELECT STREAM never ends, so it cannot be analyzed");
        }
        return bind(execution, parameters).explain(analyze);
    }

    @Override
    public List<ResultColumn> columns(Execution execution) {
        return plans.describe(execution, limited(plannedMaxRows), null).columns();
    }

    @Override
    public void inferParameters(Execution execution, DataType[] types) {
        plans.inferParameters(execution, limited(plannedMaxRows), null, types);
    }

    private KeptPlans.Bound bind(Execution execution, Batch parameters) {
        if (execution.maxRows() != plannedMaxRows) {
            plans = new KeptPlans();
            plannedMaxRows = execution.maxRows();
        }
        KeptPlans.Bound bound = plans.bind(execution, limited(plannedMaxRows), null, parameters);
        if (statement.endless()) {
            checkStreamable(bound.plan());
        }
        if (plannedMaxRows == 0 || !(statement.query() instanceof SqlOrderBy ordered) || ordered.fetch == null) {
            return bound;
        }
        // The query's own limit may be a parameter.
        PlanNode capped =
                new PlanNode.Limit(bound.plan(), null, new Expression.Literal(SimpleType.BIGINT, plannedMaxRows));
        return new KeptPlans.Bound(capped, bound.columns(), bound.parameters(), bound.context());
    }

    /** The most rows are given as a LIMIT, so that the planner makes a top-N of a sort and ends a scan early. */
    private SqlNode limited(long maxRows) {
        SqlNode query = statement.query();
        if (maxRows == 0) {
            return query;
        }
        SqlNode limit = SqlLiteral.createExactNumeric(Long.toString(maxRows), Nodes.NOWHERE);
        if (!(query instanceof SqlOrderBy ordered)) {
            return new SqlOrderBy(Nodes.NOWHERE, query, SqlNodeList.EMPTY, null, limit);
        }
        boolean looser = ordered.fetch == null
                || (ordered.fetch instanceof SqlNumericLiteral own
                        && own.getValueAs(BigDecimal.class).compareTo(BigDecimal.valueOf(maxRows)) > 0);
        return looser ? new SqlOrderBy(Nodes.NOWHERE, ordered.query, ordered.orderList, ordered.offset, limit) : query;
    }

    private static void checkStreamable(PlanNode node) {
        if (!(node instanceof PlanNode.Leaf
                || node instanceof PlanNode.Filter
                || node instanceof PlanNode.Project
                || node instanceof PlanNode.Limit)) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "SELECT STREAM takes only columns, expressions, WHERE and LIMIT: it never ends, so it cannot be"
                            + " grouped, sorted, made distinct or joined");
        }
        node.inputs().forEach(Select::checkStreamable);
    }
}
