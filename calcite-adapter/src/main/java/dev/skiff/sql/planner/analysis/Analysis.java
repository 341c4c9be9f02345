package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Evaluator;
import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.time.MixedInterval;
import dev.skiff.sql.planner.calcite.CalciteSession;
import dev.skiff.sql.planner.logical.ColumnFactory;
import dev.skiff.sql.planner.logical.Definition;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.planner.logical.Simplifier;
import dev.skiff.sql.schema.Namespace;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The analysis of one statement, and what its parts share. */
public final class Analysis {
    final Namespace namespace;
    public final ColumnFactory columns;
    final Simplifier simplifier;
    final Terms terms;
    final QueryResolver queries = new QueryResolver(this);
    /** The views that are being expanded, outermost first. */
    final List<String> openViews = new ArrayList<>();

    /** The SELECTs that are being resolved and whose FROM is complete, outermost first. */
    final List<Block> openBlocks = new ArrayList<>();

    private final List<DataType> parameterTypes;
    private final Function<PlannedQuery, List<Object>> runner;
    private @Nullable CalciteSession calcite;
    private int parameterCount;

    /**
     * A parameter beyond the given types has the type NULL, and gets a cast to whatever its place needs.
     *
     * @param runner runs a query whose rows decide the columns of another, and gives the values of its first column
     */
    public Analysis(
            Namespace namespace,
            ColumnFactory columns,
            Simplifier simplifier,
            List<DataType> parameterTypes,
            Function<PlannedQuery, List<Object>> runner) {
        this.runner = runner;
        this.namespace = namespace;
        this.columns = columns;
        this.simplifier = simplifier;
        this.terms = new Terms(simplifier);
        this.parameterTypes = parameterTypes;
        this.parameterCount = parameterTypes.size();
    }

    /** Plans a query. The target types are those of the columns that it will be inserted into, or none. */
    public PlannedQuery analyze(SqlNode query, List<DataType> targetTypes) {
        PlannedQuery planned = queries.resolve(query, Scope.root(namespace.currentDatabase()), targetTypes);
        // JDBC has no type for an interval of both months and time, so it leaves the query as its text.
        List<Definition> texts = new ArrayList<>();
        List<Expression.Column> results = Plans.each(planned.columns(), column -> {
            if (!column.type().equals(MixedInterval.TYPE)) {
                return column;
            }
            Definition text =
                    new Definition(columns.create(StringType.STRING), Expressions.cast(column, StringType.STRING));
            texts.add(text);
            return text.column();
        });
        return new PlannedQuery(Plans.compute(planned.plan(), texts), results, planned.labels());
    }

    /** One more than the highest index of a parameter so far. */
    public int parameterCount() {
        return parameterCount;
    }

    Expression parameter(int index) {
        parameterCount = Math.max(parameterCount, index + 1);
        return Expressions.parameter(
                index, index < parameterTypes.size() ? parameterTypes.get(index) : SimpleType.NULL);
    }

    /** The value of an expression that decides the shape of the plan. */
    @Nullable
    Object constant(SqlNode node, Scope scope, String place) {
        if (!(new ExpressionResolver(this, scope).resolve(node) instanceof Term.Known known
                && known.value().isFoldable())) {
            throw new QueryError(
                    ErrorCode.INVALID_ARGUMENT,
                    node,
                    place + " must be a constant, since it decides the columns or the plan");
        }
        return Evaluator.constant(known.value(), simplifier.environment())
                .value()
                .getObject(0);
    }

    /** Runs the query now, so the plan holds for this run alone. */
    List<Object> firstColumnOf(PlannedQuery query) {
        namespace.planDependsOnRows();
        return runner.apply(query);
    }

    /** The innermost open SELECT that supplies any of the columns. */
    @Nullable
    Block innermostOwner(BitSet read) {
        for (int i = openBlocks.size() - 1; i >= 0; i--) {
            if (!openBlocks.get(i).own(read).isEmpty()) {
                return openBlocks.get(i);
            }
        }
        return null;
    }

    /** Made on demand, since VALUES has no need of it. */
    public CalciteSession calcite() {
        if (calcite == null) {
            calcite = new CalciteSession();
        }
        return calcite;
    }
}
