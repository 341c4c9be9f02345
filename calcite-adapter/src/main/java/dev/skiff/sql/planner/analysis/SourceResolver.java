package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.function.FunctionCatalog;
import dev.skiff.sql.parser.query.Construct;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.schema.Namespace;
import dev.skiff.sql.schema.ResultColumn.Origin;
import dev.skiff.sql.schema.Spelling;
import dev.skiff.sql.schema.TableSource;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlHint;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUnnestOperator;
import org.jspecify.annotations.Nullable;

/** Plans one item of FROM that is no join: a table, a view, a subquery, UNNEST or a table function. */
final class SourceResolver {
    /** An item before its alias is applied. */
    record Source(@Nullable String database, @Nullable String name, PlannedQuery query, Set<String> hiddenColumns) {
        Source(@Nullable String name, PlannedQuery query) {
            this(null, name, query, Set.of());
        }
    }

    private final Analysis analysis;
    private final Scope outer;
    private final Scope lateral;
    private final @Nullable String alias;
    private final int columnAliases;

    /** The lateral scope adds the items to the left to the outer one. */
    SourceResolver(Analysis analysis, Scope outer, Scope lateral, @Nullable String alias, int columnAliases) {
        this.analysis = analysis;
        this.outer = outer;
        this.lateral = lateral;
        this.alias = alias;
        this.columnAliases = columnAliases;
    }

    Source resolve(SqlNode node) {
        if (node instanceof SqlIdentifier id) {
            return table(id, Map.of());
        }
        if (node.isA(SqlKind.QUERY)) {
            return new Source(null, analysis.queries.resolve(node, outer, List.of()));
        }
        SqlCall call = (SqlCall) node;
        if (Construct.LOOKUP.is(call)) {
            LookupTime.check(analysis, call.operand(1), lateral);
            return resolve(call.operand(0));
        }
        if (Construct.PIVOT.is(call)) {
            return new Source(null, new PivotResolver(analysis, outer, call).resolve());
        }
        if (Construct.UNPIVOT.is(call)) {
            return new Source(null, new UnpivotResolver(analysis, outer, call).resolve());
        }
        return switch (node.getKind()) {
            case TABLE_REF -> table(call.operand(0), options(call.operand(1)));
            case LATERAL ->
                new SourceResolver(analysis, lateral, lateral, alias, columnAliases).resolve(call.operand(0));
            case UNNEST ->
                generators()
                        .unnest(call, call.getOperandList(), ((SqlUnnestOperator) call.getOperator()).withOrdinality);
            case COLLECTION_TABLE -> function(call.operand(0));
            default ->
                throw new QueryError(
                        ErrorCode.UNSUPPORTED, node, call.getOperator().getName() + " is not supported in FROM");
        };
    }

    private static Map<String, String> options(SqlNodeList hints) {
        Map<String, String> options = new LinkedHashMap<>();
        for (SqlNode node : hints) {
            if (node instanceof SqlHint hint && hint.getName().equalsIgnoreCase("OPTIONS")) {
                options.putAll(hint.getOptionKVPairs());
            }
        }
        return options;
    }

    private Source table(SqlIdentifier id, Map<String, String> hints) {
        String name = id.names.get(id.names.size() - 1);
        Scope.WithQuery withQuery = id.isSimple() ? outer.findWithQuery(name) : null;
        if (withQuery != null && hints.isEmpty()) {
            return new Source(withQuery.name(), withQuery.reference().get());
        }
        if (id.names.size() > 2) {
            throw new QueryError(
                    ErrorCode.UNKNOWN_TABLE,
                    id,
                    "Table '" + Scope.text(id) + "' not found: a table's name is database.table, without a catalog");
        }
        String database = id.isSimple() ? SessionNames.databaseOf(name, analysis, outer) : id.names.get(0);
        TableSource found =
                analysis.namespace.find(database, name, hints).orElseThrow(() -> unknownTable(id, database, name));
        if (found instanceof TableSource.Table table) {
            PlannedQuery scan =
                    scan(table.relation(), field -> new Origin(table.database(), table.name(), field.name()));
            // The query goes on using the name that it wrote, also where a hint has led to a branch.
            return new Source(table.database(), name, scan, table.hiddenColumns());
        }
        return new Source(found.database(), found.name(), view((TableSource.View) found, id), Set.of());
    }

