package dev.skiff.sql.parser.lexer;

import dev.skiff.sql.parser.lexer.Lexeme.Form;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Respells the forms of query that the grammar lacks, so that it hands them to the readers. A word that becomes a symbol
 * stops the grammar, and a token that stands in for other words keeps them as its image.
 */
public final class QueryForms {
    /** Stands in for NATURAL, which has the same place in a join. */
    public static final String ASOF = "ASOF";

    /** Stands in for ONLY. */
    public static final String WITH_TIES = "WITH TIES";

    /** Stands in for the last word of UNION, UNION ALL or UNION DISTINCT. */
    public static final String BY_NAME = "BY NAME";

    /** The names of the functions that ANY and ALL become after LIKE. */
    public static final String LIKE_ANY = "LIKE ANY";

    public static final String LIKE_ALL = "LIKE ALL";

    private final List<Lexeme> written;
    private final List<Lexeme> respelled;
    private int position;

    /** The tokens that are to go before later ones, such as the first word of a PIVOT statement to the end of its source. */
    private final Map<Integer, Lexeme> moved = new HashMap<>();

    private QueryForms(List<Lexeme> written) {
        this.written = written;
        respelled = new ArrayList<>(written.size());
    }

    public static List<Lexeme> respell(List<Lexeme> tokens) {
        QueryForms forms = new QueryForms(tokens);
        for (; forms.position < tokens.size(); forms.position++) {
            if (!forms.moved.isEmpty() && forms.moved.containsKey(forms.position)) {
                forms.respelled.add(forms.moved.remove(forms.position));
            }
            if (forms.at(0).form != Form.WORD || forms.at(-1).is(".") || !forms.respellWord()) {
                forms.respelled.add(forms.at(0));
            }
        }
        return forms.respelled;
    }

    /** Where the tokens are that stand in for these words. The grammar's nodes keep no more of a token than that. */
    public static Set<SqlParserPos> positionsOf(String words, List<Lexeme> tokens) {
        return tokens.stream()
                .filter(token -> token.form == Form.WORD && token.image.equals(words))
                .map(Lexeme::position)
                .collect(Collectors.toSet());
    }

    /** False if the word stays as it is. */
    private boolean respellWord() {
        Lexeme word = at(0);
        return switch (word.text) {
            case "ASOF" ->
                !at(-1).isAny("FROM", "JOIN", "AS", ",")
                        && at(1).isAny("JOIN", "INNER", "LEFT", "RIGHT", "FULL")
                        && standIn("NATURAL", ASOF, 0);
            case "WITH" -> at(-1).isAny("ROW", "ROWS") && at(1).is("TIES") && standIn("ONLY", WITH_TIES, 1);
            case "UNION", "DISTINCT" -> byName();
            case "ALL", "ANY", "SOME" ->
                (at(-1).isAny("LIKE", "ILIKE") && at(1).is("("))
                        ? add(Form.QUOTED_NAME, word.is("ALL") ? LIKE_ALL : LIKE_ANY)
                        : word.is("ALL") && byName();
            case "EXISTS" -> isExistsWithLambda() && add(Form.QUOTED_NAME, word.image);
            case "PIVOT", "UNPIVOT" -> pivotClause() || pivotStatement();
            case "AS" -> startsAliasList() && add(Form.SYMBOL, "AS");
            case "REPLACE" -> followsExclude() && add(Form.SYMBOL, "REPLACE");
            case "TABLE" ->
                isBeforeQueryArgument()
                        || hintedTableArgument()
                        || (at(-1).is("AS") && at(1).isName() && isFirstQueryOfDefinition() && selectAllFrom());
            default -> false;
        };
    }

    private boolean byName() {
        return (at(0).is("UNION") || at(-1).is("UNION"))
                && at(1).is("BY")
                && at(2).is("NAME")
                && standIn(at(0).text, BY_NAME, 2);
    }

    private boolean isExistsWithLambda() {
        return at(1).is("(")
                && !at(-1).is("IF")
                && (!startsQuery(1) || (at(2).is("(") && at(afterParentheses(2)).is(",")));
    }

    /** As a LATERAL VIEW, the clause can follow a join as well as a table. */
    private boolean pivotClause() {
        int open = at(1).isAny("INCLUDE", "EXCLUDE") && at(2).is("NULLS") ? 3 : 1;
        if (!at(open).is("(")
                || startsQuery(open)
                || !at(skipTo(open + 1, "FOR")).is("FOR")) {
            return false;
        }
        return add(Form.WORD, "LATERAL") && add(Form.WORD, "VIEW") && add(Form.SYMBOL, at(0).text);
    }

