package dev.skiff.sql.parser.statement;

import dev.skiff.sql.parser.Alteration;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.Assignment;
import dev.skiff.sql.parser.Statement.Column;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.TypeReader;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.storage.schema.evolution.SchemaChange.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads one ALTER TABLE, in Flink's, Spark's or the standard's words, or one COMMENT ON. */
final class AlterReader {
    private final Tokens tokens;
    private final List<Alteration> alterations = new ArrayList<>();

    AlterReader(Tokens tokens) {
        this.tokens = tokens;
    }

    Statement commentOn() {
        tokens.expect("ON");
        if (tokens.accept("TABLE")) {
            QualifiedName table = tokens.qualifiedName();
            return new Statement.AlterTable(table, false, List.of(new Alteration.SetComment(commentText())));
        }
        if (!tokens.accept("COLUMN")) {
            throw tokens.expected("TABLE or COLUMN");
        }
        Lexeme first = tokens.peek();
        List<String> path = tokens.path();
        if (path.size() < 2) {
            throw tokens.syntaxError(first, "expected table.column");
        }
        int qualifiers = Math.min(2, path.size() - 1);
        QualifiedName table = new QualifiedName(qualifiers == 2 ? path.get(0) : null, path.get(qualifiers - 1));
        Alteration comment = new Alteration.SetColumnComment(path.subList(qualifiers, path.size()), commentText());
        return new Statement.AlterTable(table, false, List.of(comment));
    }

    private @Nullable String commentText() {
        tokens.expect("IS");
        return tokens.accept("NULL") ? null : tokens.string();
    }

    Statement alter() {
        if (tokens.peek().isAny("VIEW", "DATABASE", "SCHEMA", "NAMESPACE", "FUNCTION", "CATALOG", "MATERIALIZED")) {
            throw Tokens.unsupported("ALTER " + tokens.peek().text
                    + " is not supported; only tables can be altered, and" + " CREATE OR REPLACE VIEW changes a view");
        }
        tokens.expect("TABLE");
        boolean ifExists = tokens.accept("IF", "EXISTS");
        QualifiedName table = tokens.qualifiedName();
        if (!tokens.peek(2).is("TO") && tokens.accept("RENAME", "TO")) {
            return new Statement.RenameTable(table, ifExists, tokens.qualifiedName());
        }
        boolean mustExist = tokens.accept("DROP", "PARTITION", "(");
        if (mustExist || tokens.accept("DROP", "IF", "EXISTS", "PARTITION", "(")) {
            return dropPartitions(table, mustExist);
        }
        if (TagReader.isNext(tokens)) {
            return new TagReader(tokens, table).read();
        }
        do {
            action();
        } while (tokens.accept(","));
        return new Statement.AlterTable(table, ifExists, alterations);
    }

    private Statement dropPartitions(QualifiedName table, boolean mustExist) {
        List<List<Assignment>> partitions = new ArrayList<>();
        do {
            partitions.add(tokens.list(() -> {
                String column = tokens.name();
                tokens.expect("=");
                return new Assignment(column, tokens.expression());
            }));
            tokens.expect(")");
        } while (tokens.accept(",", "PARTITION", "("));
        tokens.accept("PURGE");
        return new Statement.Truncate(new Statement.Target(table, Map.of(), table.name()), partitions, mustExist);
    }

    private void action() {
        if (tokens.peek().isAny("ADD", "DROP", "MODIFY")
                && (tokens.peek(1).is("CONSTRAINT")
                        || (tokens.peek(1).is("PRIMARY") && tokens.peek(2).is("KEY")))) {
            throw Tokens.unsupported("A table's primary key cannot be changed, and it has no other constraints; make a"
                    + " new table with CREATE TABLE ... AS SELECT");
        }
        if (tokens.at("ADD", "PARTITION", "(") || tokens.at("ADD", "IF", "NOT", "EXISTS", "PARTITION")) {
            throw Tokens.unsupported("ADD PARTITION is not supported: a partition comes with its first row");
        }
        if (tokens.accept("ADD")) {
            acceptColumnWord();
            boolean ifNotExists = tokens.accept("IF", "NOT", "EXISTS");
            oneOrMore(() -> add(ifNotExists));
        } else if (tokens.accept("DROP")) {
            acceptColumnWord();
            boolean ifExists = tokens.accept("IF", "EXISTS");
            oneOrMore(() -> alterations.add(new Alteration.DropColumn(tokens.path(), ifExists)));
            tokens.acceptAny("CASCADE", "RESTRICT");
        } else if (tokens.accept("MODIFY")) {
            acceptColumnWord();
            oneOrMore(() -> redefine(tokens.path()));
        } else if (tokens.accept("RENAME")) {
            acceptColumnWord();
            List<String> path = tokens.path();
            tokens.expect("TO");
            alterations.add(new Alteration.RenameColumn(path, tokens.name()));
        } else if (tokens.acceptAny("ALTER", "CHANGE")) {
            acceptColumnWord();
            alterColumn(tokens.path());
        } else if (tokens.accept("SET", "COMMENT") || tokens.accept("COMMENT")) {
            alterations.add(new Alteration.SetComment(tokens.string()));
        } else if (tokens.accept("SET")) {
            tokens.acceptAny("TBLPROPERTIES", "OPTIONS");
            alterations.add(new Alteration.SetOptions(DefinitionReader.options(tokens)));
        } else if (tokens.accept("RESET") || tokens.accept("UNSET", "TBLPROPERTIES")) {
            tokens.accept("IF", "EXISTS");
            alterations.add(new Alteration.ResetOptions(tokens.parenthesized(() -> DefinitionReader.key(tokens))));
        } else {
            throw tokens.expected("ADD, DROP, RENAME, MODIFY, ALTER COLUMN, SET or RESET");
        }
    }

