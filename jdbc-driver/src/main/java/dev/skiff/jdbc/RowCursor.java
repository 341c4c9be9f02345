package dev.skiff.jdbc;

import dev.skiff.sql.spill.RewindableRows;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Moves through a stream of batches a row at a time, or to any row of {@link RewindableRows}. One thread reads it; any thread may close it. */
final class RowCursor {
    private final BatchReader batches;
    private final Cancellation cancellation;
    private final Object readerLock = new Object();
    private volatile boolean closed;

    private @Nullable Batch batch;
    private int row = -1;

    private long rowsBefore;
    private boolean afterLast;

    private @Nullable Batch upcoming;
    private boolean exhausted;
    private @Nullable SQLException failure;

    RowCursor(BatchReader batches, Cancellation cancellation) {
        this.batches = batches;
        this.cancellation = cancellation;
    }

    /** Moves on within the current batch, if it has more rows. */
    boolean step() {
        if (row + 1 < size()) {
            row++;
            return true;
        }
        return false;
    }

    /** Moves to the first row of the next batch, and returns that batch; null at the end. */
    @Nullable
    Batch stepToNextBatch() throws SQLException {
        Batch next = peek();
        upcoming = null;
        rowsBefore += size();
        batch = next;
        row = next == null ? -1 : 0;
        afterLast = next == null;
        return next;
    }

    boolean canScroll() {
        return batches instanceof RewindableRows;
    }

    void checkCanScroll() throws SQLException {
        if (!canScroll()) {
            throw SqlErrors.invalidCursor(
                    "The result set only moves forwards; to go back, ask for TYPE_SCROLL_INSENSITIVE");
        }
    }

    /** Moves to the row of this number, from 1, and returns its batch; null before the first row or after the last. */
    @Nullable
    Batch jumpTo(long number) throws SQLException {
        checkCanScroll();
        if (number <= rowsBefore || number > rowsBefore + size()) {
            seek(Math.max(number, 1) - 1);
            if (number < 1 || stepToNextBatch() == null) {
                return null;
            }
        }
        row = (int) (number - rowsBefore - 1);
        return batch;
    }

    /** The number of all the rows. The cursor is left between two rows, and must jump next. */
    long count() throws SQLException {
        checkCanScroll();
        seek(Long.MAX_VALUE);
        return rowsBefore;
    }

    private void seek(long index) throws SQLException {
        synchronized (readerLock) {
            rowsBefore = fetch(() -> ((RewindableRows) batches).seek(index));
            upcoming = null;
            batch = null;
            row = -1;
            afterLast = false;
        }
    }

    /** Moves past the rows of the current batch that have not been seen, or else past the next batch, and returns them. */
    @Nullable
    Batch takeBatch() throws SQLException {
        Batch taken = batch != null && row + 1 < size() ? batch.slice(row + 1, size() - row - 1) : stepToNextBatch();
        rowsBefore += size();
        batch = null;
        row = -1;
        return taken;
    }

    /** The batch after the current one, fetched if need be. A failure is final: no later call may look like the end. */
    @Nullable
    Batch peek() throws SQLException {
        synchronized (readerLock) {
            if (failure != null) {
                throw failure;
            }
            if (upcoming == null && !exhausted) {
                upcoming = fetch(() -> Optional.ofNullable(batches.next())).orElse(null);
                if (upcoming == null && !canScroll()) {
                    release();
                }
            }
            return upcoming;
        }
    }

    private <T> T fetch(SqlErrors.Work<T> work) throws SQLException {
        if (failure != null) {
            throw failure;
        }
        checkOpen();
        try {
            return SqlErrors.guard(() -> {
                if (!(batches instanceof RewindableRows kept && kept.isComplete())) {
                    cancellation.check();
                }
                return work.run();
            });
        } catch (SQLException e) {
            failure = e;
            release();
            throw e;
        }
    }

    /** The current row's index in the current batch. */
    int row() throws SQLException {
        if (row < 0 || closed) {
            checkOpen();
            throw SqlErrors.invalidCursor(
                    afterLast ? "The result set has no more rows" : "There is no current row; call next() first");
        }
        return row;
    }

    /** The current row's number in the whole result, from 1; 0 if there is no current row. */
    long rowNumber() {
        return row < 0 ? 0 : rowsBefore + row + 1;
    }

    /** As {@link #rowNumber}, but after the last row it is one more than that row's. */
    long position() {
        return rowsBefore + (afterLast ? 1 : row + 1);
    }

    boolean hasStarted() {
        return row >= 0 || afterLast || rowsBefore > 0;
    }

    boolean isAfterLast() {
        return afterLast && rowsBefore > 0;
    }

    boolean isLast() throws SQLException {
        return row >= 0 && row == size() - 1 && peek() == null;
    }

    boolean isClosed() {
        return closed;
    }

    void checkOpen() throws SQLException {
        if (closed) {
            throw SqlErrors.invalidCursor("The result set is closed");
        }
    }

    /** Cancelling first ends a fetch that another thread is waiting in. */
    void close() throws SQLException {
        closed = true;
        cancellation.cancel();
        synchronized (readerLock) {
            upcoming = null;
            release();
        }
    }

    private int size() {
        return batch == null ? 0 : batch.size();
    }

    private void release() throws SQLException {
        if (!exhausted) {
            exhausted = true;
            SqlErrors.perform(batches::close);
        }
    }
}
