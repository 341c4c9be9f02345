package dev.skiff.sql.parser.statement;

import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.Column;
import dev.skiff.sql.parser.Statement.IfExists;
import dev.skiff.sql.parser.Statement.Like;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.TypeReader;
import dev.skiff.sql.parser.lexer.Hints;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.sql.parser.query.QueryReader;
import dev.skiff.storage.catalog.TemporaryDatabase;
import dev.skiff.storage.type.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Reads one CREATE TABLE, from after the table's name. Flink's and Spark's clauses may come in any order. */
final class TableReader {
    private final Tokens tokens;
    private final QueryReader queries;
    private final List<Column> columns = new ArrayList<>();
    private final List<String> columnNames = new ArrayList<>();
    private final List<String> primaryKey = new ArrayList<>();
    private final List<String> partitionKeys = new ArrayList<>();
    private final Map<String, String> options = new LinkedHashMap<>();
    private @Nullable String comment;
    private @Nullable Like like;

    TableReader(Tokens tokens, QueryReader queries) {
        this.tokens = tokens;
        this.queries = queries;
    }

    Statement read(QualifiedName name, IfExists ifExists) {
        if (!tokens.atQuery() && tokens.accept("(")) {
            do {
                element();
            } while (tokens.accept(","));
            if (!tokens.accept(")")) {
                throw tokens.expected("',' or ')'");
            }
        }
        boolean more = true;
        while (more) {
            more = clause();
        }
        if (TemporaryDatabase.NAME.equals(name.database())) {
            finishTemporary();
        }
        SqlNode query =
                tokens.accept("AS") || tokens.at("SELECT") ? queries.select().query() : null;
        boolean withData = tokens.accept("WITH", "DATA") || !tokens.accept("WITH", "NO", "DATA");
        if (!columnNames.isEmpty() && (query == null || !columns.isEmpty())) {
            throw tokens.syntaxError(tokens.peek(), "the column " + columnNames.get(0) + " needs a type");
        }
        if (query == null && like == null && columns.isEmpty()) {
            if (!options.getOrDefault("type", "table").equalsIgnoreCase("table")) {
                throw Tokens.unsupported("A table with 'type' = '" + options.get("type") + "' cannot be created");
            }
            throw tokens.expected("the columns in parentheses, AS and a query, or LIKE and a table");
        }
        return new Statement.CreateTable(
                name,
                ifExists,
                columns,
                columnNames,
                primaryKey,
                partitionKeys,
                comment,
                options,
                like,
                query,
                withData);
    }

    /** In Flink, most temporary tables stand for data that lies elsewhere. An empty table in their place would mislead. */
    private void finishTemporary() {
        if (options.containsKey("connector") || options.containsKey("path")) {
            throw Tokens.unsupported(
                    "A temporary table holds its own rows, and takes no 'connector' or 'path'; read other data"
                            + " with a table function, such as read_csv or read_jdbc");
        }
        if (tokens.accept("ON", "COMMIT") && !tokens.accept("PRESERVE", "ROWS")) {
            throw Tokens.unsupported("ON COMMIT takes only PRESERVE ROWS: a temporary table ends with its connection");
        }
    }

    private void element() {
        if (tokens.at("CONSTRAINT") && tokens.peek(2).isAny("PRIMARY", "UNIQUE", "FOREIGN", "CHECK")) {
            tokens.next();
            tokens.name();
        }
        if (tokens.accept("PRIMARY", "KEY")) {
            setPrimaryKey(tokens.parenthesized(tokens::name));
            acceptEnforcement(tokens);
        } else if (tokens.accept("LIKE")) {
            like = like();
        } else if (tokens.at("FOREIGN", "KEY") || tokens.at("UNIQUE", "(") || tokens.at("CHECK", "(")) {
            throw unsupportedConstraint(tokens);
        } else if (tokens.peek(1).isAny(",", ")")) {
            columnNames.add(tokens.name());
        } else {
            refuseFlinkColumn(tokens);
            columns.add(column(tokens, tokens.name(), name -> setPrimaryKey(List.of(name))));
        }
    }

    static void refuseFlinkColumn(Tokens tokens) {
        if (tokens.at("WATERMARK", "FOR") || tokens.peek(1).is("AS")) {
            throw Tokens.unsupported("Computed columns and watermarks belong to Flink, and are not supported");
        }
    }

