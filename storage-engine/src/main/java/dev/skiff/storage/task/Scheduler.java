package dev.skiff.storage.task;

/** The engine's threads: one for each core to compute, and others that mostly wait for a disk or a store. */
public final class Scheduler implements AutoCloseable {
    private static final int WAITING_THREADS = 32;

    private final int cores = Runtime.getRuntime().availableProcessors();
    private final Workers computing = new Workers(cores);
    private final Workers waiting = new Workers(Math.max(WAITING_THREADS, 2 * cores));

    /** Work that asks for more threads than there are cores does so because they wait, as for a remote warehouse. */
    Workers workersFor(int threads) {
        return threads > cores ? waiting : computing;
    }

    /** For requests to a store, and for syncing files. */
    public Workers waiting() {
        return waiting;
    }

    @Override
    public void close() {
        computing.close();
        waiting.close();
    }
}
