package dev.skiff.storage.catalog.jdbc;

import dev.skiff.storage.catalog.jdbc.Database.Sql;
import dev.skiff.storage.catalog.metastore.LockRequest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Paimon's lock in a database: a row that is inserted, and that anyone may delete once its lease is over. */
final class LockRow implements LockRequest {
    private static final String TABLE = "paimon_distributed_locks";
    private static final long SHORTEST_TIMEOUT_SECONDS = 60;

    /**
     * PostgreSQL keeps the time in the zone of the holder's JVM, so a lock that was just taken can look hours old. A holder
     * that is alive has let go after this long.
     */
    private static final Duration WATCH = Duration.ofSeconds(10);

    private final Database database;
    private final Dialect dialect;
    private final int longestId;
    private final String id;

    /** The row has no owner, so a lease of a random length tells ours from the next holder's. Paimon's is the whole timeout. */
    private final long leaseSeconds;

    private boolean mayHold;
    private List<List<String>> outdated = List.of();
    private long outdatedSinceNanos;

    LockRow(Database database, Dialect dialect, int longestId, String id, Duration patience) {
        this.database = database;
        this.dialect = dialect;
        this.longestId = longestId;
        this.id = id;
        long timeout = Math.max(SHORTEST_TIMEOUT_SECONDS, patience.toSeconds());
        leaseSeconds = ThreadLocalRandom.current().nextLong(timeout / 2, timeout);
    }

    @Override
    public boolean isGranted() {
        database.make(
                TABLE,
                "lock_id VARCHAR(" + longestId + ") NOT NULL, acquired_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL,"
                        + " expire_time_seconds BIGINT DEFAULT 0 NOT NULL, PRIMARY KEY (lock_id)");
        // An insert that fails may have gone through.
        mayHold = true;
        mayHold = database.change(List.of(
                new Sql("INSERT INTO " + TABLE + " (lock_id, expire_time_seconds) VALUES (?, ?)", id, leaseSeconds)));
        if (!mayHold) {
            removeIfOutdated();
        }
        return mayHold;
    }

    @Override
    public boolean withdraw() {
        if (mayHold) {
            database.change(List.of(new Sql(
                    "DELETE FROM " + TABLE + " WHERE lock_id = ? AND expire_time_seconds = ?", id, leaseSeconds)));
            mayHold = false;
        }
        return true;
    }

    private void removeIfOutdated() {
        String ifOutdated = " FROM " + TABLE + " WHERE lock_id = ? AND " + dialect.lockAge + " > expire_time_seconds";
        List<List<String>> found = database.query(new Sql("SELECT acquired_at, expire_time_seconds" + ifOutdated, id));
        if (!found.equals(outdated)) {
            outdated = found;
            outdatedSinceNanos = System.nanoTime();
        } else if (!found.isEmpty() && System.nanoTime() - outdatedSinceNanos > WATCH.toNanos()) {
            database.change(List.of(new Sql("DELETE" + ifOutdated, id)));
        }
    }
}
