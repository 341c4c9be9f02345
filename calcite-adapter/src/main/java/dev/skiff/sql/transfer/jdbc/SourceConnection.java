package dev.skiff.sql.transfer.jdbc;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.Cancellation;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One read-only transaction in the source. The driver runs on a thread of its own, since it may wait on the network for any time, and
 * a cancelled statement must not wait with it.
 */
final class SourceConnection implements AutoCloseable {
    private static final long CHECK_MILLIS = 50;
    private static final long CLOSE_MILLIS = 200;

    private final SourceLogin login;
    private final Cancellation cancellation;
    private final ExecutorService driverThread = Executors.newSingleThreadExecutor(SourceConnection::daemon);

    private volatile @Nullable Connection connection;
    private volatile @Nullable Statement statement;
    private volatile SourceProduct product = SourceProduct.OTHER;

    /** Whether the source may still be working on the query, or sending its rows. */
    private volatile boolean unfinished;

    SourceConnection(SourceLogin login, Cancellation cancellation) {
        this.login = login;
        this.cancellation = cancellation;
    }

    /** Runs work with the driver, and waits for it unless the statement is cancelled. */
    <T> T call(Callable<T> work) {
        Future<T> result = driverThread.submit(work);
        while (true) {
            cancellation.check();
            try {
                return result.get(CHECK_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                // Look at the cancellation again.
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                cancellation.cancel();
            } catch (ExecutionException e) {
                Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
                if (cause instanceof VirtualMachineError error) {
                    throw error;
                }
                throw cause instanceof SkiffException known ? known : login.failure(cause);
            }
        }
    }

    /** Connects and starts the one query. Like the methods below, it is for the work that {@link #call} runs. */
    ResultSet query(String sql, int fetchSize, long maxRows) throws SQLException {
        Connection opened = login.connect();
        connection = opened;
        product = SourceProduct.of(opened.getMetaData());
        Statement query = opened.createStatement();
        statement = query;
        if (product == SourceProduct.MYSQL) {
            // A TIMESTAMP is an instant, which MySQL shows in the session's zone.
            query.execute("SET time_zone = '+00:00'");
        }
        // Some drivers of embedded databases, such as SQLite's, refuse this on an open connection.
        attempt(() -> opened.setReadOnly(true));
        // Outside a transaction PostgreSQL's driver has no cursor, and takes all rows at once.
        if (opened.getMetaData().supportsTransactions()) {
            opened.setAutoCommit(false);
        }
        boolean streamsOnlyByRow = opened.getMetaData().getDriverName().startsWith("MySQL Connector");
        query.setFetchSize(streamsOnlyByRow ? Integer.MIN_VALUE : fetchSize);
        if (maxRows < Integer.MAX_VALUE) {
            query.setMaxRows((int) Math.max(1, maxRows));
        }
        unfinished = true;
        cancellation.check();
        return query.executeQuery(sql);
    }

    DatabaseMetaData metadata() throws SQLException {
        return Objects.requireNonNull(connection).getMetaData();
    }

    SourceProduct product() {
        return product;
    }

    /** Says how many rows the driver is to ask for next. */
    void fetch(ResultSet rows, int count) {
        attempt(() -> rows.setFetchSize(count));
    }

    /** False after the last row. */
    boolean next(ResultSet rows) throws SQLException {
        unfinished = rows.next();
        return unfinished;
    }

    /** Stops the source's work and lets go of it. A source that does not answer is left to the driver's thread. */
    @Override
    public synchronized void close() {
        if (driverThread.isShutdown()) {
            return;
        }
        Statement running = unfinished ? statement : null;
        CompletableFuture<?> stopped = running == null
                ? CompletableFuture.completedFuture(true)
                : CompletableFuture.runAsync(
                        () -> attempt(running::cancel), work -> daemon(work).start());
        driverThread.execute(() -> {
            stopped.join();
            disconnect();
        });
        driverThread.shutdown();
        try {
            driverThread.awaitTermination(CLOSE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void disconnect() {
        Connection opened = connection;
        if (opened == null) {
            return;
        }
        if (unfinished && product == SourceProduct.MYSQL) {
            // Its drivers would first read the rest of the rows.
            attempt(() -> opened.abort(Runnable::run));
        }
        attempt(opened::rollback);
        attempt(opened::close);
    }

    private interface DriverCall {
        void run() throws SQLException;
    }

    private static void attempt(DriverCall call) {
        try {
            call.run();
        } catch (SQLException | RuntimeException e) {
            // The rows do not depend on these calls, and not every driver has them.
        }
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "skiff-read-jdbc");
        thread.setDaemon(true);
        thread.setContextClassLoader(SourceConnection.class.getClassLoader());
        return thread;
    }
}
