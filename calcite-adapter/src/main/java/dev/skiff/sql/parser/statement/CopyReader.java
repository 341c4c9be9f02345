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
import org.jspecify.annotations.Nullable;

/** Reads COPY, from after its first word. */
final class CopyReader {
    private static final String MERGE_SCHEMA = "write.merge-schema";

    private final Tokens tokens;
    private final QueryReader queries;
    private final Map<String, String> options = new LinkedHashMap<>();
    private List<String> partitionBy = List.of();

    CopyReader(Tokens tokens, QueryReader queries) {
        this.tokens = tokens;
        this.queries = queries;
    }

    Statement read() {
        if (tokens.accept("INTO")) {
            return new CopyIntoReader(tokens, queries).read();
        }
        if (tokens.accept("(")) {
            SqlNode query = queries.select().query();
            tokens.expect(")", "TO");
            return export(query);
        }
        QualifiedName name = tokens.qualifiedName();
        Map<String, String> hints = Hints.take(tokens);
        List<String> columns = tokens.at("(") ? tokens.parenthesized(tokens::name) : null;
        if (tokens.accept("FROM")) {
            return load(name, new LinkedHashMap<>(hints), columns);
        }
        if (!tokens.accept("TO")) {
            throw tokens.expected("FROM or TO");
        }
        return export(rowsOf(name, hints, columns));
    }

    /** The query for the named columns of a table, or for all. */
    static SqlNode rowsOf(QualifiedName name, Map<String, String> hints, @Nullable List<String> columns) {
        SqlIdentifier table =
                name.database() == null ? Nodes.name(name.name()) : Nodes.name(name.database(), name.name());
        List<SqlIdentifier> items = columns == null
                ? List.of(SqlIdentifier.star(Nodes.NOWHERE))
                : columns.stream().map(Nodes::name).toList();
        return Nodes.select(items, Nodes.table(table, hints), null);
    }

    private Statement load(QualifiedName name, Map<String, String> hints, @Nullable List<String> columns) {
        String file = tokens.string();
        readOptions(false);
        // These are about the table and not the file, so they are hints wherever they stand.
        options.forEach((key, value) -> {
            if (key.startsWith(MERGE_SCHEMA)) {
                Hints.put(hints, key, value);
            }
        });
        options.keySet().removeIf(key -> key.startsWith(MERGE_SCHEMA));
        return new Statement.CopyFrom(new Statement.Target(name, hints, name.name()), columns, file, options);
    }

    private Statement export(SqlNode query) {
        String place = tokens.string();
        readOptions(true);
        return new Statement.CopyTo(query, place, options, partitionBy, null);
    }

    /** As a table's options, or as PostgreSQL and DuckDB have them: {@code (FORMAT csv, HEADER, PARTITION_BY (a, b))}. */
    private void readOptions(boolean isExport) {
        if (tokens.accept("WITH") || tokens.at("(")) {
            tokens.parenthesized(() -> addOption(isExport));
        }
    }

    private String addOption(boolean isExport) {
        String key = (tokens.accept("NULL") ? "null" : DefinitionReader.key(tokens)).toLowerCase(Locale.ROOT);
        boolean valued = tokens.accept("=") || !tokens.peek().isAny(",", ")");
        if (!isExport || !key.matches("partition[-_]by")) {
            Hints.put(options, key, valued ? DefinitionReader.value(tokens) : "true");
        } else if (!partitionBy.isEmpty()) {
            throw tokens.syntaxError(tokens.previous(), "PARTITION_BY is given twice");
        } else if (tokens.at("(")) {
            partitionBy = tokens.parenthesized(() -> DefinitionReader.value(tokens));
        } else {
            partitionBy = List.of(DefinitionReader.value(tokens).strip().split("\\s*,\\s*", -1));
        }
        return key;
    }
}
