package dev.skiff.sql.spill;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.MemoryBudget;

/** One operator's claim on the memory budget. */
public final class Memory implements Resource {
    /** Past this, one column of what an operator holds could outgrow a Java array. */
    private static final long MAX_BYTES = 2_000_000_000L;

    /** Each operator gets this fraction whatever the others hold, so that one of them cannot starve the rest. */
    private static final int GUARANTEED_SHARE = 16;

    private final Workspace workspace;
    private final MemoryBudget budget;
    private final MemoryBudget.Reservation reservation;

    Memory(Workspace workspace) {
        this.workspace = workspace;
        budget = workspace.context().memory();
        reservation = budget.newReservation();
    }

    /** Sets the total that the operator holds; if that is refused, it should spill. */
    public boolean tryHold(long bytes) {
        if (bytes > MAX_BYTES) {
            return false;
        }
        if (bytes <= budget.limit() / GUARANTEED_SHARE) {
            reservation.resize(bytes);
            return true;
        }
        return reservation.tryResize(bytes);
    }

    /** Sets the total even past the budget, for what is in memory already. */
    public void hold(long bytes) {
        reservation.resize(bytes);
    }

    /** As {@link #hold}, for something that cannot be spilled. It fails before it would endanger the whole JVM. */
    public void require(long bytes, String what) {
        long most = Math.max(budget.limit(), Runtime.getRuntime().maxMemory() / 2);
        if (bytes > most) {
            throw new SkiffException(
                    ErrorCode.OUT_OF_MEMORY,
                    what + " must fit in memory, and would need more than " + (most >> 20)
                            + " MB; give the JVM a larger heap with -Xmx");
        }
        reservation.resize(bytes);
    }

    @Override
    public void close() {
        reservation.close();
        workspace.disown(this);
    }
}
