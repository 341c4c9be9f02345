package dev.skiff.sql.parser.dialect;

import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.parser.query.UnionByName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserUtil.ToTreeListItem;

/**
 * Passes the values that meet in a comparison, a CASE or a UNION through the table's rules, which convert each by the type of the
 * others. The construct itself stays, since the analysis takes its rows, lists and queries apart.
 */
final class Peers {
    private static final String MIXED = "$mixed";
    private static final String LISTED = "$listed";

    private final Dialect dialect;
    /** One for each kind, since a chain of unions is known by its one operator. */
    private final Map<SqlOperator, SqlOperator> setOperators = new HashMap<>();

    Peers(Dialect dialect) {
        this.dialect = dialect;
    }

    /** Any other call stays as it is. */
    SqlNode compare(SqlCall call) {
        return switch (call.getKind()) {
            case EQUALS, NOT_EQUALS, IS_DISTINCT_FROM, IS_NOT_DISTINCT_FROM -> sides(call, "$compared");
            case LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL, BETWEEN -> sides(call, "$ranked");
            case IN, NOT_IN -> in(call);
            default -> call;
        };
    }

    private SqlCall sides(SqlCall call, String rule) {
        List<SqlNode> sides = call.getOperandList();
        boolean byFields = isRow(sides.get(0))
                && (sides.get(1).isA(SqlKind.QUERY)
                        || (isRow(sides.get(1)) && !dialect.has(Trait.ROWS_COMPARE_AS_VALUES)));
        for (int i = 0; i < sides.size() && !byFields; i++) {
            call.setOperand(i, through(rule, sides.get(i), call.getOperator().getName()));
        }
        return call;
    }

    private SqlNode in(SqlCall call) {
        SqlNode tested = call.operand(0);
        if (!(call.operand(1) instanceof SqlNodeList items)) {
            call.setOperand(0, isRow(tested) ? tested : through("$compared", tested, "IN"));
            return call;
        }
        if (isRow(tested) && !dialect.has(Trait.ROWS_COMPARE_AS_VALUES)) {
            return call;
        }
        if (isRow(tested) && !Nodes.any(items, Peers::mayBeNull)) {
            // Field by field, a list of keys can still prune files.
            return (call.getKind() == SqlKind.IN ? SqlStdOperatorTable.IS_TRUE : SqlStdOperatorTable.IS_NOT_FALSE)
                    .createCall(call.getParserPosition(), call);
        }
        call.setOperand(0, through(LISTED, tested, "IN"));
        items.replaceAll(item -> through(LISTED, item, "IN"));
        return call;
    }

    /** The grammar itself makes the comparisons of {@code CASE x WHEN}. */
    void choose(SqlCase choice) {
        choice.getWhenOperands().replaceAll(when -> when instanceof SqlCall call ? compare(call) : when);
        choice.getThenOperands().replaceAll(result -> through(MIXED, result, "CASE"));
        SqlNode otherwise = choice.getElseOperand();
        if (otherwise != null) {
            choice.setOperand(choice.getOperandList().size() - 1, through(MIXED, otherwise, "CASE"));
        }
    }

    /** Any other operator of an expression stays as it is. */
    ToTreeListItem combine(ToTreeListItem item) {
        if (!(item.getOperator() instanceof SqlSetOperator plain)
                || plain instanceof ForeignSetOperator
                || UnionByName.is(plain)) {
            return item;
        }
        SqlOperator foreign = setOperators.computeIfAbsent(
                plain,
                key -> new ForeignSetOperator(
                        plain, new ForeignOperator(dialect, MIXED, List.of(Nodes.name("column")), plain.getName())));
        return new ToTreeListItem(foreign, item.getPos());
    }

    /** The readers hand over an operand again for each pair of parentheses around it. */
    private SqlNode through(String rule, SqlNode value, String construct) {
        return ForeignOperator.amongPeers(value) != null
                ? value
                : new ForeignOperator(dialect, rule, List.of(value), construct)
                        .createCall(value.getParserPosition(), value);
    }

    private static boolean isRow(SqlNode node) {
        return node.getKind() == SqlKind.ROW;
    }

    private static boolean mayBeNull(SqlNode node) {
        return node instanceof SqlIdentifier || SqlUtil.isNullLiteral(node, false);
    }
}
