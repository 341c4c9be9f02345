package dev.skiff.sql.pipeline;

import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.Morsel;
import dev.skiff.sql.spill.Footprint;
import dev.skiff.sql.spill.Resource;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.task.Workers;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A flow's rows in order, computed in parallel. The unit of work is one batch of the earliest morsel that no thread is
 * at. The caller does such steps too whenever it would have to wait, so a single morsel needs no other thread. Helpers
 * never block: when enough is buffered they end, and new ones start once the caller has caught up.
 */
final class ReadAhead implements BatchReader, Resource {
    private static final long BYTES_PER_THREAD = 24 << 20;
    /** About what the operators of a started morsel hold between two batches. */
    private static final long BYTES_PER_MORSEL = 1 << 20;

    private static final long WAIT_MILLIS = 100;

    private final Workspace workspace;
    private final TaskContext context;
    private final MemoryPool.Reservation memory;

    // All that follows is guarded by this object's lock.
    private final Deque<Slot> slots = new ArrayDeque<>();
    private final List<Slot> unfinished = new ArrayList<>();
    private Flow flow;
    private Iterator<Morsel> unstarted = Collections.emptyIterator();
    private long bufferedBytes;
    private int maxHelpers;
    private int helpers;
    private int stepsRunning;
    private boolean refused;
    private boolean windingDown;
    private boolean closed;

    private record Buffered(Batch batch, long bytes) {}

    /** A morsel that has been started, and its batches that the caller has not taken yet. */
    private static final class Slot {
        final Morsel morsel;
        final Deque<Buffered> batches = new ArrayDeque<>();
        boolean busy;
        boolean ended;

        @Nullable
        Throwable failure;

        // These two belong to the thread that has made the slot busy.
        @Nullable
        BatchReader reader;

        @Nullable
        Batch previous;

        Slot(Morsel morsel) {
            this.morsel = morsel;
        }

        void closeReader() {
            BatchReader open = reader;
            reader = null;
            previous = null;
            if (open != null) {
                open.close();
            }
        }
    }

    private ReadAhead(Flow flow, Workspace workspace) {
        this.flow = flow;
        this.workspace = workspace;
        context = workspace.context();
        memory = context.memory().newReservation();
    }

    /** The reader closes at its end, or else with the workspace. */
    static ReadAhead of(Flow flow, Workspace workspace) {
        return workspace.own(new ReadAhead(flow, workspace));
    }

    @Override
    public @Nullable Batch next() {
        return next(false);
    }

    /** The next batch of the morsels that have been started; null if they have all ended. It starts no other. */
    @Nullable
    Batch nextOfStarted() {
        return next(true);
    }

    private @Nullable Batch next(boolean startedOnly) {
        while (true) {
            context.checkCancelled();
            Slot claimed;
            synchronized (this) {
                if (closed) {
                    return null;
                }
                windingDown = startedOnly;
                Batch ready = takeBatch();
                reserve();
                startHelpers();
                if (ready != null) {
                    return ready;
                }
                claimed = claim();
                if (claimed == null && !slots.isEmpty()) {
                    await();
                    continue;
                }
            }
            if (claimed != null) {
                step(claimed);
            } else if (startedOnly) {
                return null;
            } else if (!startWave()) {
                close();
                return null;
            }
        }
    }

