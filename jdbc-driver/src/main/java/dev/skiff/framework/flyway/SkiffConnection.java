package dev.skiff.framework.flyway;

import java.sql.SQLException;
import org.flywaydb.core.internal.database.base.Connection;

/** One of Flyway's connections, whose schemas are Paimon's databases. */
final class SkiffConnection extends Connection<SkiffDatabase> {
    SkiffConnection(SkiffDatabase database, java.sql.Connection connection) {
        super(database, connection);
    }

    @Override
    protected String getCurrentSchemaNameOrSearchPath() throws SQLException {
        return getJdbcConnection().getSchema();
    }

    @Override
    protected void doChangeCurrentSchemaOrSearchPathTo(String name) throws SQLException {
        // The URL's database may be one that was never made, or that a clean has dropped.
        if (!name.equals(getJdbcConnection().getSchema()) && getSchema(name).exists()) {
            getJdbcConnection().setSchema(name);
        }
    }

    /** Flyway would go on to commit the transaction of a script that failed inside it. */
    @Override
    protected void doRestoreOriginalState() throws SQLException {
        if (!getJdbcConnection().getAutoCommit()) {
            getJdbcConnection().rollback();
        }
    }

    @Override
    public SkiffSchema getSchema(String name) {
        return new SkiffSchema(jdbcTemplate, database, name);
    }
}
