package dev.skiff.jdbc;

import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.session.BatchFailure;
import dev.skiff.sql.session.Prepared;
import dev.skiff.sql.spill.RewindableRows;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.ConstantVector;
import java.sql.BatchUpdateException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs SQL text, and holds the outcome of the last run: a result set or an update count. */
class SkiffStatement extends StatementOptions implements Progress {
    /** What the caller of an execute method can take. */
    enum Expected {
        ROWS,
        COUNT,
        EITHER
    }

    /** Work on the session for one execution. */
    interface Execution<T> {
        T run(TaskContext context) throws SQLException;
    }

    private static final long NO_COUNT = -1;

    private final List<String> batch = new ArrayList<>();
    private volatile @Nullable TaskContext lastContext;
    private volatile @Nullable SkiffResultSet result;
    private volatile boolean endless;
    private long updateCount = NO_COUNT;

    SkiffStatement(SkiffConnection connection, int resultType) {
        super(connection, resultType);
    }

    @Override
    public boolean execute(String sql) throws SQLException {
        return runText(sql, Expected.EITHER);
    }

    @Override
    public ResultSet executeQuery(String sql) throws SQLException {
        runText(sql, Expected.ROWS);
        return currentResult();
    }

    @Override
    public long executeLargeUpdate(String sql) throws SQLException {
        runText(sql, Expected.COUNT);
        return updateCount;
    }

    @Override
    public void addBatch(String sql) throws SQLException {
        checkOpen();
        batch.add(SkiffConnection.checkSql(sql));
    }

    @Override
    public void clearBatch() throws SQLException {
        checkOpen();
        batch.clear();
    }

    @Override
    public long[] executeLargeBatch() throws SQLException {
        List<String> statements = List.copyOf(batch);
        batch.clear();
        return runBatch(context -> connection().session().executeBatch(statements, context));
    }

    @Override
    public final int[] executeBatch() throws SQLException {
        long[] counts = executeLargeBatch();
        int[] narrowed = new int[counts.length];
        Arrays.setAll(narrowed, i -> narrow(counts[i]));
        return narrowed;
    }

    @Override
    public final @Nullable ResultSet getResultSet() throws SQLException {
        checkOpen();
        return result;
    }

    @Override
    public final long getLargeUpdateCount() throws SQLException {
        checkOpen();
        return updateCount;
    }

    @Override
    public final boolean getMoreResults(int current) throws SQLException {
        checkOpen();
        SqlErrors.checkConstant(
                current,
                "a way to treat the current result",
                CLOSE_CURRENT_RESULT,
                KEEP_CURRENT_RESULT,
                CLOSE_ALL_RESULTS);
        if (current == KEEP_CURRENT_RESULT) {
            throw SqlErrors.unsupported("Keeping a result open while moving to the next");
        }
        SkiffResultSet open = result;
        if (open != null) {
            // Unlike a new execution, this completes the statement.
            open.close();
        }
        dropOutcome();
        return false;
    }

    @Override
    public final ResultSet getGeneratedKeys() throws SQLException {
        checkOpen();
        warnings().accept("No column generates its values, so there are no generated keys");
        return new MetadataListing("").toResultSet(connection());
    }

    /** Stops the execution that is running, or the result that is being read. A later execution is not affected. */
    @Override
    public final void cancel() throws SQLException {
        checkOpen();
        stop();
    }

    private void stop() {
        TaskContext context = lastContext;
        if (context != null) {
            context.cancellation().cancel();
        }
    }

    @Override
    public final long workDone() {
        return counted(Tally.Counter.WORK_DONE);
    }

    @Override
    public final long workPlanned() {
        return counted(Tally.Counter.WORK_PLANNED);
    }

    @Override
    public final long bytesRead() {
        return counted(Tally.Counter.FILE_BYTES_DONE);
    }

    @Override
    public final long bytesToRead() {
        return counted(Tally.Counter.FILE_BYTES_PLANNED);
    }

    @Override
    public final long failures() {
        return counted(Tally.Counter.FAILURES);
    }

    @Override
    public final boolean isEndless() {
        return endless;
    }

