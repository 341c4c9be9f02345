package dev.skiff.storage.task;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntConsumer;

/**
 * Daemon threads. A task always gets a thread at once, so tasks may start and wait for other tasks without deadlock;
 * each caller bounds its own parallelism. Idle threads end after a few seconds, or on {@link #close}.
 */
public final class Workers implements Executor, AutoCloseable {
    private static final long IDLE_SECONDS = 5;

    private final AtomicInteger threadCount = new AtomicInteger();
    private final ExecutorService pool = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), this::newThread);

    /** Never interrupt a task: that would close the file channel that it shares with others. Cancel it instead. */
    @Override
    public void execute(Runnable task) {
        pool.execute(task);
    }

    /**
     * Runs {@code job} for each index below {@code count}, on this thread and at most {@code parallelism - 1} others.
     * After a failure no more jobs start; the first failure is thrown once the running ones have ended.
     */
    public void forEach(int count, int parallelism, IntConsumer job) {
        AtomicInteger next = new AtomicInteger();
        AtomicReference<Throwable> failure = new AtomicReference<>();
        Runnable loop = () -> {
            try {
                for (int i = next.getAndIncrement(); i < count && failure.get() == null; i = next.getAndIncrement()) {
                    job.accept(i);
                }
            } catch (RuntimeException | Error e) {
                failure.compareAndSet(null, e);
            }
        };
        List<CompletableFuture<Void>> helpers = new ArrayList<>();
        for (int i = 1; i < Math.min(count, parallelism); i++) {
            helpers.add(CompletableFuture.runAsync(loop, pool));
        }
        loop.run();
        helpers.forEach(CompletableFuture::join);
        Throwable first = failure.get();
        if (first != null) {
            throw rethrow(first);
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

    private Thread newThread(Runnable task) {
        Thread thread = new Thread(task, "skiff-worker-" + threadCount.incrementAndGet());
        thread.setDaemon(true);
        // Libraries look up their services through this loader, and the host's cannot see ours.
        thread.setContextClassLoader(Workers.class.getClassLoader());
        return thread;
    }
}
