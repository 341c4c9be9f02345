package dev.skiff.sql.spill;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.Admission;
import dev.skiff.storage.task.MemoryPool;

/** One operator's claim on the memory budget. Once closed it claims nothing, even if a late thread asks it to. */
public final class Memory implements Resource {
    /** Past this, one column of what an operator holds could outgrow a Java array. */
    private static final long MAX_BYTES = 2_000_000_000L;

    /** Each operator gets this fraction of its statement's share whatever the others hold, so that one of them cannot starve the rest. */
    private static final int GUARANTEED_SHARE = 16;

    /** However small the budget, an operator may hold one batch of rows of this size. */
    private static final long GUARANTEED_ROW_BYTES = 256;

    private final Workspace workspace;
    private final MemoryPool budget;
    private final MemoryPool.Reservation reservation;
    private final long leastBytes;
    private boolean closed;

    Memory(Workspace workspace) {
        this.workspace = workspace;
        budget = workspace.context().memory();
        reservation = budget.newReservation();
        leastBytes = GUARANTEED_ROW_BYTES * workspace.context().batchSize();
    }

    /** Sets the total that the operator holds; if that is refused, it should spill. */
    public synchronized boolean tryHold(long bytes) {
        if (bytes > MAX_BYTES) {
            return false;
        }
        if (closed || bytes <= Math.max(leastBytes, budget.limit() / GUARANTEED_SHARE)) {
            hold(bytes);
            return true;
        }
        return reservation.tryResize(bytes);
    }

    /** Sets the total even past the budget, for what is in memory already. */
    public synchronized void hold(long bytes) {
        reservation.resize(closed ? 0 : bytes);
    }

    /** As {@link #hold}, for something that cannot be spilled. It waits for others, and fails before it would endanger the JVM. */
    public void require(long bytes, String what) {
        if (!tryHold(bytes) && !workspace.context().awaitRoom(bytes - reservation.bytes())) {
            throw new SkiffException(
                    ErrorCode.OUT_OF_MEMORY,
                    what + " must fit in memory, but queries would then hold more than "
                            + (Admission.mostMemory() >> 20) + " MB; give the JVM a larger heap with -Xmx");
        }
        hold(bytes);
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            reservation.close();
        }
        workspace.disown(this);
    }
}
