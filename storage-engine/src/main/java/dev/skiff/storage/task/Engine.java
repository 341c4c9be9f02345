package dev.skiff.storage.task;

import org.jspecify.annotations.Nullable;

/** The memory, threads and cache that all sessions share, so that a pool of them takes no more than one. */
public final class Engine {
    private static @Nullable Engine shared;
    private static int users;

    private final Scheduler scheduler = new Scheduler();
    private final Cache cache = Cache.shareOfHeap();
    private final Admission admission;

    /** An engine of its own. Its threads end when they have been idle for a few seconds. */
    public Engine(long memory) {
        admission = new Admission(memory, scheduler.waiting());
    }

    /** Two fifths of the heap: the rest is for the cache, batches in flight, the collector, and the program that hosts us. */
    static Engine withShareOfHeap() {
        return new Engine(Runtime.getRuntime().maxMemory() / 5 * 2);
    }

    /** The JVM's engine. Each call needs one of {@link #release}. */
    public static synchronized Engine acquire() {
        if (shared == null) {
            shared = withShareOfHeap();
        }
        users++;
        return shared;
    }

    /** The threads and the cache end with the last user, to whom this returns true. */
    public static synchronized boolean release() {
        if (--users == 0 && shared != null) {
            shared.scheduler.close();
            shared.cache.clear();
            shared = null;
        }
        return users == 0;
    }

    public MemoryPool memory() {
        return admission.pool();
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public Cache cache() {
        return cache;
    }

    public Admission admission() {
        return admission;
    }
}
