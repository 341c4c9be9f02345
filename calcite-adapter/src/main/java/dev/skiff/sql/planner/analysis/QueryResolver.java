package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.parser.dialect.ForeignSetOperator;
import dev.skiff.sql.parser.query.Construct;
import dev.skiff.sql.parser.query.UnionByName;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.Definition;
import dev.skiff.sql.planner.logical.Plan;
import dev.skiff.sql.planner.logical.Plan.Branch;
import dev.skiff.sql.planner.logical.Plan.SetKind;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Plans a query of any form by putting together its SELECTs: set operations, VALUES, WITH, ORDER BY and LIMIT. */
final class QueryResolver {
    private final Analysis analysis;

    QueryResolver(Analysis analysis) {
        this.analysis = analysis;
    }

    /** The target types are those of the columns that the query will be inserted into, or none. */
    PlannedQuery resolve(SqlNode node, Scope scope, List<DataType> targetTypes) {
        analysis.simplifier.environment().context().checkCancelled();
        if (node instanceof SqlSelect select) {
            List<SqlNode> order = select.getOrderList() == null ? List.of() : select.getOrderList();
            PlannedQuery query = new SelectResolver(analysis, select, scope).resolve(order, targetTypes);
            return limit(query, select.getOffset(), select.getFetch(), scope);
        }
        if (node instanceof SqlOrderBy ordered) {
            return limit(
                    order(ordered.query, ordered.orderList, scope, targetTypes), ordered.offset, ordered.fetch, scope);
        }
        if (node instanceof SqlWith with) {
            return resolve(with.body, new WithResolver(analysis).declare(with, scope), targetTypes);
        }
        return switch (node.getKind()) {
            case UNION, INTERSECT, EXCEPT -> setOperation((SqlCall) node, scope, targetTypes);
            case VALUES -> values((SqlCall) node, scope, targetTypes);
            case EXPLICIT_TABLE -> resolve(selectAll(((SqlCall) node).operand(0)), scope, targetTypes);
            default -> throw new QueryError(ErrorCode.SYNTAX_ERROR, node, "A query is needed here");
        };
    }

    private PlannedQuery order(SqlNode query, List<SqlNode> order, Scope scope, List<DataType> targetTypes) {
        if (order.isEmpty()) {
            return resolve(query, scope, targetTypes);
        }
        if (query instanceof SqlWith with) {
            return order(with.body, order, new WithResolver(analysis).declare(with, scope), targetTypes);
        }
        boolean bare = query instanceof SqlSelect select
                && !select.hasOrderBy()
                && select.getFetch() == null
                && select.getOffset() == null;
        return new SelectResolver(analysis, bare ? (SqlSelect) query : selectAll(query), scope)
                .resolve(order, targetTypes);
    }

    private static SqlSelect selectAll(SqlNode source) {
        return select(List.of(SqlIdentifier.star(source.getParserPosition())), source);
    }

