package dev.skiff.jdbc;

import dev.skiff.sql.session.Prepared;
import dev.skiff.sql.session.Session;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import java.sql.Array;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A session behind JDBC's interface. Threads take turns at the session, but read their open results side by side, and
 * any thread may cancel or close at any time.
 */
final class SkiffConnection extends ConnectionOptions {
    private final FileIo io;
    private final Session session;
    private final ConnectionRequest request;
    private final ReentrantLock turn = new ReentrantLock();
    private final Set<RowCursor> openCursors = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile @Nullable Cancellation running;

    private SkiffConnection(Storage storage, ConnectionRequest request) {
        this.request = request;
        io = storage.io();
        session = Session.open(io, storage.location(), request.settings(storage.usualThreads()));
    }

    static SkiffConnection open(ConnectionRequest request) {
        Storage storage = Storage.open(request.warehouse(), request.properties());
        try {
            boolean exists = storage.io().exists(storage.location());
            SkiffConnection connection = new SkiffConnection(storage, request);
            request.warnAboutUnknownProperties(connection.warnings());
            if (!exists) {
                connection
                        .warnings()
                        .accept("The warehouse " + storage.location()
                                + " does not exist yet; the first CREATE will make it");
            }
            return connection;
        } catch (RuntimeException e) {
            storage.io().close();
            throw e;
        }
    }

    @Override
    public Statement createStatement() throws SQLException {
        checkOpen();
        return new SkiffStatement(this);
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        return new SkiffPreparedStatement(this, inSession(context -> prepare(sql, context)));
    }

    @Override
    public DatabaseMetaData getMetaData() throws SQLException {
        checkOpen();
        return new SkiffDatabaseMetaData(this);
    }

    /** Also false from a BEGIN to the end of its transaction. */
    @Override
    public boolean getAutoCommit() throws SQLException {
        checkOpen();
        return !session.inTransaction();
    }

    @Override
    public void setAutoCommit(boolean autoCommit) throws SQLException {
        change(context -> session.setAutoCommit(autoCommit, context));
    }

    @Override
    public void commit() throws SQLException {
        change(session::commit);
    }

    @Override
    public void rollback() throws SQLException {
        change(context -> session.rollback());
    }

    @Override
    public boolean isReadOnly() throws SQLException {
        checkOpen();
        return session.readOnly();
    }

    @Override
    public void setReadOnly(boolean readOnly) throws SQLException {
        change(context -> session.setReadOnly(readOnly));
    }

    @Override
    public String getSchema() throws SQLException {
        checkOpen();
        return session.database();
    }

    @Override
    public void setSchema(@Nullable String database) throws SQLException {
        if (database != null) {
            change(context -> session.useDatabase(database));
        }
    }

    /** The elements give the array its type, and the statement converts them to the column's. */
    @Override
    public Array createArrayOf(String typeName, @Nullable Object[] elements) throws SQLException {
        Argument array = SqlErrors.guard(() -> new Arguments(zone()).array(Arrays.asList(elements), SimpleType.NULL));
        return new SkiffArray((ArrayType) array.type(), array.items(), javaValues());
    }

    @Override
    public Struct createStruct(String typeName, @Nullable Object[] attributes) throws SQLException {
        Argument row = SqlErrors.guard(() -> new Arguments(zone()).row(Arrays.asList(attributes), SimpleType.NULL));
        return new SkiffStruct((RowType) row.type(), row.items(), javaValues());
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type == ArrowImport.class || super.isWrapperFor(type);
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return type == ArrowImport.class ? type.cast(new ArrowLoader(this)) : super.unwrap(type);
    }

    @Override
    public boolean isValid(int timeoutSeconds) throws SQLException {
        SqlErrors.checkNotNegative(timeoutSeconds, "timeout");
        return !isClosed();
    }

    @Override
    public boolean isClosed() {
        return closed.get();
    }

    /** Stops what is running, closes the open results, and rolls back a transaction that was not committed. */
    @Override
    public void close() throws SQLException {
        if (closed.getAndSet(true)) {
            return;
        }
        Cancellation work = running;
        if (work != null) {
            work.cancel();
        }
        turn.lock();
        try {
            for (RowCursor cursor : openCursors) {
                cursor.close();
            }
        } finally {
            openCursors.clear();
            turn.unlock();
            SqlErrors.perform(() -> {
                try (io) {
                    session.close();
                }
            });
        }
    }

    @Override
    public void abort(@Nullable Executor executor) throws SQLException {
        if (executor == null) {
            throw SqlErrors.invalidArgument("The executor is null");
        }
        close();
    }

    @Override
    void checkOpen() throws SQLException {
        if (isClosed()) {
            throw SqlErrors.connectionClosed();
        }
    }

    Session session() {
        return session;
    }

    ConnectionRequest request() {
        return request;
    }

    Set<RowCursor> openCursors() {
        return openCursors;
    }

    ZoneId zone() {
        return session.settings().task().zone();
    }

    JavaValues javaValues() throws SQLException {
        checkOpen();
        return new JavaValues(this, zone());
    }

    Prepared prepare(@Nullable String sql, TaskContext context) throws SQLException {
        if (sql == null) {
            throw SqlErrors.invalidArgument("The SQL is null");
        }
        return session.prepare(sql, context);
    }

    /** Runs work that belongs to no statement. */
    <T> T inSession(SkiffStatement.Execution<T> work) throws SQLException {
        checkOpen();
        TaskContext context = session.newContext(new Cancellation(), warnings());
        return exclusively(context.cancellation(), () -> work.run(context));
    }

    /** Runs work once it is this thread's turn. The wait, too, ends when the work is cancelled. */
    <T> T exclusively(Cancellation cancellation, SqlErrors.Work<T> work) throws SQLException {
        return SqlErrors.guard(() -> {
            while (!turn.tryLock()) {
                cancellation.sleep(Duration.ofMillis(1));
            }
            try {
                running = cancellation;
                checkOpen();
                return work.run();
            } finally {
                running = null;
                turn.unlock();
            }
        });
    }

    private void change(Consumer<TaskContext> change) throws SQLException {
        inSession(context -> {
            change.accept(context);
            return context;
        });
    }
}
