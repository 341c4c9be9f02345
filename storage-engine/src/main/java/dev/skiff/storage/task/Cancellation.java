package dev.skiff.storage.task;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A request to stop, by another thread or by a deadline. Work calls {@link #check} at every batch. */
public final class Cancellation {
    private static final long NO_TIMEOUT = Long.MAX_VALUE;
    private static final ThreadLocal<Cancellation> OF_THREAD = new ThreadLocal<>();

    private final @Nullable Cancellation parent;
    /** Shared by a parent and its children, so that cancelling any of them wakes the sleepers. */
    private final Object alarm;

    private final BooleanSupplier flag;
    private final long timeoutNanos;
    private final long startNanos;
    private volatile boolean cancelled;

    public Cancellation() {
        this(Duration.ofNanos(NO_TIMEOUT));
    }

    public Cancellation(Duration timeout) {
        this(timeout, () -> false);
    }

    /** For a host that asks to stop by raising a flag. The flag cannot cut a {@link #sleep} short. */
    public Cancellation(Duration timeout, BooleanSupplier flag) {
        this.flag = flag;
        parent = null;
        alarm = new Object();
        timeoutNanos = timeout.toNanos();
        startNanos = System.nanoTime();
    }

    private Cancellation(Cancellation parent) {
        this.parent = parent;
        flag = () -> false;
        alarm = parent.alarm;
        timeoutNanos = parent.timeoutNanos;
        startNanos = parent.startNanos;
    }

    /** That of the statement which this thread runs, for a wait inside a catalog, which is given no context. */
    public static Cancellation ofThisThread() {
        return Objects.requireNonNullElseGet(OF_THREAD.get(), Cancellation::new);
    }

    /** Makes this the one {@link #ofThisThread} until the result is run. */
    public Runnable bindToThread() {
        Cancellation outer = OF_THREAD.get();
        OF_THREAD.set(this);
        return outer == null ? OF_THREAD::remove : () -> OF_THREAD.set(outer);
    }

    /** A cancellation for one part of the work: it stops with the whole, and can be stopped without it. */
    public Cancellation newChild() {
        return new Cancellation(this);
    }

    public void cancel() {
        synchronized (alarm) {
            cancelled = true;
            alarm.notifyAll();
        }
    }

    /** Throws if the work is to stop. */
    public void check() {
        if (isCancelled()) {
            throw new SkiffException(ErrorCode.CANCELLED, "The statement was cancelled");
        }
        if (timeoutNanos != NO_TIMEOUT && remainingNanos() <= 0) {
            throw new SkiffException(
                    ErrorCode.TIMEOUT,
                    "The statement passed its timeout of " + TimeUnit.NANOSECONDS.toMillis(timeoutNanos) + " ms");
        }
    }

    /** Waits for the given time, but throws as soon as the work is to stop. */
    public void sleep(Duration time) {
        long end = System.nanoTime() + Math.min(time.toNanos(), remainingNanos());
        try {
            synchronized (alarm) {
                while (!isCancelled() && end - System.nanoTime() > 0) {
                    TimeUnit.NANOSECONDS.timedWait(alarm, end - System.nanoTime());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            cancel();
        }
        check();
    }

    private boolean isCancelled() {
        return cancelled || flag.getAsBoolean() || (parent != null && parent.isCancelled());
    }

    private long remainingNanos() {
        return timeoutNanos - (System.nanoTime() - startNanos);
    }
}
