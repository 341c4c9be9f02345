package dev.skiff.storage.task;

import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Numbered jobs, which any thread may take. It allocates nothing while they run, so that it works in a full heap. */
final class Jobs implements BooleanSupplier {
    private final int count;
    private final IntConsumer job;
    private int next;
    private int running;
    private @Nullable Throwable failure;

    Jobs(int count, IntConsumer job) {
        this.count = count;
        this.job = job;
    }

    /** Runs the next job; false if there was none. */
    @Override
    public boolean getAsBoolean() {
        int index;
        synchronized (this) {
            if (next == count || failure != null) {
                return false;
            }
            index = next++;
            running++;
        }
        Throwable thrown = null;
        try {
            job.accept(index);
        } catch (RuntimeException | Error e) {
            thrown = e;
        }
        synchronized (this) {
            failure = failure == null ? thrown : failure;
            if (--running == 0) {
                notifyAll();
            }
        }
        return true;
    }

    /** Runs the jobs that nobody has taken, waits for the others even if interrupted, and throws the first failure. */
    void finish() {
        boolean more = true;
        while (more) {
            more = getAsBoolean();
        }
        boolean interrupted = false;
        synchronized (this) {
            while (running > 0) {
                try {
                    wait();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (failure != null) {
            throw Workers.rethrow(failure);
        }
    }
}