    /** Reads a column's type and what follows it. If that says PRIMARY KEY, {@code asKey} gets the name. */
    static Column column(Tokens tokens, String name, Consumer<String> asKey) {
        Field field = new Field(name, TypeReader.columnType(tokens));
        SqlNode defaultValue = null;
        while (true) {
            if (tokens.accept("CONSTRAINT")) {
                tokens.name();
            } else if (tokens.accept("NOT", "NULL")) {
                field = field.withNullable(false);
            } else if (tokens.accept("COMMENT")) {
                field = field.withComment(tokens.string());
            } else if (defaultValue == null && tokens.accept("DEFAULT")) {
                defaultValue = tokens.expression();
            } else if (tokens.accept("PRIMARY", "KEY")) {
                acceptEnforcement(tokens);
                asKey.accept(name);
            } else if (tokens.peek()
                    .isAny("UNIQUE", "CHECK", "REFERENCES", "GENERATED", "AUTO_INCREMENT", "METADATA")) {
                throw unsupportedConstraint(tokens);
            } else if (!tokens.accept("NULL")) {
                return new Column(field, defaultValue);
            }
        }
    }

    private static void acceptEnforcement(Tokens tokens) {
        if (!tokens.accept("NOT", "ENFORCED")) {
            tokens.accept("ENFORCED");
        }
    }

    private static RuntimeException unsupportedConstraint(Tokens tokens) {
        return Tokens.unsupported(tokens.peek().text
                + " is not supported: a Paimon table has only a primary key, NOT NULL and constant defaults");
    }

    private void setPrimaryKey(List<String> names) {
        if (!primaryKey.isEmpty()) {
            throw tokens.syntaxError(
                    tokens.previous(), "a table has one primary key; write PRIMARY KEY (a, b) for several columns");
        }
        primaryKey.addAll(names);
    }

    private boolean clause() {
        if (tokens.accept("COMMENT")) {
            comment = tokens.string();
        } else if (tokens.accept("PARTITIONED", "BY") || tokens.accept("PARTITION", "BY")) {
            partitionKeys.addAll(tokens.parenthesized(this::partitionKey));
        } else if (tokens.peek(1).is("(") && tokens.acceptAny("WITH", "TBLPROPERTIES", "OPTIONS")) {
            DefinitionReader.options(tokens).forEach((key, value) -> Hints.put(options, key, value));
        } else if (tokens.accept("USING")) {
            String format = tokens.name();
            if (!format.equalsIgnoreCase("paimon")) {
                throw Tokens.unsupported("USING " + format + " is not supported: every table is a Paimon table, whose"
                        + " files are chosen with the option 'file.format'");
            }
        } else if (tokens.accept("LIKE")) {
            like = like();
        } else if (tokens.at("CLUSTER", "BY")) {
            throw Tokens.unsupported("CLUSTER BY is not supported for a table; set its option 'clustering.columns'");
        } else if (tokens.peek().isAny("LOCATION", "CLUSTERED", "DISTRIBUTED", "STORED")) {
            throw Tokens.unsupported(
                    tokens.peek().text + " is not supported: a table lies in its database's folder, and"
                            + " the options 'bucket', 'bucket-key' and 'file.format' say how");
        } else {
            return false;
        }
        return true;
    }

    /** As in Hive and Spark, a partition column may be declared here. */
    private String partitionKey() {
        String name = tokens.name();
        if (tokens.at("(")) {
            throw Tokens.unsupported("A table is partitioned by columns, not by expressions such as " + name + "(...)");
        }
        if (tokens.peek().form == Form.WORD) {
            columns.add(column(tokens, name, key -> setPrimaryKey(List.of(key))));
        }
        return name;
    }

    private Like like() {
        Like parts = new Like(tokens.qualifiedName(), true, true, true, true, true, true);
        boolean parenthesized = tokens.accept("(");
        while (tokens.acceptAny("INCLUDING", "EXCLUDING", "OVERWRITING")) {
            boolean wanted = !tokens.previous().is("EXCLUDING");
            if (!tokens.acceptAny(
                    "ALL", "CONSTRAINTS", "PARTITIONS", "OPTIONS", "GENERATED", "METADATA", "WATERMARKS")) {
                throw tokens.expected("ALL, CONSTRAINTS, PARTITIONS or OPTIONS");
            }
            Lexeme part = tokens.previous();
            parts = new Like(
                    parts.name(),
                    part.isAny("ALL", "CONSTRAINTS") ? wanted : parts.key(),
                    part.isAny("ALL", "PARTITIONS") ? wanted : parts.partitions(),
                    part.isAny("ALL", "OPTIONS") ? wanted : parts.options(),
                    part.isAny("ALL", "GENERATED") ? wanted : parts.generated(),
                    part.isAny("ALL", "METADATA") ? wanted : parts.metadata(),
                    part.isAny("ALL", "WATERMARKS") ? wanted : parts.watermarks());
        }
        if (parenthesized) {
            tokens.expect(")");
        }
        return parts;
    }
}
