package dev.skiff.storage.task;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A bounded number of daemon threads that help. Whoever asks for help works too, and never waits for a helper that has not
 * started, so there is no deadlock and short work is not stuck behind long work. When there are more helpers than threads,
 * they take turns, a step each. Idle threads end after a few seconds, or on {@link #close}.
 *
 * <p>Never interrupt a helper: that would close the file channel that it shares with others. Cancel its work instead.
 */
public final class Workers implements Executor, AutoCloseable {
    private static final long IDLE_SECONDS = 5;

    private final int size;
    private final AtomicInteger threadCount = new AtomicInteger();
    private final Queue<BooleanSupplier> queued = new ConcurrentLinkedQueue<>();
    private int running;

    /** Bounded by {@link #running}. A pool of fixed size would start a thread for each task although others are idle. */
    private final ExecutorService pool = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), this::newThread);

    public Workers(int size) {
        this.size = size;
    }

    /** Starts the task on a free thread, or else runs it on this one. */
    @Override
    public void execute(Runnable task) {
        BooleanSupplier once = () -> {
            task.run();
            return false;
        };
        if (takeThread(null)) {
            start(once);
        } else {
            task.run();
        }
    }

    /** Runs the step on another thread, when its turn comes, for as long as it returns true. */
    public void repeat(BooleanSupplier step) {
        if (takeThread(step)) {
            start(step);
        }
    }

    /**
     * Runs {@code job} for each index below {@code count}, on this thread and at most {@code parallelism - 1} others.
     * After a failure no more jobs start; the first failure is thrown once the running ones have ended.
     */
    public void forEach(int count, int parallelism, IntConsumer job) {
        int helpers = Math.min(Math.min(count, parallelism) - 1, size);
        Jobs jobs = new Jobs(count, job);
        for (int i = 0; i < helpers; i++) {
            repeat(jobs);
        }
        jobs.finish();
        if (helpers > 0) {
            queued.removeIf(jobs::equals);
        }
    }

    /** As {@link #forEach}, with the results in the order of the inputs. */
    public <I, O> List<O> map(List<I> inputs, int parallelism, Function<? super I, ? extends O> job) {
        List<O> results = new ArrayList<>(Collections.nCopies(inputs.size(), null));
        forEach(inputs.size(), parallelism, i -> results.set(i, job.apply(inputs.get(i))));
        return results;
    }

    /** Throws a failure from another thread as it is. The return type lets callers write {@code throw rethrow(e)}. */
    public static RuntimeException rethrow(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException unchecked
                ? unchecked
                : new SkiffException(ErrorCode.INTERNAL, failure.toString(), failure);
    }

    @Override
    public void close() {
        pool.shutdown();
    }

    private synchronized boolean takeThread(@Nullable BooleanSupplier elseQueued) {
        if (running < size) {
            running++;
            return true;
        }
        if (elseQueued != null) {
            queued.add(elseQueued);
        }
        return false;
    }

    private void start(BooleanSupplier first) {
        try {
            pool.execute(() -> work(first));
        } catch (RuntimeException | Error e) {
            returnThread();
            throw e;
        }
    }

    private void work(BooleanSupplier first) {
        BooleanSupplier step = first;
        try {
            while (step != null) {
                boolean more = step.getAsBoolean();
                step = more && queued.isEmpty() ? step : next(more ? step : null);
            }
        } finally {
            if (step != null) {
                returnThread();
            }
        }
    }

    private synchronized @Nullable BooleanSupplier next(@Nullable BooleanSupplier unfinished) {
        if (unfinished != null) {
            queued.add(unfinished);
        }
        BooleanSupplier step = queued.poll();
        if (step == null) {
            running--;
        }
        return step;
    }

    private synchronized void returnThread() {
        running--;
    }

    private Thread newThread(Runnable task) {
        Thread thread = new Thread(task, "skiff-worker-" + threadCount.incrementAndGet());
        thread.setDaemon(true);
        // Libraries look up their services through this loader, and the host's cannot see ours.
        thread.setContextClassLoader(Workers.class.getClassLoader());
        return thread;
    }
}
