package dev.skiff.jdbc;

import dev.skiff.sql.session.Session;
import dev.skiff.storage.task.Cancellation;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A statement's settings, and the overloads that differ from its main methods only in their signature. */
abstract class StatementOptions implements Statement, SelfWrapper {
    private final SkiffConnection connection;
    private final int resultType;
    private final Warnings warnings = new Warnings();
    private volatile boolean closed;
    private long maxRows;
    private int maxFieldSize;
    private int timeoutSeconds;
    private int fetchSize;
    private int fetchDirection = ResultSet.FETCH_FORWARD;
    private boolean poolable;
    private boolean closeOnCompletion;

    StatementOptions(SkiffConnection connection, int resultType) {
        this.resultType = resultType;
        this.connection = connection;
    }

    /** JDBC's older methods count in ints. */
    static int narrow(long count) {
        return (int) Math.min(count, Integer.MAX_VALUE);
    }

    static void checkGeneratedKeys(int flag) throws SQLException {
        SqlErrors.checkConstant(
                flag, "RETURN_GENERATED_KEYS or NO_GENERATED_KEYS", RETURN_GENERATED_KEYS, NO_GENERATED_KEYS);
    }

    final SkiffConnection connection() {
        return connection;
    }

    final Warnings warnings() {
        return warnings;
    }

    final Cancellation newCancellation() {
        return timeoutSeconds == 0 ? new Cancellation() : new Cancellation(Duration.ofSeconds(timeoutSeconds));
    }

    final void markClosed() {
        closed = true;
    }

    final void checkOpen() throws SQLException {
        connection.checkOpen();
        if (closed) {
            throw SqlErrors.outOfOrder("The statement is closed");
        }
    }

    @Override
    public final boolean isClosed() {
        return closed || connection.isClosed();
    }

    @Override
    public final Connection getConnection() throws SQLException {
        checkOpen();
        return connection;
    }

    @Override
    public final @Nullable SQLWarning getWarnings() throws SQLException {
        checkOpen();
        return warnings.first();
    }

    @Override
    public final void clearWarnings() throws SQLException {
        checkOpen();
        warnings.clear();
    }

    @Override
    public final int getMaxRows() throws SQLException {
        return narrow(getLargeMaxRows());
    }

    @Override
    public final void setMaxRows(int rows) throws SQLException {
        setLargeMaxRows(rows);
    }

    @Override
    public final long getLargeMaxRows() throws SQLException {
        checkOpen();
        return maxRows;
    }

    @Override
    public final void setLargeMaxRows(long rows) throws SQLException {
        checkSetting(rows, "maximum number of rows");
        maxRows = rows;
    }

    @Override
    public final int getMaxFieldSize() throws SQLException {
        checkOpen();
        return maxFieldSize;
    }

    @Override
    public final void setMaxFieldSize(int bytes) throws SQLException {
        checkSetting(bytes, "maximum field size");
        maxFieldSize = bytes;
    }

    @Override
    public final int getQueryTimeout() throws SQLException {
        checkOpen();
        return timeoutSeconds;
    }

    @Override
    public final void setQueryTimeout(int seconds) throws SQLException {
        checkSetting(seconds, "timeout");
        timeoutSeconds = seconds;
    }

    @Override
    public final int getFetchSize() throws SQLException {
        checkOpen();
        return fetchSize;
    }

    @Override
    public final void setFetchSize(int rows) throws SQLException {
        checkSetting(rows, "fetch size");
        fetchSize = rows;
    }

    @Override
    public final int getFetchDirection() throws SQLException {
        checkOpen();
        return fetchDirection;
    }

    @Override
    public final void setFetchDirection(int direction) throws SQLException {
        checkOpen();
        SqlErrors.checkConstant(
                direction,
                "a fetch direction",
                ResultSet.FETCH_FORWARD,
                ResultSet.FETCH_REVERSE,
                ResultSet.FETCH_UNKNOWN);
        fetchDirection = direction;
    }

    @Override
    public final boolean isPoolable() throws SQLException {
        checkOpen();
        return poolable;
    }

