package dev.skiff.framework.flyway;

import java.sql.SQLException;
import java.util.Objects;
import java.util.UUID;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.internal.database.base.Table;
import org.flywaydb.core.internal.jdbc.JdbcNullTypes;
import org.flywaydb.core.internal.jdbc.JdbcTemplate;
import org.jspecify.annotations.Nullable;

/**
 * A table, and for the history table its lock: a row of a negative rank, which Flyway does not read. Of two writers that insert one key
 * only one succeeds, on every store and under every catalog. The row does not expire, since a holder that has merely stalled would go on
 * to apply its migration a second time.
 */
final class SkiffTable extends Table<SkiffDatabase, SkiffSchema> {
    private static final int LOCK_RANK = -100;
    private static final String LOCK_ROW = " WHERE installed_rank = " + LOCK_RANK;
    private static final long RETRY_MILLIS = 1000;

    private String token = "";

    SkiffTable(JdbcTemplate jdbc, SkiffDatabase database, SkiffSchema schema, String name) {
        super(jdbc, database, schema, name);
    }

    @Override
    protected boolean doExists() throws SQLException {
        return schema.tablesAndViews().stream().anyMatch(name::equalsIgnoreCase);
    }

    @Override
    protected void doDrop() throws SQLException {
        jdbcTemplate.execute("DROP TABLE " + this);
    }

    @Override
    protected void doLock() throws SQLException {
        if (lockDepth > 0) {
            return;
        }
        token = UUID.randomUUID().toString();
        int mostRetries = database.getConfiguration().getLockRetryCount();
        String holder = null;
        for (int retries = 0; ; retries++) {
            String current = tryLock();
            if (token.equals(current)) {
                return;
            }
            // The lock is taken anew for each migration, and the wait starts anew while they advance.
            retries = Objects.equals(current, holder) ? retries : 0;
            holder = current;
            if (retries == mostRetries) {
                throw new FlywayException(
                        "Another process holds the lock on " + this + ". If its migration is long, raise"
                                + " lockRetryCount. If it has died, undo what it left half done, and run: DELETE FROM "
                                + this + LOCK_ROW);
            }
            pause();
        }
    }

    /** Returns the token that the lock then has. */
    private @Nullable String tryLock() throws SQLException {
        jdbcTemplate.update(
                database.getInsertStatement(this) + " ON CONFLICT DO NOTHING",
                LOCK_RANK,
                JdbcNullTypes.StringNull,
                "flyway-lock",
                "",
                token,
                JdbcNullTypes.IntegerNull,
                database.getInstalledBy(),
                0,
                true);
        return jdbcTemplate.queryForString("SELECT script FROM " + this + LOCK_ROW);
    }

    @Override
    protected void doUnlock() throws SQLException {
        if (lockDepth == 1) {
            jdbcTemplate.update("DELETE FROM " + this + LOCK_ROW + " AND script = ?", token);
        }
    }

    private static void pause() {
        try {
            Thread.sleep(RETRY_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FlywayException("Interrupted while waiting for another process's migration", e);
        }
    }
}
