package dev.skiff.storage.task;

import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** Counts of the work done, for EXPLAIN ANALYZE and progress bars. Any thread may add to them or read them. */
public final class Tally {
    /** What is counted. */
    public enum Counter {
        DATA_FILES_OPENED,
        BYTES_READ,
        BYTES_SPILLED,
        /** Units of work known so far: stored rows to read, or bytes of a file to load. */
        WORK_PLANNED,
        WORK_DONE
    }

    private final AtomicLongArray counts = new AtomicLongArray(Counter.values().length);
    private final @Nullable Tally parent;

    public Tally() {
        this(null);
    }

    private Tally(@Nullable Tally parent) {
        this.parent = parent;
    }

    /** A tally for one part of the work, whose counts also go to this one. */
    public Tally newPart() {
        return new Tally(this);
    }

    @SuppressWarnings("EnumOrdinal")
    public void add(Counter counter, long amount) {
        counts.addAndGet(counter.ordinal(), amount);
        if (parent != null) {
            parent.add(counter, amount);
        }
    }

    @SuppressWarnings("EnumOrdinal")
    public long get(Counter counter) {
        return counts.get(counter.ordinal());
    }
}
