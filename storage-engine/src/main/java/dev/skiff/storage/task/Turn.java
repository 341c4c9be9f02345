package dev.skiff.storage.task;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One statement's place in the engine, from its start to the end of its result. Closing frees all that it has reserved. */
public final class Turn implements AutoCloseable {
    /** How much work a statement expects, from least to most. */
    public enum Size {
        /** Look-ups, small scans and small writes. */
        SHORT,
        /** Filtered scans of large tables, which may turn out either way. They start as short ones do, but behind those. */
        UNKNOWN,
        /** Whole scans of large tables, loads and compactions. */
        LONG;

        private static final long MOST_SHORT_ROWS = 1 << 16;

        public static Size ofRows(long rows) {
            return rows > MOST_SHORT_ROWS ? LONG : SHORT;
        }
    }

    /** A short statement that has run for longer no longer keeps other short ones out. */
    private static final long YOUTH_NANOS = Duration.ofMillis(500).toNanos();

    private static final long IDLE_NANOS = Duration.ofMillis(200).toNanos();

    private final Admission admission;
    private final MemoryPool memory;
    private final Thread starter = Thread.currentThread();

    // These change under the admission's lock.
    private volatile @Nullable Size size;
    private long admittedAt;
    private boolean waiting;
    private boolean closed;

    private volatile @Nullable Pause pause;

    /** The pause in which parking did all that it could. */
    private @Nullable Pause parkedIn;

    /** The statement has handed out rows, and does nothing until more are asked for. */
    private record Pause(Thread reader, long since, BooleanSupplier parking) {}

    Turn(Admission admission, MemoryPool parent) {
        this.admission = admission;
        memory = parent.newShare();
    }

    public MemoryPool memory() {
        return memory;
    }

    /** Waits until the engine has room for work of this size, unless the statement has that room already. */
    public void take(Size wanted, Cancellation cancellation) {
        if (pause == null && !covers(wanted)) {
            admission.admit(this, wanted, cancellation);
        }
    }

    /** Waits until memory that cannot be spilled may grow by so much. False if waiting would not help. */
    boolean awaitRoom(long growth, Cancellation cancellation) {
        return admission.awaitRoom(this, growth, cancellation);
    }

    /**
     * Says that the statement waits for its reader. If that lasts while memory is short, it loses its floor.
     *
     * @param parking a step, for another thread, towards holding no memory, which says whether to go on
     */
    public void pause(BooleanSupplier parking) {
        pause = new Pause(Thread.currentThread(), System.nanoTime(), parking);
    }

    /** A statement that has lost its floor goes on as a short one, since it has work under way that others may wait for. */
    public void resume(Cancellation cancellation) {
        if (pause != null) {
            pause = null;
            take(Size.SHORT, cancellation);
        }
    }

    @Override
    public void close() {
        admission.end(this);
    }

    /** Work that goes on during a pause never waits, since others may be waiting for it to free memory. */
    boolean mayWait() {
        return !closed && pause == null;
    }

    boolean covers(Size wanted) {
        Size held = size;
        return held != null && held.compareTo(wanted) >= 0;
    }

    boolean hasFloor() {
        return size != null;
    }

    boolean isLong() {
        return size == Size.LONG;
    }

    boolean isYoung(long now) {
        return isRunning() && !isLong() && now - admittedAt < YOUTH_NANOS;
    }

    boolean isLingering(long now) {
        return isRunning() && !isLong() && !isYoung(now);
    }

    /** Whether it will end or pause without anybody making room for it. */
    boolean isRunning() {
        return size != null && !waiting;
    }

    /** Whether the caller is within this statement, as is the source of a load. */
    boolean surroundsCaller() {
        return isRunning() && pause == null && starter == Thread.currentThread();
    }

    /** A result is idle at once if its reader has gone on to another statement. */
    boolean isIdle(long now) {
        Pause current = pause;
        return current != null && (now - current.since() > IDLE_NANOS || current.reader() == Thread.currentThread());
    }

    /** How to take back the memory of a paused statement that has lost its floor. */
    @Nullable
    BooleanSupplier parking() {
        Pause current = pause;
        return current == null || size != null || current == parkedIn ? null : current.parking();
    }

    void endParking() {
        parkedIn = pause;
    }

    boolean isClosed() {
        return closed;
    }

    void setWaiting(boolean isWaiting) {
        waiting = isWaiting;
    }

    void grant(@Nullable Size granted, long floor) {
        size = granted;
        admittedAt = System.nanoTime();
        memory.setFloor(floor);
    }

    void end() {
        closed = true;
        memory.detach();
    }
}
