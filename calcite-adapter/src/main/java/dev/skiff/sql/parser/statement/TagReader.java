package dev.skiff.sql.parser.statement;

import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.SqlParser;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.Argument;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.query.Nodes;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlLiteral;

/** Reads Spark's statements for tags, from after {@code ALTER TABLE name}. They are the procedures under another name. */
final class TagReader {
    private final Tokens tokens;
    private final List<Argument> arguments = new ArrayList<>();

    TagReader(Tokens tokens, QualifiedName table) {
        this.tokens = tokens;
        String database = table.database() == null ? "" : SqlParser.quoteName(table.database()) + ".";
        add("table", database + SqlParser.quoteName(table.name()));
    }

    /** {@code RENAME tag TO other} renames a column. */
    static boolean isNext(Tokens tokens) {
        return tokens.peek().isAny("CREATE", "REPLACE", "DELETE")
                || (tokens.at("RENAME", "TAG") && tokens.peek(3).is("TO"));
    }

    Statement read() {
        if (tokens.accept("RENAME", "TAG")) {
            add("tag", tokens.name());
            tokens.expect("TO");
            add("target_tag", tokens.name());
            return call("rename_tag");
        }
        if (tokens.accept("DELETE")) {
            tokens.expect("TAG");
            add("ignoreIfAbsent", tokens.accept("IF", "EXISTS"));
            add("tag", tokens.name());
            return call("delete_tag");
        }
        // In Spark, REPLACE alone also makes a tag that is not there.
        if (tokens.accept("CREATE", "OR", "REPLACE") || tokens.accept("REPLACE")) {
            tokens.expect("TAG");
            add("createIfAbsent", true);
            return onSnapshot("replace_tag");
        }
        tokens.expect("CREATE", "TAG");
        add("ignoreIfExists", tokens.accept("IF", "NOT", "EXISTS"));
        return onSnapshot("create_tag");
    }

    private Statement onSnapshot(String procedure) {
        add("tag", tokens.name());
        if (tokens.accept("AS", "OF", "VERSION")) {
            arguments.add(new Argument("snapshot_id", tokens.expression()));
        }
        if (tokens.accept("RETAIN")) {
            add("time_retained", tokens.integer() + " " + tokens.name());
        }
        return call(procedure);
    }

    private void add(String parameter, String value) {
        arguments.add(new Argument(parameter, Nodes.string(value, Nodes.NOWHERE)));
    }

    private void add(String parameter, boolean value) {
        arguments.add(new Argument(parameter, SqlLiteral.createBoolean(value, Nodes.NOWHERE)));
    }

    private Statement call(String procedure) {
        return new Statement.Call(new QualifiedName("sys", procedure), arguments);
    }
}