    /** Waits for the steps that are running; to cut them short, cancel the context first. */
    @Override
    public void close() {
        List<Slot> open;
        boolean interrupted = false;
        synchronized (this) {
            closed = true;
            while (stepsRunning > 0) {
                try {
                    wait();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            open = new ArrayList<>(slots);
            slots.clear();
            unfinished.clear();
            memory.close();
            // Whoever keeps this reader must not keep the operators' tables with it.
            flow = Flow.empty();
            unstarted = Collections.emptyIterator();
        }
        open.forEach(Slot::closeReader);
        workspace.disown(this);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean startWave() {
        Flow source;
        synchronized (this) {
            source = flow;
        }
        List<Morsel> wave = source.nextWave();
        if (wave == null) {
            return false;
        }
        synchronized (this) {
            unstarted = wave.iterator();
            maxHelpers = Morsel.parallelism(wave, context) - 1;
        }
        return true;
    }

    /** A failure is thrown in its place in the order, so that one past a LIMIT is never seen. */
    private @Nullable Batch takeBatch() {
        for (Slot head = slots.peek(); head != null; head = slots.peek()) {
            Buffered first = head.batches.poll();
            if (first != null) {
                bufferedBytes -= first.bytes();
                return first.batch();
            }
            if (head.failure != null) {
                throw Workers.rethrow(head.failure);
            }
            if (!head.ended) {
                break;
            }
            slots.remove();
        }
        return null;
    }

    private @Nullable Slot claim() {
        Slot slot = available();
        if (slot == null && !windingDown && (hasRoom() || slots.isEmpty()) && unstarted.hasNext()) {
            slot = new Slot(unstarted.next());
            slots.add(slot);
            unfinished.add(slot);
        }
        if (slot != null) {
            slot.busy = true;
            stepsRunning++;
        }
        return slot;
    }

    /** However much is buffered, the morsel that the caller is waiting for may go on. */
    private @Nullable Slot available() {
        for (Slot slot : unfinished) {
            if (!slot.busy && (hasRoom() || (slot.batches.isEmpty() && slot.equals(slots.peek())))) {
                return slot;
            }
        }
        return null;
    }

    private boolean hasRoom() {
        return !refused && bufferedBytes <= maxBytes();
    }

    private long maxBytes() {
        return Math.min(context.memory().limit() / 8, BYTES_PER_THREAD * context.threads());
    }

    /** What is there is counted in any case. If the pool would not have granted it, nothing more is read ahead. */
    private void reserve() {
        // Operators size their buffers from the statement's share, so under a small one they hold less.
        long perMorsel = Math.min(BYTES_PER_MORSEL, context.memory().limit() / 4);
        long bytes = closed ? 0 : bufferedBytes + perMorsel * unfinished.size();
        refused = !memory.tryResize(bytes) || (refused && bufferedBytes > 0);
        memory.resize(bytes);
    }

    private void startHelpers() {
        if (helpers < maxHelpers
                && !refused
                && !windingDown
                && bufferedBytes <= maxBytes() / 4 * 3
                && (unstarted.hasNext() || available() != null)) {
            while (helpers < maxHelpers) {
                context.workers().repeat(this::help);
                helpers++;
            }
        }
    }

    private boolean help() {
        Slot slot;
        synchronized (this) {
            slot = closed ? null : claim();
            if (slot == null) {
                helpers--;
                return false;
            }
        }
        step(slot);
        return true;
    }

    private void step(Slot slot) {
        Buffered result = null;
        Throwable failure = null;
        try {
            context.checkCancelled();
            if (slot.reader == null) {
                slot.reader = slot.morsel.open();
            }
            Batch batch = slot.reader.next();
            if (batch == null) {
                slot.closeReader();
            } else {
                result = new Buffered(batch, Footprint.added(slot.previous, batch));
                slot.previous = batch;
            }
        } catch (RuntimeException | Error e) {
            failure = e;
        }
        synchronized (this) {
            if (result != null) {
                slot.batches.add(result);
                bufferedBytes += result.bytes();
            } else {
                slot.ended = true;
                unfinished.remove(slot);
            }
            if (failure != null) {
                slot.failure = failure;
                unstarted = Collections.emptyIterator();
            }

            slot.busy = false;
            stepsRunning--;
            notifyAll();
            reserve();
        }
    }

    @SuppressWarnings("WaitNotInLoop")
    private void await() {
        try {
            wait(WAIT_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SkiffException(ErrorCode.CANCELLED, "The statement's thread was interrupted", e);
        }
    }
}
