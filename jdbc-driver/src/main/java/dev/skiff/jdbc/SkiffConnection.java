package dev.skiff.jdbc;

import dev.skiff.sql.command.Savepoints;
import dev.skiff.sql.parser.Isolation;
import dev.skiff.sql.session.Prepared;
import dev.skiff.sql.session.Session;
import dev.skiff.storage.catalog.CatalogLink;
import dev.skiff.storage.catalog.Catalogs;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.RowType;
import java.sql.Array;
import java.sql.CallableStatement;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Struct;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A session behind JDBC's interface. Threads take turns at the session, but read their open results side by side, and
 * any thread may cancel or close at any time.
 */
final class SkiffConnection extends ConnectionOptions {
    private final CatalogLink link;
    private final Session session;
    private final ConnectionRequest request;
    private final Presentation presentation;
    private final TableFinder tables;
    private final ReentrantLock turn = new ReentrantLock();
    private final Set<RowCursor> openCursors = ConcurrentHashMap.newKeySet();
    /** Tools seldom close these, and they hold only heap, so the connection does not keep them alive. */
    private final Set<RowCursor> listings = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private final HeldBlobs blobs = new HeldBlobs();
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile @Nullable Cancellation running;
    private int savepointCount;

    private SkiffConnection(CatalogLink link, ConnectionRequest request) {
        this.request = request;
        this.link = link;
        presentation = Presentation.of(request.properties());
        session = Session.open(link, request.settings(link.usualThreads()));
        tables = new TableFinder(session, link.isRemote());
    }

    static SkiffConnection open(ConnectionRequest request, int timeoutSeconds) {
        Headroom.check();
        CatalogLink link = Catalogs.link(request.warehouse(), request.properties());
        try {
            List<String> remarks = FirstRequest.greet(link, timeoutSeconds);
            SkiffConnection connection = new SkiffConnection(link, request);
            request.warnAboutUnknownProperties(connection.warnings());
            remarks.forEach(connection.warnings());
            return connection;
        } catch (RuntimeException e) {
            link.close();
            throw e;
        }
    }

    @Override
    Statement newStatement(int resultType) throws SQLException {
        checkOpen();
        return new SkiffStatement(this, resultType);
    }

    @Override
    PreparedStatement newPrepared(String sql, int resultType) throws SQLException {
        return new SkiffPreparedStatement(this, inSession(context -> prepare(sql, context)), resultType);
    }

    @Override
    CallableStatement newCall(String sql, int resultType) throws SQLException {
        return new SkiffCallableStatement(this, sql, inSession(context -> prepare(sql, context)), resultType);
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
        change(context -> {
            if (!session.inTransaction()) {
                context.warn(
                        "There is nothing to commit: auto-commit is on, so each statement has committed by itself");
            }
            Headroom.beforeWrite(session.settings());
            session.commit(context);
            blobs.release();
        });
    }

    /** JDBC makes this an error in auto-commit. It is one here only where it misleads, since pools call it when idle. */
    @Override
    public void rollback() throws SQLException {
        change(context -> {
            if (!session.inTransaction()) {
                session.autoCommitted().ifPresent(wayBack -> {
                    throw new SkiffException(
                            ErrorCode.INVALID_TRANSACTION_STATE,
                            "rollback() has undone nothing, because auto-commit is on. " + wayBack);
                });
                context.warn("There is nothing to roll back: auto-commit is on, so each statement commits by itself");
            }
            session.rollback();
            blobs.release();
        });
    }

    @Override
    public Savepoint setSavepoint() throws SQLException {
        return newSavepoint(null);
    }

    @Override
    public Savepoint setSavepoint(String name) throws SQLException {
        return newSavepoint(SqlErrors.notNull(name, "savepoint's name"));
    }

    private Savepoint newSavepoint(@Nullable String name) throws SQLException {
        return inSession(context -> new SkiffSavepoint(session.setSavepoint(name, context), ++savepointCount));
    }

    @Override
    public void rollback(Savepoint savepoint) throws SQLException {
        Savepoints.Mark mark = SkiffSavepoint.markOf(savepoint);
        change(context -> session.rollbackTo(mark, context));
    }

    @Override
    public void releaseSavepoint(Savepoint savepoint) throws SQLException {
        Savepoints.Mark mark = SkiffSavepoint.markOf(savepoint);
        change(context -> session.releaseSavepoint(mark));
    }

    @Override
    public int getTransactionIsolation() throws SQLException {
        checkOpen();
        return session.isolation() == Isolation.READ_COMMITTED
                ? TRANSACTION_READ_COMMITTED
                : TRANSACTION_REPEATABLE_READ;
    }