    @Override
    public final void setPoolable(boolean wanted) throws SQLException {
        checkOpen();
        poolable = wanted;
    }

    @Override
    public final boolean isCloseOnCompletion() throws SQLException {
        checkOpen();
        return closeOnCompletion;
    }

    @Override
    public final void closeOnCompletion() throws SQLException {
        checkOpen();
        closeOnCompletion = true;
    }

    /** Escapes are part of the grammar, so they are always understood. */
    @Override
    public final void setEscapeProcessing(boolean enable) throws SQLException {
        checkOpen();
    }

    /** JDBC asks a driver without positioned updates to ignore this. */
    @Override
    public final void setCursorName(String name) throws SQLException {
        checkOpen();
    }

    @Override
    public final int getResultSetType() throws SQLException {
        checkOpen();
        return resultType;
    }

    @Override
    public final int getResultSetConcurrency() throws SQLException {
        checkOpen();
        return ResultSet.CONCUR_READ_ONLY;
    }

    @Override
    public final int getResultSetHoldability() throws SQLException {
        checkOpen();
        return ResultSet.HOLD_CURSORS_OVER_COMMIT;
    }

    @Override
    public final int getUpdateCount() throws SQLException {
        return narrow(getLargeUpdateCount());
    }

    @Override
    public final boolean getMoreResults() throws SQLException {
        return getMoreResults(CLOSE_CURRENT_RESULT);
    }

    @Override
    public final boolean execute(String sql, int generatedKeys) throws SQLException {
        checkGeneratedKeys(generatedKeys);
        return execute(sql);
    }

    @Override
    public final boolean execute(String sql, int[] keyColumns) throws SQLException {
        return execute(sql);
    }

    @Override
    public final boolean execute(String sql, String[] keyColumns) throws SQLException {
        return execute(sql);
    }

    @Override
    public final int executeUpdate(String sql) throws SQLException {
        return narrow(executeLargeUpdate(sql));
    }

    @Override
    public final int executeUpdate(String sql, int generatedKeys) throws SQLException {
        checkGeneratedKeys(generatedKeys);
        return executeUpdate(sql);
    }

    @Override
    public final int executeUpdate(String sql, int[] keyColumns) throws SQLException {
        return executeUpdate(sql);
    }

    @Override
    public final int executeUpdate(String sql, String[] keyColumns) throws SQLException {
        return executeUpdate(sql);
    }

    @Override
    public final long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
        checkGeneratedKeys(generatedKeys);
        return executeLargeUpdate(sql);
    }

    @Override
    public final long executeLargeUpdate(String sql, int[] keyColumns) throws SQLException {
        return executeLargeUpdate(sql);
    }

    @Override
    public final long executeLargeUpdate(String sql, String[] keyColumns) throws SQLException {
        return executeLargeUpdate(sql);
    }

    /** The default quotes only what is not a simple name, which would leave reserved words bare. */
    @Override
    public final String enquoteIdentifier(String name, boolean alwaysQuote) throws SQLException {
        if (name.isEmpty() || name.contains("\0")) {
            throw SqlErrors.invalidArgument("A name cannot be empty or hold the character U+0000");
        }
        String quote = connection.session().settings().dialect().nameQuote();
        boolean quoted = name.matches("q([^q]|qq)++q".replace("q", quote));
        return quoted || (!alwaysQuote && isSimpleIdentifier(name))
                ? name
                : quote + name.replace(quote, quote + quote) + quote;
    }

    @Override
    public final String enquoteLiteral(String text) {
        return connection.session().settings().dialect().quoteText(text);
    }

    @Override
    public final boolean isSimpleIdentifier(String name) {
        return name.matches("[A-Za-z_][A-Za-z0-9_]*")
                && !Session.reservedWords().contains(name.toUpperCase(Locale.ROOT));
    }

    @Override
    public final String enquoteNCharLiteral(String text) throws SQLException {
        return enquoteLiteral(text);
    }

    private void checkSetting(long value, String what) throws SQLException {
        checkOpen();
        SqlErrors.checkNotNegative(value, what);
    }
}
