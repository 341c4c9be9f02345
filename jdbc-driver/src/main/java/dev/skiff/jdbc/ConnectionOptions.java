package dev.skiff.jdbc;

import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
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

    abstract boolean isRemote();

    abstract Statement newStatement(int resultType) throws SQLException;

    abstract PreparedStatement newPrepared(String sql, int resultType) throws SQLException;

    abstract CallableStatement newCall(String sql, int resultType) throws SQLException;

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
    public final Statement createStatement() throws SQLException {
        return newStatement(ResultSet.TYPE_FORWARD_ONLY);
    }

    @Override
    public final Statement createStatement(int type, int concurrency) throws SQLException {
        return newStatement(nearestType(type, concurrency));
    }

    @Override
    public final Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
        setHoldability(holdability);
        return createStatement(type, concurrency);
    }

    @Override
    public final PreparedStatement prepareStatement(String sql) throws SQLException {
        return newPrepared(sql, ResultSet.TYPE_FORWARD_ONLY);
    }

    @Override
    public final PreparedStatement prepareStatement(String sql, int type, int concurrency) throws SQLException {
        return newPrepared(sql, nearestType(type, concurrency));
    }

    @Override
    public final PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
            throws SQLException {
        setHoldability(holdability);
        return prepareStatement(sql, type, concurrency);
    }

    @Override
    public final PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
        StatementOptions.checkGeneratedKeys(generatedKeys);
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
        return newCall(sql, ResultSet.TYPE_FORWARD_ONLY);
    }

    @Override
    public final CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
        return newCall(sql, nearestType(type, concurrency));
    }

    @Override
    public final CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
            throws SQLException {
        setHoldability(holdability);
        return prepareCall(sql, type, concurrency);
    }

    @Override
    public final String nativeSQL(String sql) throws SQLException {
        checkOpen();
        return SqlErrors.notNull(sql, "SQL");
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
    public final int getHoldability() throws SQLException {
        checkOpen();
        return ResultSet.HOLD_CURSORS_OVER_COMMIT;
    }

    @Override
    public final void setHoldability(int holdability) throws SQLException {
        SqlErrors.checkConstant(
                holdability, "a holdability", ResultSet.HOLD_CURSORS_OVER_COMMIT, ResultSet.CLOSE_CURSORS_AT_COMMIT);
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
        SqlErrors.checkNoTypeMap(map);
    }

    /** Only remembered, since there is no server to tell. */
    @Override
    public final void setClientInfo(String name, @Nullable String value) throws SQLClientInfoException {
        checkClientInfo(name);
        if (value == null) {
            clientInfo.remove(name);
        } else {
            clientInfo.setProperty(name, value);
        }
    }

    @Override
    public final void setClientInfo(Properties properties) throws SQLClientInfoException {
        checkClientInfo(properties);
        clientInfo.clear();
        properties.stringPropertyNames().forEach(name -> clientInfo.setProperty(name, properties.getProperty(name)));
    }

    @Override
    public final @Nullable String getClientInfo(String name) throws SQLException {
        checkOpen();
        return clientInfo.getProperty(SqlErrors.notNull(name, "name"));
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

    /** Only remembered: there is no server to wait for, and a remote store's client has timeouts of its own. */
    @Override
    public final void setNetworkTimeout(@Nullable Executor executor, int milliseconds) throws SQLException {
        checkOpen();
        SqlErrors.checkNotNegative(milliseconds, "network timeout");
        if (milliseconds > 0 && isRemote()) {
            warnings.accept("The network timeout does not apply to requests to the store; use setQueryTimeout");
        }
        networkTimeout = milliseconds;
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

    private void checkClientInfo(@Nullable Object given) throws SQLClientInfoException {
        try {
            checkOpen();
            SqlErrors.notNull(given, "client info");
        } catch (SQLException e) {
            throw new SQLClientInfoException(e.getMessage(), e.getSQLState(), Map.of(), e);
        }
    }

    private int nearestType(int type, int concurrency) throws SQLException {
        SqlErrors.checkConstant(
                type,
                "a type of result set",
                ResultSet.TYPE_FORWARD_ONLY,
                ResultSet.TYPE_SCROLL_INSENSITIVE,
                ResultSet.TYPE_SCROLL_SENSITIVE);
        SqlErrors.checkConstant(concurrency, "a concurrency", ResultSet.CONCUR_READ_ONLY, ResultSet.CONCUR_UPDATABLE);
        if (type == ResultSet.TYPE_SCROLL_SENSITIVE || concurrency != ResultSet.CONCUR_READ_ONLY) {
            warnings.accept("Result sets are read-only, and do not show later changes");
        }
        return type == ResultSet.TYPE_SCROLL_SENSITIVE ? ResultSet.TYPE_SCROLL_INSENSITIVE : type;
    }
}
