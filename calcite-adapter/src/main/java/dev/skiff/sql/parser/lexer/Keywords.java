package dev.skiff.sql.parser.lexer;

import dev.skiff.sql.parser.generated.GrammarConstants;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.sql.parser.query.IntervalReader;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides what each token is to the grammar. Apart from a few reserved ones, a word is a keyword only where its
 * neighbours show that it cannot be a name, so that {@code offset}, {@code end} or {@code rows} can be columns.
 */
public final class Keywords {
    public static final Set<String> RESERVED = Set.of(
            "ALL",
            "AND",
            "AS",
            "BETWEEN",
            "CASE",
            "CROSS",
            "DISTINCT",
            "ELSE",
            "EXCEPT",
            "EXISTS",
            "FALSE",
            "FOR",
            "FROM",
            "FULL",
            "GROUP",
            "HAVING",
            "IN",
            "INNER",
            "INTERSECT",
            "INTO",
            "IS",
            "JOIN",
            "LEFT",
            "LIKE",
            "NATURAL",
            "NOT",
            "NULL",
            "ON",
            "OR",
            "ORDER",
            "OUTER",
            "RIGHT",
            "SELECT",
            "SET",
            "TABLE",
            "THEN",
            "TRUE",
            "UNION",
            "USING",
            "VALUES",
            "WHEN",
            "WHERE",
            "WITH");

    /** Functions that are called without parentheses. */
    public static final Set<String> NILADIC = Set.of(
            "CURRENT_DATE",
            "CURRENT_TIME",
            "CURRENT_TIMESTAMP",
            "LOCALTIME",
            "LOCALTIMESTAMP",
            "CURRENT_SCHEMA",
            "CURRENT_USER");

    private static final Set<String> ENDS_OF_OPERANDS = Set.of(
            ")",
            "]",
            "}",
            "?",
            "NULL",
            "TRUE",
            "FALSE",
            "UNKNOWN",
            "END",
            "ASC",
            "DESC",
            "FIRST",
            "LAST",
            "ROW",
            "ROWS",
            "ALL",
            "ORDINALITY",
            "NULLS",
            "ISNULL",
            "NOTNULL");

    /** The grammar's kinds of token by their labels, which for a keyword is the word. */
    private static final Map<String, Integer> KINDS = kindsByLabel();

    private final List<Lexeme> tokens;
    private int position;
    private int openCases;
    private int endOfLastRow = -1;

    /** The number of open parentheses, and for each such depth whether it is in a FROM clause. */
    private int depth;

    private final BitSet inFrom = new BitSet();

    private Keywords(List<Lexeme> tokens) {
        this.tokens = tokens;
    }

    public static boolean isReserved(String upperCaseWord) {
        return RESERVED.contains(upperCaseWord);
    }

    /** Sets the kind of each token. The last must be the end token. */
    public static void classify(List<Lexeme> tokens) {
        Keywords keywords = new Keywords(tokens);
        for (Lexeme token : tokens) {
            token.kind = keywords.kindOf(token);
            keywords.advance();
        }
    }

    /** Makes the grammar stop before a keyword, which a hand-written reader then takes. */
    public static void demote(Lexeme keyword) {
        keyword.kind = GrammarConstants.FOREIGN_TOKEN;
    }

    private void advance() {
        Lexeme token = at(0);
        depth += token.isAny("(", "[") ? 1 : depth > 0 && token.isAny(")", "]") ? -1 : 0;
        if (token.isAny("(", "[", "SELECT", "WHERE", "BY")) {
            inFrom.clear(depth);
        } else if (token.isAny("FROM", "JOIN", "USING") && !at(-1).is("DISTINCT")) {
            inFrom.set(depth);
        }
        position++;
    }

    private int kindOf(Lexeme token) {
        return switch (token.form) {
            case END -> GrammarConstants.EOF;
            case INVALID -> GrammarConstants.FOREIGN_TOKEN;
            case QUOTED_NAME -> GrammarConstants.IDENTIFIER;
            case STRING, BINARY, TYPED_NUMBER -> GrammarConstants.OWN_ATOM;
            case NUMBER -> numberKind(token.text);
            case SYMBOL -> symbolKind(token.text);
            case WORD -> wordKind(token.text);
        };
    }

    private static int numberKind(String number) {
        if (number.indexOf('e') >= 0 || number.indexOf('E') >= 0) {
            return GrammarConstants.APPROX_NUMERIC_LITERAL;
        }
        return number.indexOf('.') >= 0
                ? GrammarConstants.DECIMAL_NUMERIC_LITERAL
                : GrammarConstants.UNSIGNED_INTEGER_LITERAL;
    }

