package dev.skiff.sql.pipeline;

import dev.skiff.sql.spill.BatchStore;
import dev.skiff.sql.spill.Footprint;
import dev.skiff.sql.spill.Memory;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.Admission;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.task.Turn;
import dev.skiff.storage.task.Workers;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A query's rows for a client, who may stop asking at any time. If others then need its memory the result is parked: it is
 * computed on into a temporary file until it holds nothing. For a scan that is the end of the morsels that were started; for a
 * sort or a join, the end of its rows.
 */
final class OpenResult implements BatchReader {
    /** Parking gives up past this and twice the memory that it was to free, as the rows may be as good as endless. */
    private static final long MOST_PARKED_BYTES = 1 << 30;

    private final ReadAhead rows;
    private final RunScope scope;
    private final Turn turn;
    private final TaskContext context;

    /** Owns what outlasts the scope. */
    private final Workspace parking;

    /** The client's current batch. Parking cannot free it, so it does not count as the statement's. */
    private final Memory handedOut;

    private volatile boolean closed;

    // All that follows is guarded by this lock.
    private final ReentrantLock lock = new ReentrantLock();
    private BatchStore.@Nullable Sequence parked;
    private int parkedRead;
    private long parkedBytes;
    private boolean ended;

    /** What came after the parked rows: a batch that the disk did not take, or the query's failure. */
    private @Nullable Batch unparked;

    private @Nullable Throwable failure;

    /** It closes the scope and the turn. */
    OpenResult(ReadAhead rows, RunScope scope, Turn turn, TaskContext context) {
        this.rows = rows;
        this.scope = scope;
        this.turn = turn;
        this.context = context;
        parking = new Workspace(context.withMemory(context.memory().lasting()));
        handedOut = parking.newMemory();
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = null;
        lock.lock();
        try {
            batch = closed ? null : take();
            handedOut.hold(batch == null ? 0 : batch.retainedBytes());
            turn.pause(this::park);
            return batch;
        } finally {
            lock.unlock();
            if (batch == null) {
                close();
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        try (turn;
                parking) {
            scope.close();
        }
    }

    private @Nullable Batch take() {
        if (parked != null && parkedRead < parked.batchCount()) {
            return parked.read(parkedRead, ++parkedRead).next();
        }
        parkedBytes = 0;
        if (failure != null) {
            throw Workers.rethrow(failure);
        }
        Batch kept = unparked;
        unparked = null;
        if (kept != null || ended) {
            return kept;
        }
        turn.resume(context.cancellation());
        return rows.next();
    }

    /** Moves one batch to the file, and says whether to go on. It gives way to the reader. */
    private boolean park() {
        if (!lock.tryLock()) {
            return false;
        }
        try {
            if (closed
                    || ended
                    || unparked != null
                    || parkedBytes > MOST_PARKED_BYTES + 2 * turn.memory().used()) {
                return false;
            }
            Batch batch = computeNext();
            return batch != null && store(batch);
        } finally {
            lock.unlock();
        }
    }

    /** Null if the query holds nothing more. */
    private @Nullable Batch computeNext() {
        try {
            Batch batch = rows.nextOfStarted();
            if (batch == null && turn.memory().used() > Admission.IDLE_BYTES) {
                batch = rows.next();
                ended = batch == null;
            }
            return batch;
        } catch (RuntimeException | Error e) {
            failure = e;
            ended = true;
            return null;
        } finally {
            if (ended) {
                scope.close();
            }
        }
    }

    private boolean store(Batch batch) {
        try {
            parked = parked == null ? BatchStore.onDisk(parking).newSequence() : parked;
            parked.add(batch);
            parkedBytes += Footprint.of(batch);
            return true;
        } catch (SkiffException | OutOfMemoryError e) {
            // The result needs no disk, so a full one must not fail it.
            unparked = batch;
            return false;
        }
    }
}
