package dev.skiff.framework.flyway;

import java.sql.Connection;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.database.base.Database;
import org.flywaydb.core.internal.database.base.Table;
import org.flywaydb.core.internal.jdbc.JdbcConnectionFactory;
import org.flywaydb.core.internal.jdbc.StatementInterceptor;

/** A warehouse as Flyway sees it, and the definition of its history table. */
final class SkiffDatabase extends Database<SkiffConnection> {
    private static final String HISTORY = """
            CREATE TABLE %s (
              installed_rank INT PRIMARY KEY, version STRING, description STRING NOT NULL, type STRING NOT NULL,
              script STRING NOT NULL, checksum INT, installed_by STRING NOT NULL, installed_on TIMESTAMP_LTZ NOT NULL,
              execution_time INT NOT NULL, success BOOLEAN NOT NULL
            ) WITH ('bucket' = '1')""";

    SkiffDatabase(Configuration configuration, JdbcConnectionFactory connections, StatementInterceptor interceptor) {
        super(configuration, connections, interceptor);
    }

    @Override
    protected SkiffConnection doGetConnection(Connection connection) {
        return new SkiffConnection(this, connection);
    }

    /** The baseline appears with the table, or another process could find the history empty and run what the baseline stands for. */
    @Override
    @SuppressWarnings("rawtypes")
    public String getRawCreateScript(Table table, boolean baseline) {
        String definition = HISTORY.formatted(table);
        if (!baseline) {
            return definition;
        }
        String description = literal(configuration.getBaselineDescription());
        return definition
                + " AS SELECT 1, %s, %s, 'BASELINE', %s, NULL, %s, CURRENT_TIMESTAMP, 0, TRUE"
                        .formatted(
                                literal(configuration.getBaselineVersion().toString()),
                                description,
                                description,
                                literal(getInstalledBy()));
    }

    /** A column's default must be a constant, so the time is given here. */
    @Override
    @SuppressWarnings("rawtypes")
    public String getInsertStatement(Table table) {
        return "INSERT INTO " + table + " VALUES (?, ?, ?, ?, ?, ?, ?, CURRENT_TIMESTAMP, ?, ?)";
    }

    private static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    @Override
    protected String doGetCurrentUser() {
        return System.getProperty("user.name");
    }

    @Override
    public String doQuote(String name) {
        return super.doQuote(name.replace(getCloseQuote(), getEscapedQuote()));
    }

    /** Backticks quote a name in every dialect. */
    @Override
    protected String getOpenQuote() {
        return "`";
    }

    @Override
    protected String getCloseQuote() {
        return "`";
    }

    @Override
    protected String getEscapedQuote() {
        return "``";
    }

    /** A transaction cannot alter a table whose rows it has changed, as migrations often must, so each statement commits. */
    @Override
    public boolean supportsMultiStatementTransactions() {
        return false;
    }

    @Override
    public boolean supportsDdlTransactions() {
        return false;
    }

    @Override
    public void ensureSupported(Configuration configuration) {
        // The plug-in and the database come in one jar.
    }

    @Override
    public String getBooleanTrue() {
        return "TRUE";
    }

    @Override
    public String getBooleanFalse() {
        return "FALSE";
    }

    @Override
    public boolean catalogIsSchema() {
        return false;
    }
}
