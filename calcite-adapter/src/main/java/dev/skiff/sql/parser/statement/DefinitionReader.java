package dev.skiff.sql.parser.statement;

import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.IfExists;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.lexer.Hints;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.sql.parser.query.QueryReader;
import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.TemporaryDatabase;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;

/** Reads CREATE and DROP, each from after its first word. */
final class DefinitionReader {
    private final Tokens tokens;
    private final QueryReader queries;

    DefinitionReader(Tokens tokens, QueryReader queries) {
        this.tokens = tokens;
        this.queries = queries;
    }

    Statement create() {
        boolean replace = tokens.accept("OR", "REPLACE");
        boolean temporary = acceptTemporary();
        if (tokens.accept("TABLE")) {
            IfExists ifExists = ifExists(replace);
            return new TableReader(tokens, queries).read(name(temporary), ifExists);
        }
        if (tokens.accept("VIEW")) {
            return view(replace, temporary);
        }
        if (!replace && !temporary && tokens.acceptAny("DATABASE", "SCHEMA", "NAMESPACE")) {
            return database();
        }
        throw unknownKind("CREATE");
    }

    Statement replace() {
        tokens.expect("TABLE");
        return new TableReader(tokens, queries).read(name(false), IfExists.MUST_REPLACE);
    }

    private String databaseName() {
        String name = tokens.name();
        if (tokens.at(".")) {
            throw tokens.syntaxError(tokens.previous(), "there is no catalog level, so write the database alone");
        }
        return name;
    }

    private IfExists ifExists(boolean replace) {
        return replace ? IfExists.REPLACE : tokens.accept("IF", "NOT", "EXISTS") ? IfExists.SKIP : IfExists.FAIL;
    }

    private Statement database() {
        IfExists ifExists = ifExists(false);
        String name = databaseName();
        Map<String, String> properties = new LinkedHashMap<>();
        while (true) {
            if (tokens.accept("COMMENT")) {
                properties.put(Catalog.COMMENT, tokens.string());
            } else if (tokens.accept("LOCATION")) {
                properties.put(Catalog.LOCATION, tokens.string());
            } else if (tokens.accept("WITH")) {
                properties.putAll(databaseOptions());
            } else {
                return new Statement.CreateDatabase(name, ifExists, properties);
            }
        }
    }

    private Map<String, String> databaseOptions() {
        tokens.acceptAny("DBPROPERTIES", "PROPERTIES");
        return options(tokens);
    }

    private Statement view(boolean replace, boolean temporary) {
        IfExists ifExists = ifExists(replace);
        QualifiedName name = name(temporary);
        List<String> columnNames = tokens.at("(") ? tokens.parenthesized(tokens::name) : List.of();
        if (tokens.at("USING")) {
            throw Tokens.unsupported(
                    "A view USING a source is not supported; write AS SELECT * FROM and a table function,"
                            + " such as read_csv or read_jdbc");
        }
        tokens.expect("AS");
        Lexeme first = tokens.peek();
        SqlNode query = queries.select().query();
        if (tokens.all().stream().anyMatch(token -> token.is("?"))) {
            throw tokens.syntaxError(first, "the query of a view cannot have parameters");
        }
        // Up to the next token, so that a hint after the last table stays in the text.
        return new Statement.CreateView(
                name, ifExists, columnNames, query, tokens.textUpToNext(first), tokens.dialect());
    }

    Statement drop() {
        boolean temporary = acceptTemporary();
        if (tokens.acceptAny("VARIABLE", "VAR")) {
            return new VariableReader(tokens).drop(tokens.accept("IF", "EXISTS"));
        }
        if (!temporary && tokens.acceptAny("DATABASE", "SCHEMA", "NAMESPACE")) {
            boolean ifExists = tokens.accept("IF", "EXISTS");
            String name = databaseName();
            return new Statement.DropDatabase(name, ifExists, !tokens.accept("RESTRICT") && tokens.accept("CASCADE"));
        }
        if (!tokens.acceptAny("TABLE", "VIEW")) {
            throw unknownKind("DROP");
        }
        boolean view = tokens.previous().is("VIEW");
        boolean ifExists = tokens.accept("IF", "EXISTS");
        List<QualifiedName> names = tokens.list(() -> name(temporary));
        // Nothing depends on a table or view: a view finds its tables anew at each use.
        tokens.acceptAny("CASCADE", "RESTRICT", "PURGE");
        return view ? new Statement.DropViews(names, ifExists) : new Statement.DropTables(names, ifExists);
    }

    private boolean acceptTemporary() {
        if (tokens.at("GLOBAL")) {
            throw Tokens.unsupported("GLOBAL is not supported: a temporary table or view belongs to one connection");
        }
        if (tokens.peek(1).isAny("TEMPORARY", "TEMP")) {
            tokens.accept("LOCAL");
        }
        return tokens.acceptAny("TEMPORARY", "TEMP");
    }

    private QualifiedName name(boolean temporary) {
        QualifiedName name = tokens.qualifiedName();
        if (!temporary) {
            return name;
        }
        if (name.database() != null && !name.database().equalsIgnoreCase(QualifiedName.TEMP)) {
            throw Tokens.unsupported(
                    "A temporary table or view is in no database, so name it " + name.name() + " and not " + name);
        }
        return new QualifiedName(TemporaryDatabase.NAME, name.name());
    }

    private RuntimeException unknownKind(String verb) {
        Lexeme kind = tokens.peek();
        if (kind.isAny("INDEX", "UNIQUE")) {
            return Tokens.unsupported(
                    "Indexes are not supported: rows are found by partition, primary key and statistics");
        }
        if (kind.isAny("FUNCTION", "PROCEDURE", "TRIGGER", "SEQUENCE", "CATALOG", "MATERIALIZED", "EXTERNAL", "TYPE")) {
            return Tokens.unsupported(
                    verb + " " + kind.text + " is not supported; there are databases, tables and views");
        }
        return tokens.expected("TABLE, VIEW or DATABASE");
    }

    /** Reads {@code ('key' = 'value', ...)}. */
    static Map<String, String> options(Tokens tokens) {
        Map<String, String> options = new LinkedHashMap<>();
        if (!tokens.accept("(", ")")) {
            for (Map.Entry<String, String> option : tokens.parenthesized(() -> option(tokens))) {
                Hints.put(options, option.getKey(), option.getValue());
            }
        }
        return options;
    }

    private static Map.Entry<String, String> option(Tokens tokens) {
        String key = key(tokens);
        tokens.accept("=");
        return Map.entry(key, value(tokens));
    }

    /** The key of an option or setting: a string, or words joined by dots and hyphens. */
    static String key(Tokens tokens) {
        if (tokens.peek().form == Form.STRING) {
            return tokens.string();
        }
        StringBuilder key = new StringBuilder(tokens.name());
        while (tokens.peek().isAny(".", "-") && tokens.peek(1).form == Form.WORD) {
            key.append(tokens.next().text).append(tokens.next().image);
        }
        return key.toString();
    }

    /** The value of an option or setting: a string, a number or a word. */
    static String value(Tokens tokens) {
        String sign = tokens.accept("-") ? "-" : "";
        if (!Hints.isText(tokens.peek())) {
            throw tokens.expected("a value in single quotes");
        }
        return sign + tokens.next().image;
    }
}
