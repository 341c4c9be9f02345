package dev.skiff.sql.spill;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.MemoryBudget;

/** One operator's claim on the memory budget. Once closed it claims nothing, even if a late thread asks it to. */
public final class Memory implements Resource {
    /** Past this, one column of what an operator holds could outgrow a Java array. */
    private static final long MAX_BYTES = 2_000_000_000L;

    /** Each operator gets this fraction whatever the others hold, so that one of them cannot starve the rest. */
    private static final int GUARANTEED_SHARE = 16;

    /** However small the budget, an operator may hold one batch of rows of this size. */
    private static final long GUARANTEED_ROW_BYTES = 256;

    private final Workspace workspace;
    private final MemoryBudget budget;
    private final MemoryBudget.Reservation reservation;
    private final long guaranteed;
    private boolean closed;

    Memory(Workspace workspace) {
        this.workspace = workspace;
        budget = workspace.context().memory();
        reservation = budget.newReservation();
        guaranteed = Math.max(
                budget.limit() / GUARANTEED_SHARE,
                GUARANTEED_ROW_BYTES * workspace.context().batchSize());
    }

    /** Sets the total that the operator holds; if that is refused, it should spill. */
    public synchronized boolean tryHold(long bytes) {
        if (bytes > MAX_BYTES) {
            return false;
        }
        if (closed || bytes <= guaranteed) {
            hold(bytes);
            return true;
        }
        return reservation.tryResize(bytes);
    }

    /** Sets the total even past the budget, for what is in memory already. */
    public synchronized void hold(long bytes) {
        reservation.resize(closed ? 0 : bytes);
    }

    /** As {@link #hold}, for something that cannot be spilled. It fails before it would endanger the whole JVM. */
    public void require(long bytes, String what) {
        long most = Math.max(budget.limit(), Runtime.getRuntime().maxMemory() / 3 * 2);
        if (bytes > guaranteed && bytes + budget.used() - reservation.bytes() > most) {
            throw new SkiffException(
                    ErrorCode.OUT_OF_MEMORY,
                    what + " must fit in memory, but queries would then hold more than " + (most >> 20)
                            + " MB; give the JVM a larger heap with -Xmx");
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
