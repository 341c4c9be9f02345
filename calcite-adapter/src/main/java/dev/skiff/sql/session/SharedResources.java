package dev.skiff.sql.session;

import dev.skiff.storage.task.MemoryBudget;
import dev.skiff.storage.task.Workers;
import org.jspecify.annotations.Nullable;

/** The threads and the memory budget that all open sessions share, so that a pool of them takes no more than one. */
final class SharedResources {
    private static @Nullable SharedResources current;

    private final Workers workers = new Workers();
    private final MemoryBudget memory = MemoryBudget.shareOfHeap();
    private int users;

    private SharedResources() {}

    static synchronized SharedResources acquire() {
        if (current == null) {
            current = new SharedResources();
            WarmUp.startOnce(current.workers);
        }
        current.users++;
        return current;
    }

    /** The threads end with the last user. */
    static synchronized void release(SharedResources resources) {
        if (--resources.users == 0) {
            resources.workers.close();
            current = null;
        }
    }

    Workers workers() {
        return workers;
    }

    MemoryBudget memory() {
        return memory;
    }
}
