package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Evaluator;
import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.FunctionCatalog;
import dev.skiff.sql.planner.logical.Definition;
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
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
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
        return switch (node.getKind()) {
            case TABLE_REF -> table(call.operand(0), options(call.operand(1)));
            case LATERAL ->
                new SourceResolver(analysis, lateral, lateral, alias, columnAliases).resolve(call.operand(0));
            case UNNEST -> unnest(call, call.getOperandList(), ((SqlUnnestOperator) call.getOperator()).withOrdinality);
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
        String database = id.isSimple() ? outer.database() : id.names.get(0);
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
        if (isUnnest(call)) {
            return unnest(call, call.getOperandList(), false);
        }
        if (Series.isNamed(name)) {
            return new Source(name, series(name, call));
        }
        if (FunctionCatalog.find(name).isPresent()) {
            return unnest(call, List.of(call), false);
        }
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
                options.put(option, constant(named.operand(0), name));
            } else {
                arguments.add(constant(operand, name));
            }
        }
        Optional<Relation> relation = analysis.namespace.tableFunction(name, arguments, options);
        if (relation.isEmpty()) {
            throw new QueryError(ErrorCode.UNKNOWN_FUNCTION, call, "Table function '" + name + "' not found");
        }
        return new Source(name, scan(relation.get(), field -> null));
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

    private @Nullable Object constant(SqlNode node, String function) {
        Expression value = new ExpressionResolver(analysis, outer).known(node, "An argument of " + function);
        if (!value.isFoldable()) {
            throw new QueryError(
                    ErrorCode.INVALID_ARGUMENT,
                    node,
                    "An argument of " + function + " must be a constant, since it decides the columns");
        }
        return Evaluator.constant(value, analysis.simplifier.environment())
                .value()
                .getObject(0);
    }

    static boolean isUnnest(SqlCall call) {
        String name = call.getOperator().getName();
        return name.equalsIgnoreCase("unnest") || name.equalsIgnoreCase("explode");
    }

    /** A single array of ROWs gives a column for each field, unless the alias names it as one. */
    private Source unnest(SqlCall call, List<SqlNode> operands, boolean ordinality) {
        PlannedQuery query = entries(call, operands, ordinality);
        List<Column> columns = query.columns();
        boolean namedWhole = columnAliases == columns.size();
        if (columns.size() == (ordinality ? 2 : 1)
                && columns.get(0).type() instanceof RowType row
                && (!namedWhole || row.size() == 1)) {
            query = spreadFirst(query, row);
        }
        return new Source(call.getOperator().getName().toLowerCase(Locale.ROOT), query);
    }

    /** The entries of the collections, side by side. */
    PlannedQuery entries(SqlCall call, List<SqlNode> operands, boolean ordinality) {
        PlannedQuery collections = analysis.queries.oneRowOf(operands, lateral);
        String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
        List<Column> columns = new ArrayList<>();
        List<String> labels = new ArrayList<>();
        for (Column collection : collections.columns()) {
            List<DataType> types = entryTypes(collection.type(), call);
            types.forEach(type -> columns.add(analysis.columns.create(type)));
            labels.addAll(types.size() == 2 ? List.of("key", "value") : List.of(alias == null ? name : alias));
        }

        if (ordinality) {
            columns.add(analysis.columns.create(SimpleType.INT));
            labels.add("ordinality");
        }
        Plan plan = new Plan.Unnest(collections.plan(), List.copyOf(collections.columns()), ordinality, false, columns);
        return new PlannedQuery(plan, columns, labels);
    }

    private static List<DataType> entryTypes(DataType collection, SqlCall call) {
        if (collection instanceof ArrayType array) {
            return List.of(array.element());
        }
        if (collection instanceof MultisetType multiset) {
            return List.of(multiset.element());
        }
        if (collection instanceof MapType map) {
            return List.of(map.key(), map.value());
        }
        throw new QueryError(
                ErrorCode.TYPE_MISMATCH, call, "Only an ARRAY, MAP or MULTISET can give rows, not " + collection);
    }

    /** Replaces the first column, a ROW, by its fields. */
    private PlannedQuery spreadFirst(PlannedQuery query, RowType row) {
        List<Definition> fields = new ArrayList<>();
        for (Field field : row.fields()) {
            fields.add(new Definition(
                    analysis.columns.create(field.type()),
                    Expressions.field(query.columns().get(0), fields.size())));
        }
        int count = query.columns().size();
        return new PlannedQuery(
                Plans.compute(query.plan(), fields),
                Plans.concat(
                        Plans.each(fields, Definition::column), query.columns().subList(1, count)),
                Plans.concat(row.names(), query.labels().subList(1, count)));
    }
}
