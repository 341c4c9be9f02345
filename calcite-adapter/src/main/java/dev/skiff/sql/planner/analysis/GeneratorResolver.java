package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.planner.analysis.Scope.Named;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Plans a {@link Generator} in FROM.
 *
 * @param lateral the scope with the items to the left, which its arguments may read
 * @param columnAliases how many of its columns the alias names
 */
record GeneratorResolver(
        Analysis analysis, Scope lateral, @Nullable String alias, int columnAliases) {
    SourceResolver.Source resolve(Generator generator, SqlCall call) {
        if (generator.isUnnest()) {
            return unnest(call, call.getOperandList(), false);
        }
        PlannedQuery row = analysis.queries.oneRowOf(call.getOperandList(), lateral);
        List<Expression> arguments = new ArrayList<>();
        for (Expression value : QueryResolver.constantsOrColumns(row)) {
            arguments.add(
                    value instanceof Expression.Literal ? value : row.columns().get(arguments.size()));
        }
        Expression collection = QueryError.locating(call.getParserPosition(), () -> generator.collection(arguments));
        Generator.Output output = generator.output(collection.type(), analysis.columns);
        Plan plan = new Plan.Unnest(row.plan(), List.of(collection), false, false, output.defined());
        List<Named> columns = output.columns();
        if (alias == null || columnAliases > 0 || columns.size() > 1 || lateral.find(Nodes.name(alias)) != null) {
            return new SourceResolver.Source(generator.sqlName(), analysis.queries.project(plan, columns));
        }
        // As with UNNEST, the alias also stands for the only column.
        columns = Plans.concat(columns, List.of(new Named(alias, columns.get(0).value(), true)));
        return new SourceResolver.Source(
                null, generator.sqlName(), analysis.queries.project(plan, columns), Set.of(alias));
    }

    /** The entries of the collections, side by side. A single array of ROWs gives a column for each field, unless the alias names it as one. */
    SourceResolver.Source unnest(SqlCall call, List<SqlNode> operands, boolean ordinality) {
        PlannedQuery collections = analysis.queries.oneRowOf(operands, lateral);
        String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
        List<Column> defined = new ArrayList<>();
        List<Named> columns = new ArrayList<>();
        for (Column collection : collections.columns()) {
            if (!(collection.type() instanceof ListType)) {
                throw new QueryError(
                        ErrorCode.TYPE_MISMATCH,
                        call,
                        "Only an ARRAY, MAP or MULTISET can give rows, not " + collection.type());
            }
            Generator.Output output = Generator.UNNEST.output(collection.type(), analysis.columns);
            defined.addAll(output.defined());
            columns.addAll(
                    output.defined().size() == 2
                            ? output.columns()
                            : List.of(new Named(
                                    alias == null ? name : alias,
                                    output.defined().get(0),
                                    false)));
        }
        boolean namedWhole = columnAliases == (ordinality ? 2 : 1);
        if (defined.size() == 1 && defined.get(0).type() instanceof RowType row && (!namedWhole || row.size() == 1)) {
            columns = Generator.fields(defined.get(0));
        }
        if (ordinality) {
            Column position = analysis.columns.create(SimpleType.INT);
            defined.add(position);
            columns.add(new Named("ordinality", position, false));
        }
        Plan plan = new Plan.Unnest(collections.plan(), List.copyOf(collections.columns()), ordinality, false, defined);
        return new SourceResolver.Source(name, analysis.queries.project(plan, columns));
    }
}
