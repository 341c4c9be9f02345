package dev.skiff.sql.parser;

import dev.skiff.sql.parser.dialect.Dialect;
import dev.skiff.sql.parser.lexer.Hints;
import dev.skiff.sql.parser.lexer.Keywords;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.sql.parser.query.QueryReader;
import dev.skiff.sql.parser.statement.StatementReader;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;

/** Parses one statement. */
public final class SqlParser {
    /** The most characters in a statement. */
    public static final int MAX_LENGTH = 32_000_000;
    /** The most words, values and symbols in a statement. */
    public static final int MAX_TOKENS = 2_000_000;
    /** The most brackets and CASE expressions inside one another. */
    static final int MAX_NESTING = 200;
    /** The most operators in a row, not counting AND, OR and one kind of UNION. */
    public static final int MAX_CHAIN = 500;

    /** The most tables in one FROM. */
    public static final int MAX_JOINED = 100;

    static final int MAX_TYPE_NESTING = 50;

    /** A statement, the number of its {@code ?} marks, and a warning for each part of its text that has no effect. */
    public record Parsed(Statement statement, int parameterCount, List<String> warnings) {}

    private SqlParser() {}

    public static Parsed parse(String sql, Dialect dialect) {
        return readWhole(sql, dialect, (tokens, queries) -> {
            List<String> warnings = Hints.warnings(tokens);
            Statement statement = new StatementReader(tokens, queries).statement();
            queries.checkStreams(statement);
            return new Parsed(
                    statement,
                    (int) tokens.all().stream().filter(token -> token.is("?")).count(),
                    warnings);
        });
    }

    public static SqlNode parseExpression(String sql, Dialect dialect) {
        return readWhole(sql, dialect, (tokens, queries) -> tokens.expression());
    }

    public static DataType parseType(String sql) {
        return readWhole(sql, Dialect.SKIFF, (tokens, queries) -> TypeReader.castType(tokens));
    }

    public static QualifiedName parseName(String sql) {
        return readWhole(sql, Dialect.SKIFF, (tokens, queries) -> tokens.qualifiedName());
    }

    private static <T> T readWhole(String sql, Dialect dialect, BiFunction<Tokens, QueryReader, T> reader) {
        Tokens tokens = new Tokens(sql, dialect);
        QueryReader queries = new QueryReader(tokens);
        tokens.extendGrammar(new GrammarExtension(tokens, queries));
        T result = reader.apply(tokens, queries);
        boolean terminated = false;
        while (tokens.accept(";")) {
            terminated = true;
        }
        if (tokens.peek().form != Form.END) {
            throw terminated
                    ? tokens.syntaxError(tokens.peek(), "only one statement can be run at a time")
                    : tokens.unexpected(tokens.peek());
        }
        Hints.checkAllTaken(tokens);
        return result;
    }

    public static SqlNode parseQuery(String sql, Dialect dialect) {
        if (parse(sql, dialect).statement() instanceof Statement.Select select) {
            return select.query();
        }
        throw new SkiffException(ErrorCode.INVALID_STATEMENT, "This is not a query: " + sql);
    }

    /** The words, in upper case, that need quotes to be names. */
    public static Set<String> reservedWords() {
        return Stream.concat(Keywords.RESERVED.stream(), Keywords.NILADIC.stream())
                .collect(Collectors.toUnmodifiableSet());
    }

    /** The name in backticks. */
    public static String quoteName(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    /** The text as a string literal. */
    public static String quoteText(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
