package dev.skiff.sql.parser;

import dev.skiff.sql.parser.dialect.Translator;
import dev.skiff.sql.parser.generated.Token;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.query.CallReader;
import dev.skiff.sql.parser.query.Construct;
import dev.skiff.sql.parser.query.JoinReader;
import dev.skiff.sql.parser.query.LiteralReader;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.parser.query.OperatorReader;
import dev.skiff.sql.parser.query.QueryReader;
import dev.skiff.sql.parser.query.UnionByName;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.jspecify.annotations.Nullable;

/** What the generated grammar calls where our dialect goes beyond Calcite's. It is public only for that grammar. */
public final class GrammarExtension {
    private final LiteralReader literals;
    private final CallReader calls;
    private final OperatorReader operators;
    private final QueryReader queries;
    private final JoinReader joins;
    private final UnionByName unions;
    private final Tokens tokens;

    /** Null for Skiff's own dialect. */
    private final @Nullable Translator translator;

    GrammarExtension(Tokens tokens, QueryReader queries) {
        this.queries = queries;
        joins = new JoinReader(tokens);
        unions = new UnionByName(tokens);
        calls = new CallReader(tokens);
        literals = new LiteralReader(tokens, calls);
        this.tokens = tokens;
        translator = tokens.dialect().isForeign() ? new Translator(tokens) : null;
        operators = new OperatorReader(tokens, translator);
    }

    /** Reads a literal or constructor whose first token has been consumed. */
    public SqlNode restOfAtom() {
        SqlNode atom = literals.readRest();
        return translator == null ? atom : translator.literal(atom);
    }

    /** Reads a call's arguments and its closing parenthesis. */
    public SqlCall restOfCall(SqlIdentifier name) {
        Lexeme first = tokens.peek(-2);
        SqlCall call = calls.readRest(name);
        return translator == null || Construct.isPatterns(call) ? call : translator.call(name, first, call);
    }

    /** Adds the operator just consumed, and its right side, to the operands and operators of an expression. */
    public void restOfOperator(List<Object> items) {
        operators.readRest(items);
    }

    public SqlNode toTree(List<Object> items) {
        return operators.toTree(unions.mark(items));
    }

    public SqlNode afterTableName(SqlIdentifier name) {
        return queries.afterTableName(name);
    }

    public SqlNode afterAlias(SqlNode table) {
        if (translator != null) {
            translator.tableFunction(table);
        }
        return queries.afterAlias(table);
    }

    /** Reads the joins that are nested in the right side of a join, after its first table. */
    public SqlNode restOfRightSide(SqlLiteral natural, SqlLiteral type, SqlNode first) {
        return joins.restOfRightSide(natural, type, first);
    }

    public boolean atOuterCondition() {
        return joins.atOuterCondition();
    }

    /** Reads what stands in the brackets after an array: an index, or {@code first:last}. */
    public SqlNode subscript() {
        return operators.subscript();
    }

    public SqlNode restOfLateralView(SqlNode tables) {
        SqlNode joined = queries.restOfLateralView(tables);
        if (translator != null && joined instanceof SqlJoin join) {
            translator.tableFunction(join.getRight());
        }
        return joined;
    }

    public void beforeSelectList(SqlNodeList keywords) {
        queries.beforeSelectList(keywords);
    }

    public void afterSelectItem(SqlNode item, Token before) {
        queries.afterSelectItem(item, (Lexeme) before);
    }

    public void afterGroupBy(List<SqlNode> elements) {
        queries.afterGroupBy(elements);
    }

    /** The mark of a GROUPS frame. */
    public SqlLiteral groupsFrame() {
        return SqlLiteral.createBoolean(true, Nodes.NOWHERE);
    }

    public void afterSelect(SqlSelect select) {
        joins.checkTableCount(select.getFrom());
        if (translator != null) {
            select.getWindowList().forEach(window -> translator.order(((SqlWindow) window).getOrderList()));
        }
        queries.afterSelect(select);
    }

    public SqlNode afterOrderBy(SqlOrderBy ordered) {
        if (translator != null) {
            translator.order(ordered.orderList);
        }
        return queries.afterOrderBy(ordered);
    }
}
