package dev.skiff.sql.parser.query;

import dev.skiff.sql.parser.Tokens;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Turns {@code DISTINCT ON (keys)} into a QUALIFY that keeps the first row of each key, in the query's order. */
public final class DistinctOn {
    /** The condition that stands for the clause. */
    public static final class Choice extends SqlBasicCall {
        private Choice(SqlNode rowNumber, SqlParserPos position) {
            super(SqlStdOperatorTable.EQUALS, List.of(rowNumber, Nodes.number(1)), position);
        }
    }

    private final Tokens tokens;
    private final IdentityHashMap<SqlNodeList, List<SqlNode>> keysByKeywords = new IdentityHashMap<>();
    private final IdentityHashMap<SqlNode, SqlWindow> windowsByQualify = new IdentityHashMap<>();

    DistinctOn(Tokens tokens) {
        this.tokens = tokens;
    }

    void read(SqlNodeList keywords) {
        if (tokens.previous().is("DISTINCT") && tokens.accept("ON")) {
            keywords.remove(keywords.size() - 1);
            keysByKeywords.put(keywords, tokens.parenthesized(tokens::expression));
        }
    }

    void apply(SqlSelect select) {
        List<SqlNode> keys =
                keysByKeywords.get((SqlNodeList) select.getOperandList().get(0));
        if (keys == null) {
            return;
        }
        if (select.getQualify() != null) {
            throw Tokens.unsupported("DISTINCT ON cannot be combined with QUALIFY; put one of them in a subquery");
        }
        SqlParserPos at = select.getParserPosition();
        SqlLiteral range = SqlLiteral.createBoolean(false, at);
        SqlWindow window = SqlWindow.create(
                null,
                null,
                resolveAll(keys, select),
                SqlNodeList.EMPTY,
                range,
                null,
                null,
                null,
                SqlWindow.createExcludeNoOthers(at),
                at);
        SqlNode rowNumber = SqlStdOperatorTable.OVER.createCall(at, Nodes.call("row_number", at), window);
        SqlNode qualify = new Choice(rowNumber, at);
        select.setQualify(qualify);
        windowsByQualify.put(qualify, window);
    }

    void order(SqlOrderBy ordered) {
        SqlNode body = ordered.query instanceof SqlWith with ? with.body : ordered.query;
        // After a closing parenthesis, an ORDER BY sorts the rows that were already chosen.
        if (body instanceof SqlSelect select && !isParenthesized(select)) {
            SqlWindow window = windowsByQualify.get(select.getQualify());
            if (window != null) {
                window.setOrderList(resolveAll(ordered.orderList, select));
            }
        }
    }

    private boolean isParenthesized(SqlSelect select) {
        SqlNodeList keywords = (SqlNodeList) select.getOperandList().get(0);
        return !select.getParserPosition().startsAt(keywords.getParserPosition());
    }

    private static SqlNodeList resolveAll(List<SqlNode> items, SqlSelect select) {
        return new SqlNodeList(items.stream().map(item -> resolve(item, select)).toList(), select.getParserPosition());
    }

    /** A window cannot refer to the select list, so positions and aliases are replaced by what they stand for. */
    private static SqlNode resolve(SqlNode item, SqlSelect select) {
        SqlKind kind = item.getKind();
        if (kind == SqlKind.DESCENDING || kind == SqlKind.NULLS_FIRST || kind == SqlKind.NULLS_LAST) {
            SqlCall direction = (SqlCall) item;
            return direction
                    .getOperator()
                    .createCall(item.getParserPosition(), resolve(direction.<SqlNode>operand(0), select));
        }
        List<SqlNode> columns = select.getSelectList();
        for (int i = 0; i < columns.size(); i++) {
            SqlNode column = columns.get(i);
            boolean aliased = column.getKind() == SqlKind.AS;
            if (item instanceof SqlNumericLiteral position && QueryReader.isStar(column)) {
                throw Tokens.unsupported(
                        "With DISTINCT ON and *, name the column in place of position " + position.toValue());
            }
            boolean byPosition = item instanceof SqlNumericLiteral position
                    && Integer.toString(i + 1).equals(position.toValue());
            boolean byAlias = aliased
                    && item instanceof SqlIdentifier name
                    && name.isSimple()
                    && name.getSimple()
                            .equalsIgnoreCase(
                                    ((SqlCall) column).<SqlIdentifier>operand(1).getSimple());
            if (byPosition || byAlias) {
                return aliased ? ((SqlCall) column).operand(0) : column;
            }
        }
        return item;
    }
}
