package dev.skiff.sql.parser.statement;

import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.lexer.Hints;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.parser.query.QueryReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** Reads COPY, from after its first word. */
final class CopyReader {
    private final Tokens tokens;
    private final QueryReader queries;

    CopyReader(Tokens tokens, QueryReader queries) {
        this.tokens = tokens;
        this.queries = queries;
    }

    Statement read() {
        if (tokens.accept("(")) {
            SqlNode query = queries.select().query();
            tokens.expect(")", "TO");
            return new Statement.CopyTo(query, tokens.string(), options());
        }
        QualifiedName name = tokens.qualifiedName();
        Map<String, String> hints = Hints.take(tokens);
        List<String> columns = tokens.at("(") ? tokens.parenthesized(tokens::name) : null;
        if (tokens.accept("FROM")) {
            return new Statement.CopyFrom(
                    new Statement.Target(name, hints, name.name()), columns, tokens.string(), options());
        }
        if (!tokens.accept("TO")) {
            throw tokens.expected("FROM or TO");
        }
        SqlIdentifier table =
                name.database() == null ? Nodes.name(name.name()) : Nodes.name(name.database(), name.name());
        List<SqlIdentifier> items = columns == null
                ? List.of(SqlIdentifier.star(Nodes.NOWHERE))
                : columns.stream().map(Nodes::name).toList();
        return new Statement.CopyTo(Nodes.select(items, Nodes.table(table, hints), null), tokens.string(), options());
    }

    /** As a table's options, or as PostgreSQL has them: {@code (FORMAT csv, HEADER)}. */
    private Map<String, String> options() {
        Map<String, String> options = new LinkedHashMap<>();
        if (tokens.accept("WITH") || tokens.at("(")) {
            tokens.parenthesized(this::option)
                    .forEach(option -> Hints.put(options, option.getKey(), option.getValue()));
        }
        return options;
    }

    private Map.Entry<String, String> option() {
        String key = (tokens.accept("NULL") ? "null" : DefinitionReader.key(tokens)).toLowerCase(Locale.ROOT);
        boolean valued = tokens.accept("=") || !tokens.peek().isAny(",", ")");
        return Map.entry(key, valued ? DefinitionReader.value(tokens) : "true");
    }
}
