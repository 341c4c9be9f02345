package dev.skiff.storage.catalog.jdbc;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One connection to the catalog's database, at which threads take turns. It is opened at first use, and again after a failure. */
final class Database implements AutoCloseable {
    /** A server or a firewall may have closed a connection that has been idle for longer, and a change is sent only once. */
    private static final Duration TRUSTED_IDLE = Duration.ofSeconds(1);

    private static final int CHECK_SECONDS = 5;

    private final Login login;
    private final Set<String> madeTables = new HashSet<>();
    private @Nullable Connection connection;
    private long lastUsedNanos;
    private boolean closed;

    /** A statement with its parameters. */
    record Sql(String text, List<?> parameters) {
        Sql(String text, Object... parameters) {
            this(text, List.of(parameters));
        }
    }

    Database(Login login) {
        this.login = login;
    }

    /** The rows as text; none if the table does not exist. */
    synchronized List<List<String>> query(Sql sql) {
        for (boolean mayRepeat = connection != null; ; mayRepeat = false) {
            try (PreparedStatement statement = prepare(open(), sql);
                    ResultSet result = statement.executeQuery()) {
                List<List<String>> rows = new ArrayList<>();
                while (result.next()) {
                    List<String> row = new ArrayList<>();
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        row.add(Objects.requireNonNullElse(result.getString(i), ""));
                    }
                    rows.add(row);
                }
                return rows;
            } catch (SQLException e) {
                if (login.dialect().isMissingTable(e)) {
                    return List.of();
                }
                disconnect();
                if (!mayRepeat) {
                    throw failure(e, ErrorCode.IO_ERROR);
                }
            }
        }
    }

    /** Runs the statements as one transaction. False, with nothing changed, if a key is taken or the first changes no row. */
    synchronized boolean change(List<Sql> statements) {
        Connection open = checked();
        try {
            open.setAutoCommit(statements.size() == 1);
            boolean changed = update(open, statements.get(0)) > 0;
            for (Sql sql : statements.subList(1, changed ? statements.size() : 1)) {
                update(open, sql);
            }
            // This commits.
            open.setAutoCommit(true);
            return changed;
        } catch (SQLException e) {
            if (statements.size() > 1 || !login.dialect().isDuplicateKey(e)) {
                // This rolls back.
                disconnect();
            }
            if (login.dialect().isDuplicateKey(e)) {
                return false;
            }
            throw failure(e, isBroken(e) ? ErrorCode.COMMIT_UNKNOWN : ErrorCode.IO_ERROR);
        }
    }

    /** It looks first, since a user who may change rows need not have the right to make tables. */
    synchronized void make(String table, String definition) {
        Sql probe = new Sql("SELECT COUNT(*) FROM " + table + " WHERE 1 = 0");
        if (!madeTables.contains(table) && query(probe).isEmpty()) {
            try {
                change(List.of(new Sql("CREATE TABLE " + table + " (" + definition + ")")));
            } catch (SkiffException e) {
                // Another connection may have been first.
                if (query(probe).isEmpty()) {
                    throw e;
                }
            }
        }
        madeTables.add(table);
    }

    @Override
    public synchronized void close() {
        closed = true;
        disconnect();
    }

    private Connection checked() {
        try {
            if (connection != null
                    && System.nanoTime() - lastUsedNanos > TRUSTED_IDLE.toNanos()
                    && !connection.isValid(CHECK_SECONDS)) {
                disconnect();
            }
            return open();
        } catch (SQLException e) {
            throw failure(e, ErrorCode.IO_ERROR);
        }
    }

    private Connection open() throws SQLException {
        if (closed) {
            throw new SkiffException(ErrorCode.IO_ERROR, "The connection to the catalog's database is closed");
        }
        if (connection == null) {
            connection = login.connect();
        }
        lastUsedNanos = System.nanoTime();
        return connection;
    }

    private void disconnect() {
        Connection old = connection;
        connection = null;
        try (old) {
            if (old != null && !old.getAutoCommit()) {
                old.rollback();
            }
        } catch (SQLException e) {
            // A broken connection has nothing left to release.
        }
    }

    private static int update(Connection connection, Sql sql) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql)) {
            return statement.executeUpdate();
        }
    }

    private static PreparedStatement prepare(Connection connection, Sql sql) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql.text());
        for (int i = 0; i < sql.parameters().size(); i++) {
            statement.setObject(i + 1, sql.parameters().get(i));
        }
        return statement;
    }

    /** The classes of SQLSTATE for a lost connection and for a server that is going down. */
    private static boolean isBroken(SQLException e) {
        return String.valueOf(e.getSQLState()).matches("08.*|57P.*|70100");
    }

    /** Without the cause, whose messages may hold the URL. */
    private SkiffException failure(SQLException e, ErrorCode code) {
        String state = String.valueOf(e.getSQLState());
        String reason = login.withoutSecrets(
                String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        if (state.startsWith("28")) {
            return new SkiffException(
                    ErrorCode.ACCESS_DENIED,
                    login.address() + " refused the login; check jdbc.user and jdbc.password: " + reason);
        }
        String what = code == ErrorCode.COMMIT_UNKNOWN
                ? " may or may not have made a change: "
                : isBroken(e) ? " cannot be reached; check the property uri: " : " gave an error: ";
        return new SkiffException(
                state.equals("42501") ? ErrorCode.ACCESS_DENIED : code, login.address() + what + reason);
    }
}
