package dev.skiff.sql.parser.statement;

import dev.skiff.sql.parser.FileFormatClause;
import dev.skiff.sql.parser.LoadClauses;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.lexer.Hints;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.sql.parser.query.QueryReader;
import dev.skiff.sql.transfer.load.OnError;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Reads Paimon's COPY INTO, from after those words. Its clauses may come in any order. */
final class CopyIntoReader {
    private static final Pattern ESCAPE = Pattern.compile("\\\\[ntr\\\\']|''");

    private final Tokens tokens;
    private final QueryReader queries;
    private final Set<String> seen = new HashSet<>();
    private @Nullable FileFormatClause format;

    CopyIntoReader(Tokens tokens, QueryReader queries) {
        this.tokens = tokens;
        this.queries = queries;
    }

    Statement read() {
        return tokens.peek().form == Form.STRING ? export() : load();
    }

    private Statement load() {
        QualifiedName name = tokens.qualifiedName();
        Statement.Target target = new Statement.Target(name, Hints.take(tokens), name.name());
        List<String> columns = tokens.at("(") ? tokens.parenthesized(tokens::name) : null;
        tokens.expect("FROM");
        String place = tokens.string();
        String pattern = null;
        boolean force = false;
        OnError onError = OnError.ABORT_STATEMENT;
        while (true) {
            if (clause("PATTERN", "=")) {
                pattern = escapedString();
            } else if (clause("FORCE", "=")) {
                force = flag();
            } else if (clause("ON_ERROR", "=")) {
                onError = onError();
            } else if (!acceptFormat()) {
                return new Statement.CopyInto(
                        target,
                        columns,
                        place,
                        new LoadClauses(end("PATTERN, FORCE or ON_ERROR"), pattern, force, onError));
            }
        }
    }

    private OnError onError() {
        Lexeme token = tokens.peek();
        String word = DefinitionReader.value(tokens);
        return Stream.of(OnError.values())
                .filter(choice -> choice.name().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> tokens.syntaxError(token, "expected ABORT_STATEMENT, CONTINUE or SKIP_FILE"));
    }

    private Statement export() {
        String folder = tokens.string();
        tokens.expect("FROM");
        SqlNode query;
        if (tokens.accept("(")) {
            query = queries.select().query();
            tokens.expect(")");
        } else {
            query = CopyReader.rowsOf(tokens.qualifiedName(), Hints.take(tokens), null);
        }
        boolean overwrite = false;
        List<String> partitionBy = List.of();
        while (true) {
            if (clause("OVERWRITE", "=")) {
                overwrite = flag();
            } else if (clause("PARTITION", "BY")) {
                partitionBy = tokens.parenthesized(tokens::name);
            } else if (!acceptFormat()) {
                return new Statement.CopyTo(
                        query,
                        folder,
                        Map.of("overwrite", String.valueOf(overwrite)),
                        partitionBy,
                        end("OVERWRITE or PARTITION BY"));
            }
        }
    }

    private boolean clause(String word, String next) {
        if (!tokens.accept(word)) {
            return false;
        }
        if (!seen.add(word)) {
            throw tokens.syntaxError(tokens.previous(), word + " is given twice");
        }
        tokens.expect(next);
        return true;
    }

    private FileFormatClause end(String otherClauses) {
        if (tokens.peek().form == Form.WORD) {
            throw tokens.expected("FILE_FORMAT, " + otherClauses);
        }
        if (format == null) {
            throw tokens.expected("FILE_FORMAT = (TYPE = ...)");
        }
        return format;
    }

    private boolean acceptFormat() {
        if (!clause("FILE_FORMAT", "=")) {
            return false;
        }
        Lexeme start = tokens.peek();
        Map<String, List<String>> options = new LinkedHashMap<>();
        tokens.parenthesized(() -> addOption(options));
        List<String> type = options.remove("TYPE");
        if (type == null || type.size() > 1) {
            throw tokens.syntaxError(start, "FILE_FORMAT must have one TYPE");
        }
        format = new FileFormatClause(type.get(0).toUpperCase(Locale.ROOT).replace('-', '_'), options);
        return true;
    }

    private String addOption(Map<String, List<String>> options) {
        Lexeme start = tokens.peek();
        String key = DefinitionReader.key(tokens).toUpperCase(Locale.ROOT).replace('-', '_');
        tokens.expect("=");
        if (options.put(key, tokens.at("(") ? tokens.parenthesized(this::value) : List.of(value())) != null) {
            throw tokens.syntaxError(start, "the FILE_FORMAT option " + key + " is given twice");
        }
        return key;
    }

    private String value() {
        return tokens.peek().form == Form.STRING ? escapedString() : DefinitionReader.value(tokens);
    }

    /** As Paimon reads it: a backslash before n, t, r, a quote or itself is an escape, and any other stays, as patterns need. */
    private String escapedString() {
        Lexeme token = tokens.peek();
        String plain = tokens.string();
        String written = tokens.textSince(token);
        if (!written.startsWith("'")) {
            return plain;
        }
        return ESCAPE.matcher(written.substring(1, written.length() - 1))
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group().startsWith("\\") ? escape.group().translateEscapes() : "'"));
    }

    private boolean flag() {
        if (!tokens.acceptAny("TRUE", "FALSE")) {
            throw tokens.expected("TRUE or FALSE");
        }
        return tokens.previous().is("TRUE");
    }
}
