package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.planner.analysis.Scope.Named;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.type.StringType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** Plans PIVOT as a GROUP BY in which each aggregate has a FILTER for each case. */
final class PivotResolver {
    private static final int MAX_COLUMNS = 1000;

    /** What the rows of some columns have in common, and the parts of those columns' names. */
    private record Case(List<SqlNode> conditions, List<String> labels) {
        Case and(Case other) {
            return new Case(Plans.concat(conditions, other.conditions), Plans.concat(labels, other.labels));
        }
    }

    private final Analysis analysis;
    private final Scope outer;
    private final SqlCall pivot;
    private final SqlNode source;
    private final SqlNodeList aggregates;
    private final SqlNodeList axes;

    PivotResolver(Analysis analysis, Scope outer, SqlCall pivot) {
        this.analysis = analysis;
        this.outer = outer;
        this.pivot = pivot;
        source = pivot.operand(0);
        aggregates = pivot.operand(1);
        axes = pivot.operand(2);
    }

    PlannedQuery resolve() {
        List<Case> cases = cases();
        Block block = new Block(analysis);
        FromResolver.From from = new FromResolver(analysis, block, outer).resolve(source);
        List<SqlNode> groups = pivot.<SqlNodeList>operand(3);
        if (groups.isEmpty()) {
            List<Named> used = outer.enter(from.ranges(), from.columns()).mentionedIn(SqlNodeList.of(aggregates, axes));
            groups = from.columns().stream()
                    .filter(column -> !column.hidden() && !used.contains(column))
                    .<SqlNode>map(column -> Nodes.name(column.name()))
                    .toList();
        }
        List<SqlNode> items = new ArrayList<>(groups);
        for (Case each : cases) {
            aggregates.forEach(aggregate -> items.add(column(each, aggregate)));
        }
        if (items.isEmpty()) {
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT, pivot, "PIVOT gives no column: it has no cases and no groups");
        }
        SqlSelect select = Nodes.select(items, null, null);
        select.setGroupBy(groups.isEmpty() ? null : new SqlNodeList(groups, Nodes.NOWHERE));
        return new SelectResolver(analysis, select, outer, block, from).resolve(List.of(), List.of());
    }

    /** Each combination of a case of each axis. */
    private List<Case> cases() {
        List<Case> cases = List.of(new Case(List.of(), List.of()));
        for (SqlNode axis : axes) {
            SqlNode value = ((SqlCall) axis).operand(0);
            SqlNodeList listed = ((SqlCall) axis).operand(1);
            List<Case> own = listed.isEmpty() ? found(value) : Plans.each(listed, each -> listed(value, each));
            if ((long) cases.size() * own.size() * aggregates.size() > MAX_COLUMNS) {
                throw new QueryError(
                        ErrorCode.LIMIT_EXCEEDED,
                        axis,
                        "PIVOT may make at most " + MAX_COLUMNS + " columns; list fewer cases with IN");
            }
            cases = cases.stream()
                    .flatMap(first -> own.stream().map(first::and))
                    .toList();
        }
        return cases;
    }

    private Case listed(SqlNode axis, SqlNode item) {
        List<SqlNode> values = ExpressionResolver.items(axis);
        List<SqlNode> wanted = ExpressionResolver.items(SqlUtil.stripAs(item));
        if (values.size() != wanted.size()) {
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT,
                    item,
                    "Each case of this PIVOT needs " + values.size() + " values, not " + wanted.size());
        }
        List<SqlNode> conditions = new ArrayList<>();
        wanted.forEach(value -> conditions.add(same(values.get(conditions.size()), value)));
        return new Case(conditions, item.getKind() == SqlKind.AS ? aliasOf(item) : Plans.each(wanted, this::text));
    }

    private String text(SqlNode value) {
        Object text = analysis.constant(asText(value), outer, "A case of PIVOT");
        return text == null ? "NULL" : (String) text;
    }

    /** The cases that occur in the rows, in the order of their texts. This runs a query. */
    private List<Case> found(SqlNode axis) {
        SqlNode text = asText(axis);
        SqlSelect select =
                Nodes.select(List.of(text), source, SqlStdOperatorTable.IS_NOT_NULL.createCall(Nodes.NOWHERE, axis));
        SqlNodeList first = SqlNodeList.of(Nodes.number(1));
        select.setGroupBy(first);
        select.setOrderBy(first);
        select.setFetch(Nodes.number(MAX_COLUMNS + 1));
        PlannedQuery query = analysis.queries.resolve(select, outer, List.of());
        if (!Plans.outerReferences(query.plan()).isEmpty() || Nodes.any(select, SqlDynamicParam.class::isInstance)) {
            throw new QueryError(
                    ErrorCode.UNSUPPORTED,
                    axis,
                    "The columns of PIVOT cannot depend on a parameter or an outer query; list its cases with IN");
        }
        return Plans.each(
                analysis.firstColumnOf(query),
                found -> new Case(
                        List.of(same(text, Nodes.string((String) found, Nodes.NOWHERE))), List.of((String) found)));
    }

    private static SqlNode asText(SqlNode value) {
        return Nodes.cast(value, StringType.STRING, value.getParserPosition());
    }

    private static SqlNode same(SqlNode value, SqlNode wanted) {
        return SqlStdOperatorTable.IS_NOT_DISTINCT_FROM.createCall(wanted.getParserPosition(), value, wanted);
    }

    private static List<String> aliasOf(SqlNode item) {
        return item.getKind() == SqlKind.AS ? List.of(Scope.text(((SqlCall) item).operand(1))) : List.of();
    }

    private static SqlNode column(Case each, SqlNode aggregate) {
        SqlNode value = SqlUtil.stripAs(aggregate);
        if (!Nodes.any(value, node -> node instanceof SqlCall call && GroupCallResolver.isGroupCall(call))
                || Nodes.any(value, node -> node.getKind() == SqlKind.OVER)) {
            throw new QueryError(ErrorCode.INVALID_STATEMENT, value, "PIVOT needs an aggregate here, without OVER");
        }
        for (SqlNode condition : each.conditions()) {
            value = onlyWhere(value, condition);
        }
        List<String> labels = Plans.concat(each.labels(), aliasOf(aggregate));
        return labels.isEmpty() ? value : Nodes.alias(value, String.join("_", labels));
    }

    /** The expression with the condition added to the FILTER of each of its aggregates. */
    private static SqlNode onlyWhere(SqlNode value, SqlNode condition) {
        return Objects.requireNonNull(value.accept(new SqlShuttle() {
            @Override
            public @Nullable SqlNode visit(SqlCall call) {
                SqlParserPos position = call.getParserPosition();
                if (call.getKind() == SqlKind.FILTER) {
                    SqlNode both = SqlStdOperatorTable.AND.createCall(position, condition, call.operand(1));
                    return SqlStdOperatorTable.FILTER.createCall(position, call.operand(0), both);
                }
                if (GroupCallResolver.isGroupCall(call)) {
                    return SqlStdOperatorTable.FILTER.createCall(position, call, condition);
                }
                return call.isA(SqlKind.QUERY) ? call : super.visit(call);
            }
        }));
    }
}
