package dev.skiff.sql.parser.query;

import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.dialect.Trait;
import dev.skiff.sql.parser.generated.GrammarConstants;
import dev.skiff.sql.parser.lexer.Keywords;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlStarExclude;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Reads PIVOT and UNPIVOT: the clauses that follow an item of FROM, and DuckDB's statements, whose source is read already. */
final class PivotReader {
    private final Tokens tokens;

    PivotReader(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Whether the first word of either is next, which the lexer has made a symbol. */
    boolean atKeyword() {
        return tokens.peek().form == Form.SYMBOL && tokens.peek().isAny("PIVOT", "UNPIVOT");
    }

    SqlNode read(SqlNode source) {
        Lexeme keyword = tokens.next();
        if (tokens.peek().isAny("ON", "USING", "GROUP")) {
            return keyword.is("PIVOT") ? pivotStatement(keyword, source) : unpivotStatement(keyword, source);
        }
        SqlNode turned = keyword.is("PIVOT") ? pivotClause(keyword, source) : unpivotClause(keyword, source);
        tokens.expect(")");
        if (!tokens.accept("AS") && tokens.peek().kind != GrammarConstants.IDENTIFIER) {
            return turned;
        }
        List<SqlNode> aliased = new ArrayList<>(List.of(turned, name()));
        if (tokens.at("(")) {
            aliased.addAll(tokens.parenthesized(this::name));
        }
        return SqlStdOperatorTable.AS.createCall(keyword.position(), aliased);
    }

    private SqlNode pivotClause(Lexeme keyword, SqlNode source) {
        tokens.expect("(");
        List<SqlNode> aggregates = aggregates(false);
        if (tokens.dialect().has(Trait.PIVOT_OF_NO_ROWS_IS_NULL)) {
            aggregates.replaceAll(PivotReader::unlessNoRows);
        }
        if (tokens.dialect().has(Trait.PIVOT_NAMES_BY_CASE_ALONE) && aggregates.size() == 1) {
            aggregates.replaceAll(SqlUtil::stripAs);
        }
        tokens.expect("FOR");
        List<SqlNode> axes = new ArrayList<>();
        do {
            axes.add(axis(true));
        } while (!tokens.peek().isAny(")", "GROUP"));
        return Construct.PIVOT.call(keyword.position(), source, list(aggregates), list(axes), groups());
    }

    private static SqlNode unlessNoRows(SqlNode item) {
        SqlParserPos at = item.getParserPosition();
        SqlNode any = Nodes.call("bool_or", at, SqlLiteral.createBoolean(true, at));
        SqlNode value = Nodes.call("if", at, any, SqlUtil.stripAs(item), SqlLiteral.createNull(at));
        return item.getKind() == SqlKind.AS
                ? SqlStdOperatorTable.AS.createCall(at, value, ((SqlCall) item).operand(1))
                : value;
    }

    private SqlNode pivotStatement(Lexeme keyword, SqlNode source) {
        List<SqlNode> axes = tokens.accept("ON") ? tokens.list(() -> axis(false)) : List.of();
        List<SqlNode> aggregates = tokens.accept("USING")
                ? aggregates(axes.isEmpty())
                : List.of(Nodes.call("count", keyword.position(), SqlIdentifier.star(keyword.position())));
        return Construct.PIVOT.call(keyword.position(), source, list(aggregates), list(axes), groups());
    }

    /** Where the cases alone would not tell the columns apart, an aggregate's text is its alias. */
    private List<SqlNode> aggregates(boolean needAliases) {
        return tokens.list(() -> {
            boolean later = tokens.previous().is(",");
            Lexeme first = tokens.peek();
            SqlNode aggregate = aliased(tokens.expression());
            return aggregate.getKind() != SqlKind.AS && (needAliases || later || tokens.at(","))
                    ? Nodes.alias(aggregate, tokens.textSince(first))
                    : aggregate;
        });
    }

    private SqlNode axis(boolean needsCases) {
        // The grammar would take the cases for an IN list.
        for (int i = 0, depth = 0; depth >= 0 && tokens.peek(i).form != Form.END; i++) {
            Lexeme token = tokens.peek(i);
            depth += token.isAny("(", "[", "CASE")
                    ? 1
                    : token.isAny(")", "]") || token.kind == GrammarConstants.END ? -1 : 0;
            if (depth == 0 && token.isAny("IN", ",", "USING", "GROUP", "ORDER")) {
                if (token.is("IN")) {
                    Keywords.demote(token);
                }
                break;
            }
        }
        SqlNode value = tokens.expression();
        if (needsCases && !tokens.at("IN")) {
            throw tokens.expected("IN");
        }
        List<SqlNode> cases = tokens.accept("IN") ? tokens.parenthesized(() -> aliased(oneCase())) : List.of();
        return Construct.AXIS.call(value.getParserPosition(), value, list(cases));
    }

    /** As in DuckDB, a bare name is a string. */
    private SqlNode oneCase() {
        if (tokens.peek().isAny("SELECT", "WITH")) {
            throw Tokens.unsupported(
                    "The cases of PIVOT cannot be a query; with PIVOT source ON value, the rows give them");
        }
        SqlNode value = tokens.expression();
        return value instanceof SqlIdentifier word && word.isSimple()
                ? Nodes.string(word.getSimple(), word.getParserPosition())
                : value;
    }

    private SqlNodeList groups() {
        return list(tokens.accept("GROUP", "BY") ? tokens.list(tokens::expression) : List.of());
    }

    private SqlNode unpivotClause(Lexeme keyword, SqlNode source) {
        boolean keepsNulls = !tokens.accept("EXCLUDE", "NULLS") && tokens.accept("INCLUDE", "NULLS");
        tokens.expect("(");
        List<SqlNode> values = tokens.at("(") ? tokens.parenthesized(this::name) : List.of(name());
        tokens.expect("FOR");
        SqlNode label = name();
        tokens.expect("IN");
        return unpivot(keyword, source, keepsNulls, label, values, tokens.parenthesized(this::columns));
    }

    private SqlNode unpivotStatement(Lexeme keyword, SqlNode source) {
        tokens.expect("ON");
        List<SqlNode> columns = tokens.list(this::columns);
        if (!tokens.accept("INTO", "NAME")) {
            return unpivot(keyword, source, false, Nodes.name("name"), List.of(Nodes.name("value")), columns);
        }
        SqlNode label = name();
        if (!tokens.acceptAny("VALUE", "VALUES")) {
            throw tokens.expected("VALUE");
        }
        List<SqlNode> values = tokens.at("(") ? tokens.parenthesized(this::name) : tokens.list(this::name);
        return unpivot(keyword, source, false, label, values, columns);
    }

    private static SqlNode unpivot(
            Lexeme keyword,
            SqlNode source,
            boolean keepsNulls,
            SqlNode label,
            List<SqlNode> values,
            List<SqlNode> columns) {
        SqlNode flag = SqlLiteral.createBoolean(keepsNulls, keyword.position());
        return Construct.UNPIVOT.call(keyword.position(), source, flag, label, list(values), list(columns));
    }

    /** A column, a row of columns, or DuckDB's {@code COLUMNS(* EXCLUDE (a, b))}. */
    private SqlNode columns() {
        boolean wrapped = tokens.accept("COLUMNS", "(", "*");
        if (!wrapped && !tokens.accept("*")) {
            return aliased(tokens.expression());
        }
        SqlParserPos position = tokens.previous().position();
        List<SqlNode> others = !tokens.accept("EXCLUDE")
                ? List.of()
                : tokens.at("(") ? tokens.parenthesized(this::name) : List.of(name());
        if (wrapped) {
            tokens.expect(")");
        }
        return new SqlStarExclude(position, SqlIdentifier.star(position), list(others));
    }

    private SqlNode aliased(SqlNode value) {
        if (!tokens.accept("AS") && tokens.peek().kind != GrammarConstants.IDENTIFIER) {
            return value;
        }
        return Nodes.alias(value, tokens.peek().form == Form.STRING ? tokens.string() : tokens.name());
    }

    private SqlNode name() {
        SqlParserPos position = tokens.peek().position();
        return new SqlIdentifier(tokens.name(), position);
    }

    private static SqlNodeList list(List<SqlNode> items) {
        return new SqlNodeList(items, Nodes.NOWHERE);
    }
}