    private int symbolKind(String symbol) {
        return switch (symbol) {
            case "(" -> GrammarConstants.LPAREN;
            case ")" -> GrammarConstants.RPAREN;
            case "[" -> endsOperand(-1) ? GrammarConstants.LBRACKET : GrammarConstants.OWN_ATOM;
            case "]" -> GrammarConstants.RBRACKET;
            case "{" -> GrammarConstants.OWN_ATOM;
            case "," -> GrammarConstants.COMMA;
            case "." -> GrammarConstants.DOT;
            case "?" -> GrammarConstants.HOOK;
            case "=", "==" -> GrammarConstants.EQ;
            case "<>", "!=" -> GrammarConstants.NE;
            case "<" -> GrammarConstants.LT;
            case "<=" -> GrammarConstants.LE;
            case ">" -> isShiftRight() ? GrammarConstants.OWN_OPERATOR : GrammarConstants.GT;
            case ">=" -> GrammarConstants.GE;
            case "+" -> GrammarConstants.PLUS;
            case "-" -> GrammarConstants.MINUS;
            case "*" -> GrammarConstants.STAR;
            case "/" -> GrammarConstants.SLASH;
            case "%" -> GrammarConstants.PERCENT_REMAINDER;
            case "||", "&", "^", "<<" -> GrammarConstants.OWN_OPERATOR;
            case "=>" -> GrammarConstants.NAMED_ARGUMENT_ASSIGNMENT;
            case "~" -> endsOperand(-1) ? GrammarConstants.OWN_OPERATOR : GrammarConstants.OWN_ATOM;
            case "~~", "~~*", "!~~", "!~~*", "^@", "&&", "@>", "<@" -> GrammarConstants.OWN_OPERATOR;
            case "::", "<=>", "|", "~*", "!~", "!~*", "->", "->>" -> GrammarConstants.OWN_OPERATOR;
            default -> GrammarConstants.FOREIGN_TOKEN;
        };
    }

    /** The lexer leaves {@code >>} as two tokens, because it also closes two nested types. */
    private boolean isShiftRight() {
        return at(1).is(">") && at(1).start == at(0).end;
    }

    private int wordKind(String word) {
        if (at(-1).is(".") || (at(-1).is("AS") && (!startsQuery(word) || endsItem()))) {
            return GrammarConstants.IDENTIFIER;
        }
        if (at(1).is("(") && at(0).isAny("EXCEPT", "EXCLUDE", "REPLACE") && startsAfterSelectStar()) {
            return word.equals("REPLACE") ? GrammarConstants.REPLACE : GrammarConstants.STAR_EXCLUDE;
        }
        if ((word.equals("NOT") && at(1).isAny("RLIKE", "REGEXP") && endsOperand(-1))
                || (word.equals("IS") && at(at(1).is("NOT") ? 2 : 1).is("JSON"))) {
            return GrammarConstants.OWN_OPERATOR;
        }
        if (word.equals("ALL") && at(-1).is("BY") && (at(-2).is("ORDER") || endsGroupBy())) {
            return GrammarConstants.OWN_ATOM;
        }
        if (isReserved(word)) {
            openCases += word.equals("CASE") ? 1 : 0;
            boolean function = at(1).is("(") && at(0).isAny("LEFT", "RIGHT");
            return function ? GrammarConstants.IDENTIFIER : kindLabelled(word);
        }
        if (word.equals("LATERAL") && at(1).is("VIEW")) {
            return GrammarConstants.LATERAL_VIEW;
        }
        if (word.equals("TABLESAMPLE") && (at(1).is("(") || at(1).form == Form.NUMBER || at(2).is("("))) {
            return GrammarConstants.FOREIGN_TOKEN;
        }
        if (startsAtom(word)) {
            return GrammarConstants.OWN_ATOM;
        }
        if (isOperator(word)) {
            return GrammarConstants.OWN_OPERATOR;
        }
        if (word.equals("END") && openCases > 0 && endsOperand(-1)) {
            openCases--;
            return GrammarConstants.END;
        }
        if (word.equals("MINUS") && endsOperand(-1) && at(at(1).is("(") ? 2 : 1).is("SELECT")) {
            return GrammarConstants.EXCEPT;
        }
        return isClauseKeyword(word) || isWindowKeyword(word) ? kindLabelled(word) : GrammarConstants.IDENTIFIER;
    }

    private boolean endsGroupBy() {
        return at(1).form == Form.END
                || at(1).isAny(
                                ";",
                                ")",
                                "HAVING",
                                "WINDOW",
                                "QUALIFY",
                                "ORDER",
                                "LIMIT",
                                "FETCH",
                                "UNION",
                                "EXCEPT",
                                "INTERSECT");
    }