    private void acceptColumnWord() {
        if (tokens.peek(1).form != Form.END) {
            tokens.acceptAny("COLUMN", "COLUMNS");
        }
    }

    /** Columns in parentheses, or without them up to the next action. */
    private void oneOrMore(Runnable column) {
        boolean parenthesized = tokens.accept("(");
        do {
            TableReader.refuseFlinkColumn(tokens);
            column.run();
        } while ((parenthesized || !startsAction(tokens.peek(1))) && tokens.accept(","));
        if (parenthesized) {
            tokens.expect(")");
        }
    }

    private static boolean startsAction(Lexeme token) {
        return token.isAny("ADD", "DROP", "MODIFY", "RENAME", "ALTER", "CHANGE", "SET", "RESET", "UNSET");
    }

    private void add(boolean ifNotExists) {
        List<String> path = tokens.path();
        alterations.add(
                new Alteration.AddColumn(path.subList(0, path.size() - 1), column(path), position(), ifNotExists));
    }

    /** As in Flink, a redefinition without a comment keeps the old one. */
    private void redefine(List<String> path) {
        Column column = column(path);
        alterations.add(new Alteration.SetType(path, column.field().type()));
        alterations.add(new Alteration.SetNullable(path, column.field().nullable(), false));
        if (column.field().comment() != null) {
            alterations.add(new Alteration.SetColumnComment(path, column.field().comment()));
        }
        if (column.defaultValue() != null) {
            alterations.add(new Alteration.SetDefault(path, column.defaultValue()));
        }
        acceptPosition(path);
    }

    private Column column(List<String> path) {
        return TableReader.column(tokens, path.get(path.size() - 1), name -> {
            throw Tokens.unsupported("A table's primary key cannot be changed, so " + name + " cannot become one");
        });
    }

    private void alterColumn(List<String> path) {
        int before = alterations.size();
        if (tokens.accept("TYPE") || tokens.accept("SET", "DATA", "TYPE")) {
            alterations.add(new Alteration.SetType(path, TypeReader.columnType(tokens)));
        }
        if (tokens.accept("SET", "NOT", "NULL") || tokens.accept("DROP", "NOT", "NULL")) {
            alterations.add(new Alteration.SetNullable(path, tokens.peek(-3).is("DROP"), true));
        } else if (tokens.accept("SET", "DEFAULT")) {
            alterations.add(new Alteration.SetDefault(path, tokens.expression()));
        } else if (tokens.accept("DROP", "DEFAULT")) {
            alterations.add(new Alteration.SetDefault(path, null));
        }
        if (tokens.accept("COMMENT")) {
            alterations.add(new Alteration.SetColumnComment(path, tokens.string()));
        }
        acceptPosition(path);
        if (alterations.size() > before) {
            return;
        }
        // Hive's CHANGE old new type.
        if (!tokens.peek().isName() || tokens.peek(1).form != Form.WORD) {
            throw tokens.expected("TYPE, COMMENT, FIRST, AFTER, or SET or DROP and then NOT NULL or DEFAULT");
        }
        String newName = tokens.name();
        redefine(path);
        if (!newName.equals(path.get(path.size() - 1))) {
            alterations.add(new Alteration.RenameColumn(path, newName));
        }
    }

    private void acceptPosition(List<String> path) {
        if (tokens.peek().isAny("FIRST", "AFTER")) {
            alterations.add(new Alteration.MoveColumn(path, position()));
        }
    }

    private Position position() {
        if (tokens.accept("AFTER")) {
            return new Position.After(tokens.name());
        }
        return tokens.accept("FIRST") ? new Position.First() : new Position.Last();
    }
}
