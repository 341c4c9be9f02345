package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.parser.query.Construct;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.planner.analysis.Scope.Named;
import dev.skiff.sql.planner.analysis.Scope.Range;
import dev.skiff.sql.planner.logical.ColumnSets;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.schema.Spelling;
import dev.skiff.storage.error.ErrorCode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Resolves a FROM clause: applies aliases, and turns NATURAL and USING into conditions and merged columns. */
final class FromResolver {
    /** A part of FROM as Calcite is to see it, and the names that it brings. */
    record From(SqlNode node, List<Range> ranges, List<Named> columns) {}

    /** A part of FROM that is planned on its own, and the names that it brings, which read the query's columns. */
    record Planned(PlannedQuery query, List<Range> ranges, List<Named> columns) {}

    private final Analysis analysis;
    private final Block block;
    private final Scope outer;

    FromResolver(Analysis analysis, Block block, Scope outer) {
        this.analysis = analysis;
        this.block = block;
        this.outer = outer;
    }

    static Planned plan(Analysis analysis, SqlNode node, Scope outer, Scope lateral) {
        return plan(analysis, node, null, outer, lateral);
    }

    static Planned plan(Analysis analysis, SqlNode node, @Nullable SqlNode where, Scope outer, Scope lateral) {
        Block block = new Block(analysis);
        From from = new FromResolver(analysis, block, outer).resolve(node, lateral);
        Map<Expression, String> labels = new LinkedHashMap<>();
        for (Range range : from.ranges()) {
            for (Named column : range.columns()) {
                block.own(ColumnSets.of(column.value())).forEach(read -> labels.putIfAbsent(read, column.name()));
            }
        }
        List<SqlNode> items =
                Plans.each(List.copyOf(labels.keySet()), column -> analysis.terms.node(node, block.term(column, node)));
        ExpressionResolver names = new ExpressionResolver(
                analysis,
                block,
                outer.enter(from.ranges(), from.columns()),
                ExpressionResolver.Aliases.NONE,
                List.of());
        SqlNode condition = where == null ? null : analysis.terms.condition(where, names.resolve(where));
        PlannedQuery query = block.plan(Nodes.select(items, from.node(), condition), List.copyOf(labels.values()));
        return new Planned(query, from.ranges(), from.columns());
    }

    From resolve(SqlNode node) {
        return resolve(node, outer);
    }

    private From resolve(SqlNode node, Scope lateral) {
        if (node instanceof SqlJoin join) {
            return join(join, lateral);
        }
        if (node.getKind() != SqlKind.AS) {
            return item(node, lateral, null, List.of());
        }
        List<SqlNode> operands = ((SqlCall) node).getOperandList();
        List<String> names = SqlIdentifier.simpleNames(operands.subList(1, operands.size()));
        if (operands.get(0) instanceof SqlJoin join) {
            From whole = join(join, lateral);
            return new From(whole.node(), List.of(new Range(null, names.get(0), whole.columns())), whole.columns());
        }
        return item(operands.get(0), lateral, names.get(0), names.subList(1, names.size()));
    }

    private From item(SqlNode node, Scope lateral, @Nullable String alias, List<String> columnAliases) {
        SourceResolver.Source source =
                new SourceResolver(analysis, outer, lateral, alias, columnAliases.size()).resolve(node);
        int shown = source.query().columns().size() - source.hiddenColumns().size();
        QueryResolver.checkColumnNames(columnAliases, shown, node);
        PlannedQuery query = QueryResolver.relabel(source.query(), columnAliases, node);
        List<Named> columns = new ArrayList<>();
        for (int i = 0; i < query.columns().size(); i++) {
            String label = query.labels().get(i);
            columns.add(new Named(label, query.columns().get(i), i >= shown));
        }
        Range range =
                alias == null ? new Range(source.database(), source.name(), columns) : new Range(null, alias, columns);
        return new From(block.add(query), List.of(range), columns);
    }

    private From join(SqlJoin join, Scope lateral) {
        if (Construct.NEAREST.is(join.getRight())) {
            return asOfJoin(join, lateral);
        }
        From left = resolve(join.getLeft(), lateral);
        From right = resolve(join.getRight(), lateral.enter(left.ranges(), left.columns()));
        List<Range> ranges = Plans.concat(left.ranges(), right.ranges());
        List<Named> columns = Plans.concat(left.columns(), right.columns());
        JoinKind kind = kind(join);
        List<Term> conditions = new ArrayList<>();
        if (join.isNatural() && join.getCondition() != null) {
            throw new QueryError(ErrorCode.SYNTAX_ERROR, join, "A NATURAL join takes neither ON nor USING");
        }
        if (join.isNatural() || join.getConditionType() == JoinConditionType.USING) {
            columns = mergeCommonColumns(join, left, right, conditions);
        } else if (join.getCondition() != null) {
            Scope scope = outer.enter(ranges, columns);
            conditions.add(new ExpressionResolver(analysis, block, scope, ExpressionResolver.Aliases.NONE, List.of())
                    .resolve(join.getCondition()));
        } else if (kind != JoinKind.INNER) {
            throw new QueryError(ErrorCode.SYNTAX_ERROR, join, "This join needs a condition: ON or USING");
        }
        SqlNode node = joinNode(kind, left.node(), right.node(), conditions, join.getParserPosition());
        return kind.returnsBuildColumns()
                ? new From(node, ranges, columns)
                : new From(node, left.ranges(), left.columns());
    }