    private boolean startsQuery(String word) {
        return word.equals("SELECT") || word.equals("WITH") || (word.equals("VALUES") && at(1).is("("));
    }

    private boolean startsAtom(String word) {
        return switch (word) {
            case "DATE", "DATETIME", "TIMESTAMPTZ", "TIMESTAMP_LTZ", "TIMESTAMP_NTZ", "DECIMAL" ->
                at(1).form == Form.STRING;
            case "NUMERIC",
                    "INT",
                    "INTEGER",
                    "INT2",
                    "INT4",
                    "INT8",
                    "SMALLINT",
                    "BIGINT",
                    "REAL",
                    "FLOAT4",
                    "FLOAT8",
                    "BOOL",
                    "BOOLEAN",
                    "TEXT",
                    "VARCHAR",
                    "JSON" -> at(1).form == Form.STRING;
            case "TIME", "TIMESTAMP" -> at(1).form == Form.STRING || at(1).isAny("WITH", "WITHOUT");
            case "ARRAY", "MAP" -> at(1).is("[");
            case "INTERVAL" -> startsInterval();
            default -> NILADIC.contains(word) && !at(1).is("(");
        };
    }

    private boolean startsInterval() {
        int amount = at(1).isAny("+", "-") ? 2 : 1;
        return at(1).is("(") || at(amount).form == Form.STRING || IntervalReader.isUnit(at(amount + 1));
    }

    private boolean isOperator(String word) {
        return switch (word) {
            case "AT" -> at(1).is("TIME") && at(2).is("ZONE");
            case "COLLATE", "ESCAPE", "REGEXP", "RLIKE", "DIV" -> endsOperand(-1) && !endsItem();
            case "ISNULL", "NOTNULL" -> endsOperand(-1);
            default -> false;
        };
    }

    private boolean isClauseKeyword(String word) {
        return switch (word) {
            case "BY" -> at(-1).isAny("GROUP", "ORDER", "PARTITION");
            case "ASC", "DESC" -> endsOperand(-1);
            case "LIMIT", "OFFSET", "QUALIFY" -> endsOperand(-1) && !endsItem();
            case "FETCH" -> at(1).isAny("FIRST", "NEXT");
            case "FIRST", "NEXT", "LAST" -> follows(GrammarConstants.FETCH) || follows(GrammarConstants.NULLS);
            case "ONLY" -> follows(GrammarConstants.ROW) || follows(GrammarConstants.ROWS);
            case "NULLS" -> at(1).isAny("FIRST", "LAST") || at(-1).isAny("IGNORE", "RESPECT");
            case "ILIKE" -> endsOperand(at(-1).is("NOT") ? -2 : -1) && !endsItem();
            case "SIMILAR" -> at(1).is("TO");
            case "TO" -> follows(GrammarConstants.SIMILAR);
            case "SYMMETRIC", "ASYMMETRIC" -> at(-1).is("BETWEEN");
            case "UNKNOWN" -> at(-1).is("IS") || (at(-1).is("NOT") && at(-2).is("IS"));
            case "SOME", "ANY" -> at(1).is("(") && at(-1).isAny("=", "<>", "!=", "<", "<=", ">", ">=");
            case "GROUPING" -> at(1).is("SETS");
            case "SETS" -> follows(GrammarConstants.GROUPING);
            case "ROLLUP", "CUBE" -> at(1).is("(");
            case "RECURSIVE", "ORDINALITY" -> at(-1).is("WITH");
            case "LATERAL" -> at(1).isAny("(", "UNNEST", "TABLE");
            case "UNNEST" -> at(1).is("(") && at(-1).isAny("FROM", "JOIN", "LATERAL", ",") && inFrom.get(depth);
            case "APPLY" -> at(-1).isAny("CROSS", "OUTER");
            case "SEMI", "ANTI" -> at(1).is("JOIN");
            case "STREAM" -> at(-1).is("SELECT") && startsSelectList();
            default -> false;
        };
    }

