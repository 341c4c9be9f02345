package dev.skiff.sql.parser.statement;

import dev.skiff.sql.parser.MergeClause;
import dev.skiff.sql.parser.MergeClause.Match;
import dev.skiff.sql.parser.OnDuplicateKey;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.Assignment;
import dev.skiff.sql.parser.Statement.OnConflict.Resolution;
import dev.skiff.sql.parser.Statement.Source;
import dev.skiff.sql.parser.Statement.Target;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.dialect.Translator;
import dev.skiff.sql.parser.lexer.Hints;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.sql.parser.query.QueryReader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads INSERT and UPSERT, from after the first word. */
final class InsertReader {
    private final Tokens tokens;
    private final QueryReader queries;
    private final RowChangeReader changes;

    InsertReader(Tokens tokens, QueryReader queries) {
        this.tokens = tokens;
        this.queries = queries;
        changes = new RowChangeReader(tokens);
    }

    Statement insert() {
        if (tokens.accept("OR", "REPLACE")) {
            return onConflict(plain(), null, Resolution.REPLACE, null);
        }
        if (tokens.accept("OR", "IGNORE")) {
            return onConflict(plain(), null, Resolution.NOTHING, null);
        }
        Statement.Insert insert = plain();
        if (tokens.at("ON", "DUPLICATE")) {
            throw Tokens.unsupported(
                    "ON DUPLICATE KEY is not supported; write ON CONFLICT DO UPDATE SET column = excluded.column");
        }
        return tokens.accept("ON", "CONFLICT") ? afterOnConflict(insert) : insert;
    }

    Statement upsert() {
        return choosing(OnDuplicateKey.UPSERT, plain());
    }

    private Statement.Insert plain() {
        boolean overwrite = tokens.accept("OVERWRITE");
        if (!tokens.accept("INTO") && !overwrite) {
            throw tokens.expected("INTO or OVERWRITE");
        }
        tokens.accept("TABLE");
        Target target = changes.target(false);
        if (!tokens.peek(1).isAny("SELECT", "WITH", "VALUES", "(") && tokens.accept("AS")) {
            target = new Target(target.name(), target.hints(), tokens.name());
            Hints.takeInto(target.hints(), tokens);
        }
        List<String> columns = changes.columnNames(target);
        List<Assignment> partition = tokens.accept("PARTITION") ? RowChangeReader.partition(tokens, true) : List.of();
        Hints.takeInto(target.hints(), tokens);
        columns = columns == null ? changes.columnNames(target) : columns;
        boolean byName = columns == null && tokens.accept("BY", "NAME");
        Source source;
        if (tokens.accept("DEFAULT", "VALUES")) {
            columns = List.of();
            source = new Source.Values(List.of(List.of()));
        } else if (!byName && atPlainValues()) {
            tokens.next();
            source = new Source.Values(tokens.list(changes::row));
        } else {
            source = new Source.Query(queries.select().query());
        }
        changes.refuseReturning();
        if (overwrite && !target.hints().containsKey(Target.DYNAMIC_OVERWRITE)) {
            target.hints().put(Hints.TAKES_OVERWRITE_MODE, "true");
        }
        Target written = overwrite ? Translator.overwritten(target, tokens.dialect()) : target;
        return new Statement.Insert(written, overwrite, partition, columns, byName, source);
    }

    private Statement afterOnConflict(Statement.Insert insert) {
        if (tokens.accept("DO", "FAIL")) {
            changes.refuseReturning();
            return choosing(OnDuplicateKey.FAIL, insert);
        }
        List<String> key = tokens.at("(") ? tokens.parenthesized(tokens::name) : null;
        if (tokens.at("ON", "CONSTRAINT") || tokens.at("WHERE")) {
            throw Tokens.unsupported("A table's only key is its primary key, which has neither a name nor a condition;"
                    + " write ON CONFLICT alone, or with the key's columns");
        }
        if (tokens.accept("DO", "NOTHING")) {
            changes.refuseReturning();
            return onConflict(insert, key, Resolution.NOTHING, null);
        }
        if (!tokens.accept("DO", "UPDATE", "SET")) {
            throw tokens.expected("DO NOTHING or DO UPDATE SET");
        }
        RowChangeReader.Assignments set = changes.assignments();
        return onConflict(insert, key, Resolution.UPDATE, set.asClause(Match.BOTH, changes.where()));
    }

    private static Statement onConflict(
            Statement.Insert insert, @Nullable List<String> key, Resolution resolution, @Nullable MergeClause update) {
        if (insert.overwrite()) {
            throw Tokens.unsupported("INSERT OVERWRITE removes the old rows, so none of them can conflict");
        }
        // The rows that are left to insert have been looked for already.
        return new Statement.OnConflict(choosing(OnDuplicateKey.UPSERT, insert), key, resolution, update, null);
    }

    private static Statement.Insert choosing(OnDuplicateKey choice, Statement.Insert insert) {
        Hints.put(insert.target().hints(), OnDuplicateKey.HINT, choice.spelling());
        return insert;
    }

    /** Whether a list of rows in parentheses makes the whole source, with no UNION, ORDER BY or the like after it. */
    private boolean atPlainValues() {
        if (!tokens.at("VALUES", "(")) {
            return false;
        }
        int depth = 0;
        for (int i = 1; ; i++) {
            Lexeme token = tokens.peek(i);
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (token.form == Form.END || (depth == 0 && !token.isAny(")", ","))) {
                return token.form == Form.END || token.isAny(";", "ON", "RETURNING");
            }
        }
    }
}
