package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.planner.analysis.Scope.Named;
import dev.skiff.sql.planner.analysis.Scope.Range;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.sql.schema.Spelling;
import dev.skiff.storage.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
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

    private final Analysis analysis;
    private final Block block;
    private final Scope outer;

    FromResolver(Analysis analysis, Block block, Scope outer) {
        this.analysis = analysis;
        this.block = block;
        this.outer = outer;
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
            Named first = commonColumn(join, left, name, "left");
            Named second = commonColumn(join, right, name, "right");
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

    private static Named commonColumn(SqlJoin join, From side, String name, String which) {
        List<Named> matches = Scope.matching(side.columns(), Named::name, name);
        if (matches.size() == 1) {
            return matches.get(0);
        }
        String place = " on the " + which + " side of the join";
        if (matches.isEmpty()) {
            String suggestion = Spelling.suggestion(name, Plans.each(side.columns(), Named::name));
            throw new QueryError(
                    ErrorCode.UNKNOWN_COLUMN, join, "Column '" + name + "' not found" + place + suggestion);
        }
        throw new QueryError(ErrorCode.INVALID_STATEMENT, join, "Column '" + name + "' is ambiguous" + place);
    }
}
