package dev.skiff.storage.task;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A request to stop, by another thread or by a deadline. Work calls {@link #check} at every batch. */
public final class Cancellation {
    private static final long NO_TIMEOUT = Long.MAX_VALUE;

    private final CountDownLatch cancelled = new CountDownLatch(1);
    private final long timeoutNanos;
    private final long startNanos = System.nanoTime();

    public Cancellation() {
        timeoutNanos = NO_TIMEOUT;
    }

    public Cancellation(Duration timeout) {
        timeoutNanos = timeout.toNanos();
    }

    public void cancel() {
        cancelled.countDown();
    }

    /** Throws if the work is to stop. */
    public void check() {
        if (cancelled.getCount() == 0) {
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
        try {
            if (!cancelled.await(Math.min(time.toNanos(), remainingNanos()), TimeUnit.NANOSECONDS)) {
                check();
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            cancel();
        }
        check();
    }

    private long remainingNanos() {
        return timeoutNanos - (System.nanoTime() - startNanos);
    }
}
