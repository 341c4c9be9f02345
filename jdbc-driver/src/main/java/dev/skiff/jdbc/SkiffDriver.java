package dev.skiff.jdbc;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Opens Paimon warehouses by URLs of the form {@code jdbc:paimon:<warehouse>[?key=value&...]}. */
public final class SkiffDriver implements Driver {
    static final int MAJOR_VERSION = 0;
    static final int MINOR_VERSION = 1;
    private static final int PATCH_VERSION = 0;

    static {
        try {
            DriverManager.registerDriver(new SkiffDriver());
        } catch (SQLException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    /** The release, such as {@code 0.1.0}. */
    public static String version() {
        return MAJOR_VERSION + "." + MINOR_VERSION + "." + PATCH_VERSION;
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties properties) throws SQLException {
        return acceptsURL(url)
                ? SqlErrors.guard(() ->
                        SkiffConnection.open(ConnectionRequest.parse(url, properties), DriverManager.getLoginTimeout()))
                : null;
    }

    @Override
    public boolean acceptsURL(@Nullable String url) throws SQLException {
        return ConnectionRequest.accepts(SqlErrors.notNull(url, "URL"));
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(@Nullable String url, @Nullable Properties properties)
            throws SQLException {
        return SqlErrors.guard(() -> ConnectionRequest.describeProperties(url == null ? "" : url, properties));
    }

    @Override
    public int getMajorVersion() {
        return MAJOR_VERSION;
    }

    @Override
    public int getMinorVersion() {
        return MINOR_VERSION;
    }

    /** False, because that claim needs a certification. */
    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw SqlErrors.unsupported("java.util.logging");
    }
}
