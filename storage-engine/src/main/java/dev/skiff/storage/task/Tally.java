package dev.skiff.storage.task;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** Counts of the work done, for EXPLAIN ANALYZE and progress bars. Any thread may add to them or read them. */
public final class Tally {
    /** What is counted. */
    public enum Counter {
        DATA_FILES_OPENED,
        BYTES_READ,
        BYTES_SPILLED,
        /** Parts of the work that failed, and that the result tells of. */
        FAILURES,
        ROWS_SKIPPED_BY_INDEX,
        /** The stored bytes of the files outside the warehouse that are to be read, for each pass through them. */
        FILE_BYTES_PLANNED,
        FILE_BYTES_DONE,
        /** The work known so far, in bytes of a file to load or their worth in stored rows. */
        WORK_PLANNED,
        WORK_DONE
    }

    /** Reading a stored row takes about as long as loading so many bytes. */
    private static final long WORK_PER_ROW = 64;

    private final AtomicLongArray counts = new AtomicLongArray(Counter.values().length);
    private final @Nullable Tally parent;
    private final AtomicLong rowsToGo = new AtomicLong();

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

    public void planFileBytes(long bytes) {
        add(Counter.FILE_BYTES_PLANNED, bytes);
        add(Counter.WORK_PLANNED, bytes);
    }

    public void countFileBytes(long bytes) {
        add(Counter.FILE_BYTES_DONE, bytes);
        add(Counter.WORK_DONE, bytes);
    }

    /** Announces work of so many stored rows, which {@link #countRows} on this same tally turns into work done. */
    public void planRows(long rows) {
        rowsToGo.addAndGet(rows);
        add(Counter.WORK_PLANNED, WORK_PER_ROW * rows);
    }

    /** Rows that nobody has planned, such as those of a look-up, do not count. */
    public void countRows(long rows) {
        if (rowsToGo.get() > 0) {
            long toGo = rowsToGo.getAndUpdate(left -> Math.max(0, left - rows));
            add(Counter.WORK_DONE, WORK_PER_ROW * Math.min(rows, toGo));
        }
    }

    /** Counts the planned rows that turned out not to need reading. */
    public void skipPlannedRows() {
        countRows(rowsToGo.get());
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