    private QueryError unknownTable(SqlIdentifier id, String database, String name) {
        Namespace namespace = analysis.namespace;
        List<String> databases = namespace.databases();
        if (!id.isSimple() && databases.stream().noneMatch(database::equalsIgnoreCase)) {
            return new QueryError(
                    ErrorCode.UNKNOWN_DATABASE,
                    id,
                    "Database '" + database + "' not found, so there is no table '" + Scope.text(id) + "'"
                            + Spelling.suggestion(database, databases));
        }
        return new QueryError(
                ErrorCode.UNKNOWN_TABLE,
                id,
                "Table '" + name + "' not found in database '" + database + "'"
                        + Spelling.suggestion(name, namespace.tables(database)));
    }

    private PlannedQuery scan(Relation relation, Function<Field, @Nullable Origin> origin) {
        RowType type = relation.rowType();
        List<Column> columns =
                Plans.each(type.fields(), field -> analysis.columns.create(field.type(), origin.apply(field)));
        return new PlannedQuery(new Plan.Scan(relation, columns), columns, type.names());
    }

    private PlannedQuery view(TableSource.View view, SqlIdentifier id) {
        String name = view.database() + "." + view.name();
        if (analysis.openViews.contains(name)) {
            throw new QueryError(ErrorCode.INVALID_DEFINITION, id, "View '" + name + "' refers to itself");
        }
        analysis.openViews.add(name);
        try {
            PlannedQuery query =
                    analysis.queries.resolve(view.query().get(), Scope.root(view.defaultDatabase()), List.of());
            return QueryResolver.relabel(query, view.columnNames(), id);
        } catch (SkiffException e) {
            throw new SkiffException(e.code(), "In view '" + name + "': " + e.getMessage(), e);
        } finally {
            analysis.openViews.remove(name);
        }
    }

    /** A function that gives a relation, or else any that gives a collection, whose entries become the rows. */
    private Source function(SqlCall call) {
        String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
        if (analysis.namespace.tableFunctions().contains(name)) {
            SessionNames.checkTableFunction(name, call, analysis);
            return new Source(name, scan(relation(name, call), field -> null));
        }
        Generator generator = Generator.of(call);
        if (generator != null) {
            return generators().resolve(generator, call);
        }
        if (Series.NAMES.contains(name)) {
            return new Source(name, series(name, call));
        }
        Optional<TimeWindows.Shape> shape = TimeWindows.Shape.find(name);
        if (shape.isPresent()) {
            return new Source(name, new TimeWindows(analysis, outer, shape.get(), call).resolve());
        }
        if (FunctionCatalog.find(name).isEmpty()) {
            throw unknownFunction(call, name);
        }
        return generators().unnest(call, List.of(call), false);
    }

    private GeneratorResolver generators() {
        return new GeneratorResolver(analysis, lateral, alias, columnAliases);
    }

    private Relation relation(String name, SqlCall call) {
        String place = "An argument of " + name;
        List<@Nullable Object> arguments = new ArrayList<>();
        Map<String, @Nullable Object> options = new LinkedHashMap<>();
        for (SqlNode operand : call.getOperandList()) {
            if (operand.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
                SqlCall named = (SqlCall) operand;
                String option = Scope.text(named.operand(1)).toLowerCase(Locale.ROOT);
                if (options.containsKey(option)) {
                    throw new QueryError(
                            ErrorCode.INVALID_ARGUMENT, named, "The option '" + option + "' is given twice");
                }
                options.put(option, analysis.constant(named.operand(0), lateral, place));
            } else {
                arguments.add(analysis.constant(operand, lateral, place));
            }
        }
        return analysis.namespace
                .tableFunction(outer.database(), name, arguments, options)
                .orElseThrow();
    }

    private PlannedQuery series(String name, SqlCall call) {
        List<Expression> known =
                Term.known(new ExpressionResolver(analysis, lateral).resolveAll(call.getOperandList()));
        PlannedQuery row = analysis.queries.oneRowOf(known == null ? call.getOperandList() : List.of(), lateral);
        List<Expression> arguments = known == null ? List.copyOf(row.columns()) : known;
        return QueryError.locating(
                call.getParserPosition(),
                () -> Series.plan(name, row.plan(), arguments, alias == null ? name : alias, analysis.columns));
    }

    private QueryError unknownFunction(SqlCall call, String name) {
        List<String> known = Plans.concat(List.copyOf(analysis.namespace.tableFunctions()), Series.NAMES);
        Stream.of(Generator.values()).forEach(generator -> known.add(generator.sqlName()));
        Stream.of(TimeWindows.Shape.values())
                .forEach(shape -> known.add(shape.name().toLowerCase(Locale.ROOT)));
        return new QueryError(
                ErrorCode.UNKNOWN_FUNCTION,
                call,
                "Table function '" + name + "' not found" + Spelling.suggestion(name, known));
    }
}
