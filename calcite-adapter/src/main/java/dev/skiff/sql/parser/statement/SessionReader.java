package dev.skiff.sql.parser.statement;

import dev.skiff.sql.parser.Isolation;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.Listing;
import dev.skiff.sql.parser.Statement.TransactionModes;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import java.util.Locale;

/** Reads the statements about the connection and its transaction, each from after its first word. */
final class SessionReader {
    private final Tokens tokens;

    SessionReader(Tokens tokens) {
        this.tokens = tokens;
    }

    Statement use() {
        if (StatementReader.acceptBeforeMore(tokens, "CATALOG")) {
            throw Tokens.unsupported(
                    "There is no catalog level: the URL names the warehouse, and USE a database in it");
        }
        if (!StatementReader.acceptBeforeMore(tokens, "DATABASE")) {
            StatementReader.acceptBeforeMore(tokens, "SCHEMA");
        }
        String database = tokens.name();
        if (tokens.at(".")) {
            throw Tokens.unsupported(
                    "There is no catalog level: the URL names the warehouse, so write USE and a database");
        }
        return new Statement.Use(database);
    }

    Statement set() {
        if (StatementReader.atEnd(tokens)) {
            return new Statement.Show(Listing.SETTINGS, null, null, false);
        }
        VariableReader variables = new VariableReader(tokens);
        if (variables.acceptKeyword()) {
            return variables.set();
        }
        if (tokens.accept("TRANSACTION")) {
            return new Statement.SetTransaction(someModes());
        }
        StatementReader.acceptBeforeMore(tokens, "SESSION");
        if (tokens.accept("TRANSACTION") || tokens.accept("CHARACTERISTICS", "AS", "TRANSACTION")) {
            tokens.expect("ISOLATION", "LEVEL");
            return new Statement.SetSetting("isolation", isolation().spelling());
        }
        String key = tokens.accept("TIME", "ZONE") ? "timeZone" : key();
        key = key.toUpperCase(Locale.ROOT).matches("SCHEMA|SEARCH_PATH") ? "database" : key;
        if (!tokens.acceptAny("=", "TO") && StatementReader.atEnd(tokens)) {
            return new Statement.Show(Listing.SETTINGS, null, key, false);
        }
        if (!key.equals("database") && tokens.acceptAny("DEFAULT", "LOCAL")) {
            return new Statement.SetSetting(key, null);
        }
        return new Statement.SetSetting(key, String.join(",", tokens.list(this::value)));
    }

    private String key() {
        return withAdjacent(DefinitionReader.key(tokens));
    }

    private String value() {
        return withAdjacent(DefinitionReader.value(tokens));
    }

    /** Spark and Hive quote neither keys nor values, such as {@code 512M} or {@code spark.paimon.*.t.scan.version}. */
    private String withAdjacent(String start) {
        StringBuilder text = new StringBuilder(start);
        while (tokens.previous().form != Form.STRING
                && tokens.peek().start == tokens.previous().end
                && tokens.peek().form != Form.STRING
                && !tokens.peek().isAny("=", ",")
                && !StatementReader.atEnd(tokens)) {
            text.append(tokens.next().image);
        }
        return text.toString();
    }

    Statement reset() {
        VariableReader variables = new VariableReader(tokens);
        if (variables.acceptKeyword()) {
            return variables.drop(true);
        }
        return StatementReader.atEnd(tokens) || tokens.accept("ALL")
                ? new Statement.ResetSettings()
                : new Statement.SetSetting(key(), null);
    }

    Statement begin(Lexeme verb) {
        if (!tokens.acceptAny("TRANSACTION", "WORK") && verb.is("START")) {
            throw tokens.expected("TRANSACTION");
        }
        return new Statement.Begin(StatementReader.atEnd(tokens) ? TransactionModes.NONE : someModes());
    }

    Statement commit() {
        tokens.acceptAny("TRANSACTION", "WORK");
        return new Statement.Commit();
    }

    Statement rollback() {
        tokens.acceptAny("TRANSACTION", "WORK");
        return tokens.accept("TO") ? new Statement.RollbackTo(savepointName()) : new Statement.Rollback();
    }

    Statement release() {
        return new Statement.ReleaseSavepoint(savepointName());
    }

    private String savepointName() {
        StatementReader.acceptBeforeMore(tokens, "SAVEPOINT");
        return tokens.name();
    }

    private TransactionModes someModes() {
        Boolean readOnly = null;
        Isolation isolation = null;
        do {
            if (isolation == null && tokens.accept("ISOLATION", "LEVEL")) {
                isolation = isolation();
            } else if (readOnly == null && (tokens.accept("READ", "ONLY") || tokens.accept("READ", "WRITE"))) {
                readOnly = tokens.previous().is("ONLY");
            } else {
                throw tokens.expected("ISOLATION LEVEL, READ ONLY or READ WRITE");
            }
        } while (tokens.accept(",") || tokens.peek().form == Form.WORD);
        return new TransactionModes(readOnly, isolation);
    }

    /** A stronger level than was asked for keeps the promises of the weaker. */
    private Isolation isolation() {
        if (tokens.accept("READ", "COMMITTED") || tokens.accept("READ", "UNCOMMITTED")) {
            return Isolation.READ_COMMITTED;
        }
        if (tokens.accept("REPEATABLE", "READ")) {
            return Isolation.REPEATABLE_READ;
        }
        throw tokens.at("SERIALIZABLE")
                ? Tokens.unsupported("SERIALIZABLE isolation is not supported; the strongest level is REPEATABLE READ")
                : tokens.expected("READ COMMITTED or REPEATABLE READ");
    }
}