    /** DuckDB's {@code PIVOT source ON ...} becomes {@code SELECT * FROM source PIVOT ON ...}. */
    private boolean pivotStatement() {
        if (at(-1).isAny("FROM", "JOIN", "INTO", "USING", "TABLE", "UPDATE", "SELECT", ",")
                || !(at(1).isName() || (at(1).is("(") && startsQuery(1)))) {
            return false;
        }
        int end = at(1).is("(") ? 1 : at(2).is(".") ? 4 : 2;
        end = afterParentheses(end);
        end += at(end).is("AS") ? 1 : 0;
        end = at(end).isName() ? afterParentheses(end + 1) : end;
        if (!at(end).isAny("ON", "USING", "GROUP")) {
            return false;
        }
        moved.put(position + end, made(Form.SYMBOL, at(0).text));
        return selectAllFrom();
    }

    private boolean selectAllFrom() {
        return add(Form.WORD, "SELECT") && add(Form.SYMBOL, "*") && add(Form.WORD, "FROM");
    }

    /** In {@code TUMBLE(TABLE (query), ...)} the word is left out. */
    private boolean isBeforeQueryArgument() {
        return at(-1).isAny("(", "=>") && at(1).is("(") && startsQuery(1);
    }

    /** The grammar takes no hint after {@code TABLE t}, so such an argument becomes {@code (SELECT * FROM t)}. */
    private boolean hintedTableArgument() {
        int end = at(2).is(".") ? 4 : 2;
        if (!at(-1).isAny("(", "=>") || !at(1).isName() || at(end).hints.isEmpty()) {
            return false;
        }
        moved.put(position + end, at(end).as(Form.SYMBOL, ")"));
        at(end).hints = List.of();
        return add(Form.SYMBOL, "(") && selectAllFrom();
    }

    private boolean isFirstQueryOfDefinition() {
        return written.get(0).isAny("CREATE", "REPLACE")
                && respelled.stream().noneMatch(token -> token.isAny("SELECT", "VALUES"));
    }

    /** Spark's {@code generator(...) AS (a, b)}. */
    private boolean startsAliasList() {
        if (!at(-1).is(")") || !at(1).is("(")) {
            return false;
        }
        int last = 2;
        while (at(last).isName() && at(last + 1).is(",")) {
            last += 2;
        }
        return at(last).isName()
                && at(last + 1).is(")")
                && at(beforeParentheses(-1) - 1).isAny("SELECT", "DISTINCT", ",");
    }

    private boolean followsExclude() {
        if (!at(-1).is(")") || !at(1).is("(")) {
            return false;
        }
        int keyword = beforeParentheses(-1);
        return at(keyword).isAny("EXCLUDE", "EXCEPT") && at(keyword - 1).is("*");
    }

    private boolean startsQuery(int distance) {
        int first = distance;
        while (at(first).is("(")) {
            first++;
        }
        return at(first).isAny("SELECT", "WITH", "VALUES", "TABLE")
                || (at(first).isAny("PIVOT", "UNPIVOT") && !at(first + 1).isAny(",", ")"));
    }

    /** The distance of the word, or else of the closing parenthesis, that comes first outside any further parentheses. */
    private int skipTo(int distance, String word) {
        int end = distance;
        for (int depth = 0; at(end).form != Form.END && !(depth == 0 && at(end).isAny(word, ")")); end++) {
            depth += at(end).is("(") ? 1 : at(end).is(")") ? -1 : 0;
        }
        return end;
    }

    /** The distance itself, unless parentheses open there. */
    private int afterParentheses(int distance) {
        return at(distance).is("(") ? skipTo(distance + 1, ")") + 1 : distance;
    }

    /** The distance of the token before the parentheses that close at a distance. */
    private int beforeParentheses(int distance) {
        int start = distance - 1;
        for (int depth = 1; depth > 0 && at(start).form != Form.END; start--) {
            depth += at(start).is(")") ? 1 : at(start).is("(") ? -1 : 0;
        }
        return start;
    }

    /** Puts one word in place of the word at hand and of so many more. */
    private boolean standIn(String word, String image, int more) {
        Lexeme token = at(0).as(Form.WORD, word).through(at(more));
        token.image = image;
        position += more;
        return respelled.add(token);
    }

    private boolean add(Form form, String text) {
        return respelled.add(made(form, text));
    }

    /** A token in the place of the word at hand. The first that is made takes its hints. */
    private Lexeme made(Form form, String text) {
        Lexeme token = at(0).as(form, text);
        at(0).hints = List.of();
        return token;
    }

    /** The written token at a distance from the one at hand; the end token if there is none. */
    private Lexeme at(int distance) {
        int index = position + distance;
        return written.get(index < 0 || index >= written.size() ? written.size() - 1 : index);
    }
}
