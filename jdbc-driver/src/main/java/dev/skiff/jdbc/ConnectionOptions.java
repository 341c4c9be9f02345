package dev.skiff.jdbc;

import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a connection that never reach the engine. Pools and tools set these without asking whether they may, so
 * a wish that cannot be met gives a warning and the nearest behaviour, as JDBC allows.
 */
abstract class ConnectionOptions implements Connection, SelfWrapper {
    private final Warnings warnings = new Warnings();
    private final Properties clientInfo = new Properties();
    private int networkTimeout;

    abstract void checkOpen() throws SQLException;

    final Warnings warnings() {
        return warnings;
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
    public final Statement createStatement(int type, int concurrency) throws SQLException {
        warnUnlessPlain(type, concurrency);
        return createStatement();
    }

    @Override
    public final Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
        return createStatement(type, concurrency);
    }

    @Override
    public final PreparedStatement prepareStatement(String sql, int type, int concurrency) throws SQLException {
        warnUnlessPlain(type, concurrency);
        return prepareStatement(sql);
    }

    @Override
    public final PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
            throws SQLException {
        return prepareStatement(sql, type, concurrency);
    }

    @Override
    public final PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
        return prepareStatement(sql);
    }

    @Override
    public final PreparedStatement prepareStatement(String sql, int[] keyColumns) throws SQLException {
        return prepareStatement(sql);
    }

    @Override
    public final PreparedStatement prepareStatement(String sql, String[] keyColumns) throws SQLException {
        return prepareStatement(sql);
    }

    @Override
    public final CallableStatement prepareCall(String sql) throws SQLException {
        throw SqlErrors.unsupported("CallableStatement", "run CALL through an ordinary or prepared statement");
    }

    @Override
    public final CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
        return prepareCall(sql);
    }

    @Override
    public final CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
            throws SQLException {
        return prepareCall(sql);
    }

    @Override
    public final String nativeSQL(String sql) throws SQLException {
        checkOpen();
        return sql;
    }

    @Override
    public final @Nullable String getCatalog() throws SQLException {
        checkOpen();
        return null;
    }

    /** JDBC asks a driver without catalogs to ignore this. */
    @Override
    public final void setCatalog(@Nullable String catalog) throws SQLException {
        checkOpen();
    }

    @Override
    public final int getTransactionIsolation() throws SQLException {
        checkOpen();
        return TRANSACTION_REPEATABLE_READ;
    }

    /** A transaction reads one snapshot of each table, which meets every weaker level too. */
    @Override
    public final void setTransactionIsolation(int level) throws SQLException {
        checkOpen();
        if (level == TRANSACTION_SERIALIZABLE) {
            throw SqlErrors.unsupported(
                    "SERIALIZABLE isolation",
                    "a transaction reads one snapshot of each table, which is REPEATABLE READ");
        }
        if (level != TRANSACTION_READ_UNCOMMITTED
                && level != TRANSACTION_READ_COMMITTED
                && level != TRANSACTION_REPEATABLE_READ) {
            throw SqlErrors.invalidArgument(level + " is not an isolation level");
        }
    }

    @Override
    public final int getHoldability() throws SQLException {
        checkOpen();
        return ResultSet.HOLD_CURSORS_OVER_COMMIT;
    }

    @Override
    public final void setHoldability(int holdability) throws SQLException {
        if (holdability != getHoldability()) {
            warnings.accept("Result sets stay open after a commit");
        }
    }

    @Override
    public final Map<String, Class<?>> getTypeMap() throws SQLException {
        checkOpen();
        return new HashMap<>();
    }

    @Override
    public final void setTypeMap(Map<String, Class<?>> map) throws SQLException {
        checkOpen();
        if (!map.isEmpty()) {
            throw SqlErrors.unsupported("A custom type map");
        }
    }

    @Override
    public final void setClientInfo(String name, @Nullable String value) {
        if (value == null) {
            clientInfo.remove(name);
        } else {
            clientInfo.setProperty(name, value);
        }
    }

    @Override
    public final void setClientInfo(Properties properties) {
        clientInfo.clear();
        clientInfo.putAll(properties);
    }

    @Override
    public final @Nullable String getClientInfo(String name) throws SQLException {
        checkOpen();
        return clientInfo.getProperty(name);
    }

    @Override
    public final Properties getClientInfo() throws SQLException {
        checkOpen();
        return (Properties) clientInfo.clone();
    }

    @Override
    public final int getNetworkTimeout() throws SQLException {
        checkOpen();
        return networkTimeout;
    }

    /** Only remembered: there is no server to wait for. */
    @Override
    public final void setNetworkTimeout(@Nullable Executor executor, int milliseconds) throws SQLException {
        checkOpen();
        SqlErrors.checkNotNegative(milliseconds, "network timeout");
        networkTimeout = milliseconds;
    }

    @Override
    public final Savepoint setSavepoint() throws SQLException {
        throw noSavepoints();
    }

    @Override
    public final Savepoint setSavepoint(String name) throws SQLException {
        throw noSavepoints();
    }

    @Override
    public final void rollback(Savepoint savepoint) throws SQLException {
        throw noSavepoints();
    }

    @Override
    public final void releaseSavepoint(Savepoint savepoint) throws SQLException {
        throw noSavepoints();
    }

    @Override
    public final Clob createClob() throws SQLException {
        throw SqlErrors.unsupported("createClob", "use setString");
    }

    @Override
    public final NClob createNClob() throws SQLException {
        throw SqlErrors.unsupported("createNClob", "use setString");
    }

    @Override
    public final Blob createBlob() throws SQLException {
        throw SqlErrors.unsupported("createBlob", "use setBytes");
    }

    @Override
    public final SQLXML createSQLXML() throws SQLException {
        throw SqlErrors.unsupported("SQLXML", "use setString");
    }

    private void warnUnlessPlain(int type, int concurrency) {
        if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
            warnings.accept("Result sets are forward-only and read-only");
        }
    }

    private static SQLException noSavepoints() {
        return SqlErrors.unsupported("A savepoint");
    }
}