    /** The join is planned whole, and Calcite sees it as one table. */
    private From asOfJoin(SqlJoin join, Scope lateral) {
        JoinKind kind = kind(join);
        if (kind != JoinKind.INNER && kind != JoinKind.LEFT) {
            throw new QueryError(ErrorCode.UNSUPPORTED, join, "An ASOF join can be INNER or LEFT, but not " + kind);
        }
        Planned left = plan(analysis, join.getLeft(), outer, lateral);
        Planned right = plan(
                analysis, ((SqlCall) join.getRight()).operand(0), outer, lateral.enter(left.ranges(), left.columns()));
        if (Plans.outerReferences(right.query().plan())
                .intersects(ColumnSets.of(left.query().columns()))) {
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT, join, "The right side of an ASOF join cannot refer to its left side");
        }
        List<Range> ranges = Plans.concat(left.ranges(), right.ranges());
        List<Named> columns = Plans.concat(left.columns(), right.columns());
        List<Expression> conditions = new ArrayList<>();
        if (join.getCondition() instanceof SqlNodeList using) {
            List<String> names = SqlIdentifier.simpleNames(using);
            for (String name : names) {
                int place = conditions.size();
                Named first = commonColumn(join, left.columns(), name, "left");
                Named second = commonColumn(join, right.columns(), name, "right");
                conditions.add(QueryError.locating(
                        join.getParserPosition(),
                        () -> Expressions.call(place == names.size() - 1 ? ">=" : "=", first.value(), second.value())));
                columns.remove(second);
            }
        } else if (join.getCondition() != null
                && new ExpressionResolver(analysis, outer.enter(ranges, columns)).resolve(join.getCondition())
                        instanceof Term.Known known) {
            conditions.addAll(Expressions.conjuncts(Expressions.and(known.value())));
        } else {
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT, join, "An ASOF join needs ON, without a subquery, or USING");
        }
        PlannedQuery joined = new AsOfJoin(analysis.columns, join, left, right).plan(conditions, kind == JoinKind.LEFT);
        return through(
                block,
                joined,
                Plans.concat(left.query().columns(), right.query().columns()),
                ranges,
                columns);
    }

    /** Adds a query whose first columns stand for those that were read, and lets the names refer to them. */
    static From through(Block block, PlannedQuery query, List<Column> read, List<Range> ranges, List<Named> columns) {
        Map<Integer, Expression> renamed = ColumnSets.pair(read, query.columns());
        UnaryOperator<Named> rename =
                column -> new Named(column.name(), ColumnSets.substitute(column.value(), renamed), column.hidden());
        return new From(
                block.add(query),
                Plans.each(
                        ranges,
                        range -> new Range(range.database(), range.name(), Plans.each(range.columns(), rename))),
                Plans.each(columns, rename));
    }

    /** The kind goes with the condition, since Calcite converts neither semi nor anti joins. */
    private SqlNode joinNode(JoinKind kind, SqlNode left, SqlNode right, List<Term> conditions, SqlParserPos position) {
        return new SqlJoin(
                position,
                left,
                SqlLiteral.createBoolean(false, position),
                JoinType.INNER.symbol(position),
                right,
                JoinConditionType.ON.symbol(position),
                analysis.terms.call(kind, position, conditions, Expressions::and));
    }

    private static JoinKind kind(SqlJoin join) {
        return switch (join.getJoinType()) {
            case INNER, CROSS, COMMA -> JoinKind.INNER;
            case LEFT -> JoinKind.LEFT;
            case RIGHT -> JoinKind.RIGHT;
            case FULL -> JoinKind.FULL;
            case LEFT_SEMI_JOIN -> JoinKind.SEMI;
            case LEFT_ANTI_JOIN -> JoinKind.ANTI;
            default -> throw new QueryError(ErrorCode.UNSUPPORTED, join, join.getJoinType() + " JOIN is not supported");
        };
    }

    /** Adds an equality for each common column, and returns the columns of the join: those first, and once. */
    private List<Named> mergeCommonColumns(SqlJoin join, From left, From right, List<Term> conditions) {
        List<Named> merged = new ArrayList<>();
        List<Named> rest = Plans.concat(left.columns(), right.columns());
        for (String name : commonNames(join, left, right)) {
            Named first = commonColumn(join, left.columns(), name, "left");
            Named second = commonColumn(join, right.columns(), name, "right");
            conditions.add(analysis.terms.function(
                    "=", join, List.of(block.term(first.value(), join), block.term(second.value(), join))));
            Expression value = switch (join.getJoinType()) {
                case FULL ->
                    QueryError.locating(
                            join.getParserPosition(),
                            () -> Expressions.coalesce(List.of(first.value(), second.value())));
                case RIGHT -> second.value();
                default -> first.value();
            };
            merged.add(new Named(first.name(), value, false));
            rest.remove(first);
            rest.remove(second);
        }
        return Plans.concat(merged, rest);
    }

    private static List<String> commonNames(SqlJoin join, From left, From right) {
        if (join.getCondition() instanceof SqlNodeList using) {
            return SqlIdentifier.simpleNames(using);
        }
        return left.columns().stream()
                .filter(column -> !column.hidden())
                .map(Named::name)
                .filter(name -> Scope.matching(right.columns(), Named::name, name).stream()
                        .anyMatch(column -> !column.hidden()))
                .toList();
    }

    private static Named commonColumn(SqlJoin join, List<Named> side, String name, String which) {
        List<Named> matches = Scope.matching(side, Named::name, name);
        if (matches.size() == 1) {
            return matches.get(0);
        }
        String place = " on the " + which + " side of the join";
        if (matches.isEmpty()) {
            String suggestion = Spelling.suggestion(name, Plans.each(side, Named::name));
            throw new QueryError(
                    ErrorCode.UNKNOWN_COLUMN, join, "Column '" + name + "' not found" + place + suggestion);
        }
        throw new QueryError(ErrorCode.INVALID_STATEMENT, join, "Column '" + name + "' is ambiguous" + place);
    }
}
