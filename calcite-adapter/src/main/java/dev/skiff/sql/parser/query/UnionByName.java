package dev.skiff.sql.parser.query;

import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.lexer.QueryForms;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.SqlParserUtil.ToTreeListItem;
import org.jspecify.annotations.Nullable;

/** Gives {@code UNION [ALL] BY NAME}, which the grammar has read as a plain UNION, operators of its own. */
public final class UnionByName {
    private static final SqlOperator DISTINCT = operator("UNION BY NAME", false);
    private static final SqlOperator ALL = operator("UNION ALL BY NAME", true);

    private final Tokens tokens;
    private @Nullable Set<SqlParserPos> positions;

    public UnionByName(Tokens tokens) {
        this.tokens = tokens;
    }

    private static SqlOperator operator(String name, boolean all) {
        return new SqlSetOperator(name, SqlKind.UNION, SqlStdOperatorTable.UNION.getLeftPrec(), all);
    }

    public static boolean is(SqlNode query) {
        return query instanceof SqlCall call && is(call.getOperator());
    }

    public static boolean is(SqlOperator operator) {
        return operator.equals(ALL) || operator.equals(DISTINCT);
    }

    /** Changes the operators among the items of an expression, and returns the items. */
    public List<Object> mark(List<Object> items) {
        for (int i = 1; i < items.size(); i++) {
            if (items.get(i) instanceof ToTreeListItem item
                    && item.getOperator() instanceof SqlSetOperator union
                    && positions().contains(item.getPos())) {
                items.set(i, new ToTreeListItem(union.isAll() ? ALL : DISTINCT, item.getPos()));
            }
        }
        return items;
    }

    private Set<SqlParserPos> positions() {
        if (positions == null) {
            positions = QueryForms.positionsOf(QueryForms.BY_NAME, tokens.all());
        }
        return positions;
    }
}