    private static SqlSelect select(List<SqlNode> items, @Nullable SqlNode from) {
        SqlParserPos position = items.get(0).getParserPosition();
        return new SqlSelect(
                position,
                null,
                new SqlNodeList(items, position),
                from,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    private PlannedQuery limit(PlannedQuery query, @Nullable SqlNode offset, @Nullable SqlNode limit, Scope scope) {
        if (offset == null && limit == null) {
            return query;
        }
        boolean withTies = Construct.WITH_TIES.is(limit);
        SqlNode most = withTies && limit instanceof SqlCall ties ? ties.operand(0) : limit;
        List<SqlNode> nodes = Plans.each(
                Arrays.asList(offset, most), node -> node == null ? SqlLiteral.createNull(SqlParserPos.ZERO) : node);
        List<Expression> known = Term.known(new ExpressionResolver(analysis, scope).resolveAll(nodes));
        Function<List<? extends Expression>, Plan> limited = counts -> {
            Plan.Limit plain = new Plan.Limit(query.plan(), count(offset, counts.get(0)), count(most, counts.get(1)));
            return withTies ? Ties.keep(plain, analysis.columns) : plain;
        };
        if (known != null) {
            return query.withPlan(limited.apply(known));
        }
        // Subqueries run first, and the query reads their values as outer references.
        PlannedQuery counts = oneRowOf(nodes, scope);
        return query.withPlan(new Plan.Join(JoinKind.INNER, counts.plan(), limited.apply(counts.columns()), List.of())
                .withLateral(true));
    }

    private static @Nullable Expression count(@Nullable SqlNode node, Expression count) {
        if (node == null) {
            return null;
        }
        return count.type().kind().isNumeric()
                ? count
                : QueryError.locating(node.getParserPosition(), () -> Expressions.cast(count, SimpleType.BIGINT));
    }

    private PlannedQuery setOperation(SqlCall call, Scope scope, List<DataType> targetTypes) {
        boolean all = ((SqlSetOperator) call.getOperator()).isAll();
        SetKind kind = SetKind.valueOf(call.getKind().name());
        List<DataType> targets = all && kind == SetKind.UNION && !UnionByName.is(call) ? targetTypes : List.of();
        List<SqlNode> operands = kind == SetKind.UNION ? ExpressionResolver.chain(call) : call.getOperandList();
        List<PlannedQuery> queries = Plans.each(operands, operand -> resolve(operand, scope, targets));
        if (UnionByName.is(call)) {
            queries = alignedByName(queries, call);
        } else if (call.getOperator() instanceof ForeignSetOperator foreign) {
            queries = ForeignCalls.branches(analysis, foreign.rule(), call, queries);
        }
        Plan.SetOperation operation = combine(kind, all || kind == SetKind.UNION, queries, targets, call);
        Plan plan = kind == SetKind.UNION && !all ? Plans.distinct(operation, operation.defined()) : operation;
        return new PlannedQuery(plan, operation.defined(), queries.get(0).labels());
    }

    /** The queries, each with the columns of all, in the order in which they first occur. Those that one lacks are NULL. */
    private List<PlannedQuery> alignedByName(List<PlannedQuery> queries, SqlCall union) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> names = queries.stream()
                .flatMap(query -> query.labels().stream())
                .filter(seen::add)
                .toList();
        return Plans.each(queries, query -> {
            Map<String, Expression> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            for (String label : query.labels()) {
                if (values.put(label, query.columns().get(values.size())) != null) {
                    throw new QueryError(
                            ErrorCode.INVALID_STATEMENT,
                            union,
                            "A part of UNION BY NAME has two columns called '" + label + "'");
                }
            }
            Expression missing = Expressions.literal(SimpleType.NULL, null);
            return project(
                    query.plan(),
                    Plans.each(names, name -> new Scope.Named(name, values.getOrDefault(name, missing), false)));
        });
    }

    /** The query that has these columns, whose values read those of the plan. */
    PlannedQuery project(Plan plan, List<Scope.Named> columns) {
        List<Definition> definitions = new ArrayList<>();
        List<Column> results = Plans.each(columns, named -> {
            if (named.value() instanceof Column column) {
                return column;
            }
            Column column = analysis.columns.create(named.value().type());
            definitions.add(new Definition(column, named.value()));
            return column;
        });
        return new PlannedQuery(Plans.compute(plan, definitions), results, Plans.each(columns, Scope.Named::name));
    }

    private Plan.SetOperation combine(
            SetKind kind, boolean all, List<PlannedQuery> queries, List<DataType> targetTypes, SqlCall call) {
        List<DataType> types = commonTypes(Plans.each(queries, QueryResolver::constantsOrColumns), targetTypes, call);
        List<Branch> branches = Plans.each(queries, query -> branch(query, types));
        return new Plan.SetOperation(kind, all, branches, Plans.each(types, analysis.columns::create));
    }

    /** The query's values with its literals showing, since a string literal takes the type of the other branches. */
    static List<Expression> constantsOrColumns(PlannedQuery query) {
        Map<Integer, Expression> values =
                query.plan() instanceof Plan.Compute compute ? ColumnSets.valuesOf(compute.definitions()) : Map.of();
        return Plans.each(query.columns(), column -> values.getOrDefault(column.index(), column));
    }

    static List<DataType> commonTypes(
            List<? extends List<? extends Expression>> rows, List<DataType> targetTypes, SqlCall call) {
        String construct = call.getOperator().getName();
        for (List<? extends Expression> row : rows) {
            if (row.size() != rows.get(0).size()) {
                throw new QueryError(
                        ErrorCode.INVALID_STATEMENT,
                        call,
                        "Each part of " + construct + " must have the same number of columns, but one has "
                                + rows.get(0).size() + " and another " + row.size());
            }
        }
        return QueryError.locating(call.getParserPosition(), () -> CommonTypes.of(rows, targetTypes, construct));
    }

    static Branch branch(PlannedQuery query, List<DataType> types) {
        return new Branch(query.plan(), cast(query.columns(), types));
    }

    static List<Expression> cast(List<? extends Expression> values, List<DataType> types) {
        List<Expression> converted = new ArrayList<>(values.size());
        for (Expression value : values) {
            converted.add(Expressions.cast(value, types.get(converted.size())));
        }
        return converted;
    }

    private PlannedQuery values(SqlCall call, Scope scope, List<DataType> targetTypes) {
        ExpressionResolver expressions = new ExpressionResolver(analysis, scope);
        List<List<Expression>> rows = new ArrayList<>();
        for (SqlNode row : call.getOperandList()) {
            List<Expression> values = Term.known(expressions.resolveAll(ExpressionResolver.items(row)));
            if (values == null || !ColumnSets.of(values).isEmpty()) {
                return valuesAsUnion(call, scope, targetTypes);
            }
            rows.add(values);
        }
        List<DataType> types = commonTypes(rows, targetTypes, call);
        List<Column> columns = Plans.each(types, analysis.columns::create);
        rows.replaceAll(row -> cast(row, types));
        return new PlannedQuery(new Plan.Values(columns, rows), columns, positionalLabels(columns.size()));
    }

    private PlannedQuery valuesAsUnion(SqlCall call, Scope scope, List<DataType> targetTypes) {
        List<PlannedQuery> rows =
                Plans.each(call.getOperandList(), row -> oneRowOf(ExpressionResolver.items(row), scope));
        Plan.SetOperation union = combine(SetKind.UNION, true, rows, targetTypes, call);
        return new PlannedQuery(
                union, union.defined(), positionalLabels(union.defined().size()));
    }

    /** One row with a column for each of the expressions, which may hold subqueries and outer references. */
    PlannedQuery oneRowOf(List<SqlNode> nodes, Scope scope) {
        List<Expression> values = Term.known(new ExpressionResolver(analysis, scope).resolveAll(nodes));
        if (values == null) {
            return resolve(select(nodes, null), scope, List.of());
        }
        List<Definition> definitions =
                Plans.each(values, value -> new Definition(analysis.columns.create(value.type()), value));
        return new PlannedQuery(
                Plans.compute(Plan.oneRow(), definitions),
                Plans.each(definitions, Definition::column),
                positionalLabels(values.size()));
    }

    static String positionalLabel(int position) {
        return "column" + (position + 1);
    }

    private static List<String> positionalLabels(int count) {
        return IntStream.range(0, count)
                .mapToObj(QueryResolver::positionalLabel)
                .toList();
    }

    /** Gives the first columns other names. */
    static PlannedQuery relabel(PlannedQuery query, List<String> names, SqlNode source) {
        int count = query.labels().size();
        checkColumnNames(names, count, source);
        return new PlannedQuery(
                query.plan(),
                query.columns(),
                Plans.concat(names, query.labels().subList(names.size(), count)));
    }

    static void checkColumnNames(List<String> names, int count, SqlNode source) {
        if (names.size() > count) {
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT,
                    source,
                    names.size() + " column names are given for " + count + (count == 1 ? " column" : " columns"));
        }
    }
}