    private boolean isWindowKeyword(String word) {
        return switch (word) {
            case "OVER" -> at(-1).isAny(")", "NULLS") && (at(1).is("(") || at(1).isName());
            case "FILTER" -> at(1).is("(") && at(2).is("WHERE");
            case "WITHIN" -> at(1).is("GROUP");
            case "IGNORE", "RESPECT" -> at(1).is("NULLS");
            case "WINDOW" -> endsOperand(-1) && at(1).isName() && at(2).is("AS");
            case "PARTITION" -> at(1).is("BY");
            case "ROWS", "RANGE", "GROUPS" -> at(-1).is("(") ? startsFrame() : endsOperand(-1) && continuesAfterUnit();
            case "ROW" ->
                startsRowOfValues()
                        || follows(GrammarConstants.CURRENT)
                        || at(1).isAny("ONLY", "FETCH")
                        || at(-2).kind == GrammarConstants.OFFSET;
            case "CURRENT" -> at(1).is("ROW");
            case "UNBOUNDED" -> at(1).isAny("PRECEDING", "FOLLOWING");
            case "PRECEDING", "FOLLOWING" ->
                (endsOperand(-1) || follows(GrammarConstants.UNBOUNDED)) && at(1).isAny(")", "AND", "EXCLUDE");
            case "EXCLUDE" -> at(1).isAny("CURRENT", "NO", "GROUP", "TIES");
            case "NO", "TIES" -> follows(GrammarConstants.EXCLUDE);
            case "OTHERS" -> follows(GrammarConstants.NO);
            default -> false;
        };
    }

    /** Whether ROWS, RANGE or GROUPS after an operand belongs to a frame or a row count, and is no alias. */
    private boolean continuesAfterUnit() {
        boolean count = at(0).is("ROWS")
                && (at(-1).form == Form.NUMBER || at(-1).isAny("?", "FIRST", "NEXT") || at(1).isAny("FETCH", "ONLY"));
        return (count && !at(1).isAny(",", "FROM"))
                || at(1).form == Form.NUMBER
                || at(1).isAny("BETWEEN", "UNBOUNDED", "CURRENT", "INTERVAL", "?");
    }

    /** In {@code VALUES ROW(1, 2), ROW(3, 4)} the word makes rows of the result, and not values of a ROW type. */
    private boolean startsRowOfValues() {
        if (!at(1).is("(") || !(at(-1).is("VALUES") || (at(-1).is(",") && position - 2 == endOfLastRow))) {
            return false;
        }
        int distance = 1;
        for (int open = 1; open > 0 && at(distance).form != Form.END; ) {
            distance++;
            open += at(distance).is("(") ? 1 : at(distance).is(")") ? -1 : 0;
        }
        endOfLastRow = position + distance;
        return true;
    }

    private boolean startsFrame() {
        return at(-2).isAny("OVER", "AS");
    }

    private boolean startsAfterSelectStar() {
        return at(-1).is("*") && (at(-2).isAny("SELECT", "DISTINCT", "ALL", ".", ",") || endsDistinctOn(-2));
    }

    private boolean endsDistinctOn(int distance) {
        if (!at(distance).is(")")) {
            return false;
        }
        int start = distance;
        for (int open = 1; open > 0 && at(start).form != Form.END; ) {
            start--;
            open += at(start).is(")") ? 1 : at(start).is("(") ? -1 : 0;
        }
        return at(start - 1).is("ON") && at(start - 2).is("DISTINCT");
    }

    /** After SELECT STREAM, as opposed to after a column called "stream". */
    private boolean startsSelectList() {
        return at(1).is("*") ? at(2).isAny("FROM", ",") : at(1).isName() || at(1).isAny("DISTINCT", "CASE");
    }

    /** Whether the word is the last of its select item, and so an alias. */
    private boolean endsItem() {
        return at(1).isAny(",", "FROM", ")") || at(1).form == Form.END;
    }

    private boolean endsOperand(int distance) {
        Lexeme token = at(distance);
        return switch (token.form) {
            case QUOTED_NAME, STRING, BINARY, NUMBER, TYPED_NUMBER -> true;
            case WORD ->
                token.kind == GrammarConstants.IDENTIFIER
                        || NILADIC.contains(token.text)
                        || ENDS_OF_OPERANDS.contains(token.text);
            case SYMBOL -> ENDS_OF_OPERANDS.contains(token.text);
            case INVALID, END -> false;
        };
    }

    private boolean follows(int kind) {
        return position > 0 && at(-1).kind == kind;
    }

    /** The token at a distance from the one being decided; the end token if there is none. */
    private Lexeme at(int distance) {
        int index = position + distance;
        return tokens.get(index < 0 || index >= tokens.size() ? tokens.size() - 1 : index);
    }

    private static int kindLabelled(String label) {
        return KINDS.getOrDefault(label, GrammarConstants.FOREIGN_TOKEN);
    }

    private static Map<String, Integer> kindsByLabel() {
        Map<String, Integer> kinds = new HashMap<>();
        for (int kind = 0; kind < GrammarConstants.tokenImage.length; kind++) {
            String label = GrammarConstants.tokenImage[kind];
            kinds.put(label.substring(1, label.length() - 1), kind);
        }
        return Map.copyOf(kinds);
    }
}
