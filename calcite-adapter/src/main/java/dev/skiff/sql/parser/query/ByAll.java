package dev.skiff.sql.parser.query;

import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.parser.Tokens;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.jspecify.annotations.Nullable;

/** Turns {@code GROUP BY ALL} into the positions of the select items that hold no aggregate. */
final class ByAll {
    private ByAll() {}

    static void expandGroupBy(SqlSelect select) {
        SqlNodeList groups = select.getGroup();
        if (groups == null || !(groups.get(0) instanceof SqlLiteral word) || word.getValue() != SqlSelectKeyword.ALL) {
            return;
        }
        List<SqlNode> positions = new ArrayList<>();
        List<SqlNode> items = select.getSelectList();
        for (int i = 0; i < items.size(); i++) {
            if (QueryReader.isStar(items.get(i))) {
                throw Tokens.unsupported("GROUP BY ALL needs the columns to be named, in place of *");
            }
            if (!aggregates(items.get(i))) {
                positions.add(Nodes.number(i + 1));
            }
        }
        select.setGroupBy(positions.isEmpty() ? null : new SqlNodeList(positions, groups.getParserPosition()));
    }

    private static boolean aggregates(@Nullable SqlNode node) {
        if (node instanceof SqlNodeList list) {
            return list.stream().anyMatch(ByAll::aggregates);
        }
        return node instanceof SqlCall call
                && !call.isA(SqlKind.QUERY)
                && (call.getKind() == SqlKind.OVER
                        || GroupFunction.find(call.getOperator().getName()).isPresent()
                        || call.getOperandList().stream().anyMatch(ByAll::aggregates));
    }
}
