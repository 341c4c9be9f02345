package dev.skiff.sql.parser;

import dev.skiff.sql.parser.dialect.Dialect;
import dev.skiff.sql.parser.dialect.Trait;
import dev.skiff.sql.parser.generated.Grammar;
import dev.skiff.sql.parser.generated.GrammarConstants;
import dev.skiff.sql.parser.generated.ParseException;
import dev.skiff.sql.parser.lexer.ClauseEscapes;
import dev.skiff.sql.parser.lexer.InlineTables;
import dev.skiff.sql.parser.lexer.Keywords;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.sql.parser.lexer.Lexer;
import dev.skiff.sql.parser.lexer.MissingForms;
import dev.skiff.sql.parser.lexer.QueryForms;
import dev.skiff.sql.parser.lexer.SortClauses;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.Secrets;
import dev.skiff.storage.error.SkiffException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A cursor over the tokens of one statement, which the hand-written readers and the grammar move in turns. */
public final class Tokens {
    private static final int NEAR_LENGTH = 30;

    /** A rule of the generated grammar. */
    public interface Production<T> {
        T read(Grammar grammar) throws ParseException;
    }

    private final String sql;
    private final Dialect dialect;
    private final List<Lexeme> all;
    private final Grammar grammar;
    private int fetched;

    public Tokens(String sql) {
        this(sql, Dialect.SKIFF);
    }

    public Tokens(String sql, Dialect dialect) {
        this.sql = sql;
        this.dialect = dialect;
        List<Lexeme> written = SortClauses.respell(ClauseEscapes.unwrap(tokenize()));
        all = QueryForms.respell(dialect.has(Trait.INLINE_TABLES) ? InlineTables.wrap(written) : written);
        for (int i = 0; i < all.size(); i++) {
            all.get(i).index = i;
        }
        Keywords.classify(all);
        grammar = new Grammar(() -> all.get(Math.min(fetched++, all.size() - 1)));
        grammar.setUnquotedCasing(Casing.UNCHANGED);
        grammar.setIdentifierMaxLength(Integer.MAX_VALUE);
        grammar.setConformance(Conformance.INSTANCE);
    }