    @Override
    public final void close() throws SQLException {
        markClosed();
        stop();
        dropOutcome();
        closed();
    }

    /** Frees what a subclass holds. */
    void closed() throws SQLException {}

    /** Runs a statement and keeps its outcome; true if that is a result set. */
    final boolean run(Execution<Prepared> statement, List<ConstantVector> parameters, Expected expected)
            throws SQLException {
        return start(context -> {
            Prepared prepared = statement.run(context);
            checkKind(prepared, expected);
            if (!prepared.returnsRows()) {
                Headroom.beforeWrite(connection().session().settings());
            }
            Outcome outcome = prepared.execute(parameters, getLargeMaxRows(), context);
            if (!(outcome instanceof Outcome.Rows rows)) {
                updateCount = ((Outcome.Count) outcome).rows();
                return false;
            }
            boolean scrolls = getResultSetType() != ResultSet.TYPE_FORWARD_ONLY;
            if (scrolls && rows.endless()) {
                context.warn("A stream never ends, so its result set is forward-only");
            }
            RowCursor cursor = new RowCursor(
                    scrolls && !rows.endless() ? new RewindableRows(rows.batches(), context) : rows.batches(),
                    context.cancellation());
            result = SkiffResultSet.of(this, rows.columns(), cursor);
            endless = rows.endless();
            if (!endless) {
                // Tools expect a query to do its work, and to fail, here and not in the first next().
                cursor.peek();
            }
            return true;
        });
    }

    /** A failure reports the counts of the commands that stand, which in one commit is none. */
    final long[] runBatch(Execution<long[]> commands) throws SQLException {
        checkOpen();
        try {
            return start(context -> {
                Headroom.beforeWrite(connection().session().settings());
                return commands.run(context);
            });
        } catch (SQLException e) {
            long[] counts = e.getCause() instanceof BatchFailure partial ? partial.counts() : new long[0];
            BatchUpdateException failure = new BatchUpdateException(e.getMessage(), e.getSQLState(), 0, counts, e);
            failure.setNextException(e);
            throw failure;
        }
    }

    final void replaceResultByCount() throws SQLException {
        dropOutcome();
        updateCount = 0;
    }

    final SkiffResultSet currentResult() throws SQLException {
        checkOpen();
        SkiffResultSet current = result;
        if (current == null) {
            throw SqlErrors.outOfOrder("The statement has no result set");
        }
        return current;
    }

    /** Called by the result set when it is first closed. */
    final void resultClosed(SkiffResultSet closed) throws SQLException {
        if (closed == result && !isClosed() && isCloseOnCompletion()) {
            close();
        }
    }

    boolean runText(String sql, Expected expected) throws SQLException {
        return run(context -> connection().prepare(sql, context), List.of(), expected);
    }

    private <T> T start(Execution<T> execution) throws SQLException {
        checkOpen();
        dropOutcome();
        clearWarnings();
        TaskContext context = connection().session().newContext(newCancellation(), warnings());
        lastContext = context;
        return connection().exclusively(context.cancellation(), () -> {
            connection().tables().forget();
            return execution.run(context);
        });
    }

    private void dropOutcome() throws SQLException {
        SkiffResultSet open = result;
        result = null;
        endless = false;
        updateCount = NO_COUNT;
        if (open != null) {
            open.close();
        }
    }

    private long counted(Tally.Counter counter) {
        TaskContext context = lastContext;
        return context == null ? 0 : context.tally().get(counter);
    }

    static void checkKind(Prepared prepared, Expected expected) throws SQLException {
        if (expected == Expected.ROWS && !prepared.returnsRows()) {
            throw SqlErrors.of(
                    ErrorCode.INVALID_STATEMENT,
                    "The statement returns no rows, so it was not run; use executeUpdate or execute",
                    null);
        }
        if (expected == Expected.COUNT && prepared.returnsRows()) {
            throw SqlErrors.of(
                    ErrorCode.INVALID_STATEMENT,
                    "The statement returns rows, so it was not run; use executeQuery or execute",
                    null);
        }
    }
}