    /** It holds from the next statement on. Nobody can read what is not committed, which JDBC allows as a stronger level. */
    @Override
    public void setTransactionIsolation(int level) throws SQLException {
        if (level == TRANSACTION_SERIALIZABLE) {
            throw SqlErrors.unsupported("SERIALIZABLE isolation", "the strongest level is REPEATABLE READ");
        }
        SqlErrors.checkConstant(
                level,
                "an isolation level",
                TRANSACTION_READ_UNCOMMITTED,
                TRANSACTION_READ_COMMITTED,
                TRANSACTION_REPEATABLE_READ);
        change(context -> session.setIsolation(
                level == TRANSACTION_REPEATABLE_READ ? Isolation.REPEATABLE_READ : Isolation.READ_COMMITTED));
    }

    @Override
    public boolean isReadOnly() throws SQLException {
        checkOpen();
        return session.readOnly();
    }

    @Override
    public void setReadOnly(boolean readOnly) throws SQLException {
        change(context -> {
            session.setReadOnly(readOnly);
            if (session.readOnly() != readOnly) {
                context.warn("The connection stays read-only, because it was opened with readOnly=true");
            }
        });
    }

    @Override
    public String getSchema() throws SQLException {
        checkOpen();
        return session.database();
    }

    @Override
    public void setSchema(@Nullable String database) throws SQLException {
        checkOpen();
        if (database != null) {
            change(context -> session.useDatabase(database));
        }
    }

    @Override
    public Array createArrayOf(String typeName, @Nullable Object[] elements) throws SQLException {
        ParameterValue array = SqlErrors.guard(() -> new TargetTypes(javaValues())
                .array(SqlErrors.notNull(typeName, "type name"), Arrays.asList(SqlErrors.notNull(elements, "array"))));
        return new SkiffArray((ArrayType) array.type(), array.items(), javaValues());
    }

    @Override
    public Struct createStruct(String typeName, @Nullable Object[] attributes) throws SQLException {
        ParameterValue row = SqlErrors.guard(() -> new TargetTypes(javaValues())
                .struct(
                        SqlErrors.notNull(typeName, "type name"),
                        Arrays.asList(SqlErrors.notNull(attributes, "array"))));
        return new SkiffStruct((RowType) row.type(), row.items(), javaValues());
    }

    @Override
    public boolean isWrapperFor(@Nullable Class<?> type) {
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
        if (stop()) {
            release();
        }
    }

    /** Unlike {@link #close}, this leaves the wait for running work to the executor. */
    @Override
    public void abort(@Nullable Executor executor) throws SQLException {
        Executor given = SqlErrors.notNull(executor, "executor");
        if (stop()) {
            try {
                given.execute(new FutureTask<>(() -> {
                    release();
                    return null;
                }));
            } catch (RejectedExecutionException e) {
                release();
            }
        }
    }

    /** False if the connection was closed already. */
    private boolean stop() {
        boolean wasOpen = !closed.getAndSet(true);
        Cancellation work = running;
        if (work != null) {
            work.cancel();
        }
        return wasOpen;
    }

    private void release() throws SQLException {
        turn.lock();
        try {
            for (RowCursor cursor : openCursors) {
                cursor.close();
            }
            for (RowCursor listing : listings.toArray(new RowCursor[0])) {
                listing.close();
            }
        } finally {
            openCursors.clear();
            turn.unlock();
            SqlErrors.perform(() -> {
                try (link) {
                    session.close();
                } finally {
                    blobs.releaseAll();
                }
            });
        }
    }

    @Override
    void checkOpen() throws SQLException {
        if (isClosed()) {
            throw SqlErrors.connectionClosed();
        }
    }

    @Override
    boolean isRemote() {
        return link.isRemote();
    }

    HeldBlobs blobs() {
        return blobs;
    }

    void retireBlobs(Statement statement, List<BlobSpool> stillBound) throws SQLException {
        blobs.retire(statement, stillBound);
        if (!session.inTransaction()) {
            SqlErrors.perform(blobs::release);
        }
    }

    Session session() {
        return session;
    }

    ConnectionRequest request() {
        return request;
    }

    Presentation presentation() {
        return presentation;
    }

    /** Only for the thread whose turn it is. */
    TableFinder tables() {
        return tables;
    }

    Set<RowCursor> listings() {
        return listings;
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
        Headroom.check();
        return session.prepare(checkSql(sql), context);
    }

    static String checkSql(@Nullable String sql) throws SQLException {
        return SqlErrors.guard(() -> Arguments.wellFormed(SqlErrors.notNull(sql, "SQL")));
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
            Runnable unbind = cancellation.bindToThread();
            try {
                running = cancellation;
                checkOpen();
                return work.run();
            } finally {
                unbind.run();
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