    private List<Lexeme> tokenize() {
        if (sql.length() > SqlParser.MAX_LENGTH) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The statement has " + sql.length() + " characters; the limit is " + SqlParser.MAX_LENGTH);
        }
        List<Lexeme> tokens = new ArrayList<>();
        Lexer lexer = new Lexer(sql, dialect);
        int depth = 0;
        Lexeme token;
        do {
            token = asSettingValue(tokens, lexer.next());
            dropMaterialized(tokens, token);
            dropLateralBeforeFunction(tokens, token);
            tokens.add(token);
            if (token.form == Form.INVALID) {
                throw syntaxError(token, token.text);
            }
            depth += token.isAny("(", "[", "{", "CASE") ? 1 : depth > 0 && token.isAny(")", "]", "}", "END") ? -1 : 0;
            if (depth > SqlParser.MAX_NESTING) {
                throw limitExceeded(token, "is nested more than " + SqlParser.MAX_NESTING + " levels deep");
            }
            if (tokens.size() > SqlParser.MAX_TOKENS) {
                throw limitExceeded(token, "has more than " + SqlParser.MAX_TOKENS + " words, values and symbols");
            }
        } while (token.form != Form.END);
        return tokens;
    }

    /** A setting's value needs no quotes, also if it is a size such as {@code 4g}. */
    private Lexeme asSettingValue(List<Lexeme> tokens, Lexeme next) {
        boolean isValue = next.form == Form.INVALID
                && Character.isDigit(sql.charAt(next.start))
                && tokens.size() > 2
                && tokens.get(0).is("SET")
                && !tokens.get(1).isAny("VAR", "VARIABLE");
        return isValue ? next.as(Form.STRING, sql.substring(next.start, next.end)) : next;
    }

    /** PostgreSQL's {@code name AS [NOT] MATERIALIZED (query)} is advice to its planner. */
    private static void dropMaterialized(List<Lexeme> tokens, Lexeme next) {
        int size = tokens.size();
        if (next.is("(") && size > 3 && tokens.get(size - 1).is("MATERIALIZED")) {
            int as = tokens.get(size - 2).is("NOT") ? size - 3 : size - 2;
            if (tokens.get(as).is("AS")) {
                tokens.subList(as + 1, size).clear();
            }
        }
    }

    /** A function in FROM may always read the tables before it, and the grammar takes it only without LATERAL. */
    private static void dropLateralBeforeFunction(List<Lexeme> tokens, Lexeme next) {
        int size = tokens.size();
        if (next.is("(")
                && size > 2
                && tokens.get(size - 2).is("LATERAL")
                && tokens.get(size - 3).isAny(",", "FROM", "JOIN")) {
            Lexeme function = tokens.get(size - 1);
            if (function.form == Form.WORD && !Keywords.isReserved(function.text)) {
                tokens.remove(size - 2);
            }
        }
    }

    void extendGrammar(GrammarExtension extension) {
        grammar.extension = extension;
    }

    public Dialect dialect() {
        return dialect;
    }

    public List<Lexeme> all() {
        return all;
    }

    public Lexeme peek() {
        return peek(0);
    }

    /** The token so far beyond the next one; -1 gives the one that was consumed last. */
    public Lexeme peek(int distance) {
        int index = (grammar.token instanceof Lexeme last ? last.index + 1 : 0) + distance;
        return all.get(Math.max(0, Math.min(index, all.size() - 1)));
    }

    public Lexeme previous() {
        return peek(-1);
    }

    public Lexeme next() {
        return (Lexeme) grammar.getNextToken();
    }

    /** Whether the given upper-case words or symbols come next, in this order. */
    public boolean at(String... sequence) {
        for (int i = 0; i < sequence.length; i++) {
            if (!peek(i).is(sequence[i])) {
                return false;
            }
        }
        return true;
    }

    /** Consumes the sequence if it comes next. */
    public boolean accept(String... sequence) {
        if (!at(sequence)) {
            return false;
        }
        for (int i = 0; i < sequence.length; i++) {
            next();
        }
        return true;
    }

    /** Consumes one of the alternatives if it comes next. */
    public boolean acceptAny(String... alternatives) {
        if (!peek().isAny(alternatives)) {
            return false;
        }
        next();
        return true;
    }

    public void expect(String... sequence) {
        for (String expected : sequence) {
            if (!accept(expected)) {
                throw expected(Character.isLetter(expected.charAt(0)) ? expected : "'" + expected + "'");
            }
        }
    }

    public String name() {
        if (!peek().isName()) {
            throw peek().form == Form.WORD
                    ? syntaxError(
                            peek(), "expected a name; " + peek().text + " is reserved, and needs quotes to be one")
                    : expected("a name");
        }
        return next().image;
    }

    /** Names joined by dots. After a dot even a reserved word is a name. */
    public List<String> path() {
        List<String> names = new ArrayList<>(List.of(name()));
        while (accept(".")) {
            names.add(peek().form == Form.WORD ? next().image : name());
        }
        return names;
    }

    public QualifiedName qualifiedName() {
        Lexeme first = peek();
        List<String> path = path();
        if (path.size() > 2) {
            throw syntaxError(first, "there is no catalog level, so write table or database.table");
        }
        return path.size() == 1 ? new QualifiedName(null, path.get(0)) : new QualifiedName(path.get(0), path.get(1));
    }

    public String string() {
        if (peek().form != Form.STRING) {
            throw expected("a string in single quotes");
        }
        StringBuilder text = new StringBuilder(next().text);
        while (peek().form == Form.STRING && dialect.has(Trait.ADJACENT_STRINGS)) {
            text.append(next().text);
        }
        return text.toString();
    }

    public int integer() {
        if (peek().kind != GrammarConstants.UNSIGNED_INTEGER_LITERAL) {
            throw expected("a whole number");
        }
        try {
            return Integer.parseInt(next().text);
        } catch (NumberFormatException e) {
            throw syntaxError(previous(), "the number is too large");
        }
    }

    /** One or more items with commas between them. */
    public <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (accept(","));
        return items;
    }

    public <T> List<T> parenthesized(Supplier<T> item) {
        expect("(");
        List<T> items = list(item);
        if (!accept(")")) {
            throw expected("',' or ')'");
        }
        return items;
    }

    public SqlNode expression() {
        return read(Grammar::Value);
    }

    /** Whether a query comes next, in parentheses or not. */
    public boolean atQuery() {
        int distance = 0;
        while (peek(distance).is("(")) {
            distance++;
        }
        return peek(distance).isAny("SELECT", "WITH", "VALUES", "TABLE");
    }

    public <T> T read(Production<T> production) {
        try {
            return production.read(grammar);
        } catch (ParseException e) {
            // Some rule accepted every token before the last one that the grammar looked at.
            Lexeme culprit = all.get(Math.min(fetched, all.size()) - 1);
            throw unexpected(culprit);
        } catch (CalciteContextException e) {
            throw syntaxError(previous(), String.valueOf((e.getCause() == null ? e : e.getCause()).getMessage()));
        }
    }

    /** The statement's text from the start of a token to the end of the one consumed last. */
    public String textSince(Lexeme first) {
        return sql.substring(first.start, previous().end);
    }

    /** As {@link #textSince}, with the comments and hints that follow. */
    public String textUpToNext(Lexeme first) {
        return sql.substring(first.start, peek().start).strip();
    }

    public SqlParserPos positionSince(Lexeme first) {
        Lexeme last = previous();
        return new SqlParserPos(first.beginLine, first.beginColumn, last.endLine, last.endColumn);
    }

    /** The error for a token that nothing accepts. The grammar may have looked further, and found the true fault. */
    public SkiffException unexpected(Lexeme token) {
        Lexeme culprit = all.get(Math.max(token.index, Math.min(fetched, all.size()) - 1));
        if (culprit.form == Form.END) {
            return syntaxError(culprit, "it is incomplete");
        }
        String refusal = MissingForms.refusal(all, culprit);
        if (refusal != null) {
            return unsupported(refusal);
        }
        String shown = Secrets.hide(sql).substring(culprit.start, Math.min(culprit.end, culprit.start + NEAR_LENGTH));
        Lexeme before = all.get(Math.max(0, culprit.index - 1));
        boolean reserved = culprit.form == Form.WORD
                && !culprit.isName()
                && before.isAny("SELECT", "AS", "FROM", "JOIN", "BY", "WHERE", ",", "(");
        return syntaxError(culprit, shown + " cannot stand here" + (reserved ? " (as a name, it needs quotes)" : ""));
    }

    public SkiffException expected(String what) {
        return syntaxError(peek(), "expected " + what);
    }

    public SkiffException syntaxError(Lexeme token, String reason) {
        return new SkiffException(ErrorCode.SYNTAX_ERROR, "Syntax error " + place(token) + ": " + reason);
    }

    public SkiffException limitExceeded(Lexeme token, String excess) {
        return new SkiffException(ErrorCode.LIMIT_EXCEEDED, "The statement " + excess + " (the limit) " + place(token));
    }

    public static SkiffException unsupported(String message) {
        return new SkiffException(ErrorCode.UNSUPPORTED, message);
    }

    public String place(SqlParserPos position) {
        return "at line " + position.getLineNum() + ", column " + position.getColumnNum();
    }

    private String place(Lexeme token) {
        String lineAndColumn = place(token.position());
        if (token.form == Form.END) {
            return lineAndColumn + ", at the end of the statement";
        }
        String near = Secrets.hide(sql).substring(token.start, Math.min(sql.length(), token.start + NEAR_LENGTH));
        return lineAndColumn + ", near \"" + near.lines().findFirst().orElse("").strip() + "\"";
    }
}
