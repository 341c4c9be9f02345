package dev.skiff.sql.session;

import dev.skiff.sql.planner.calcite.RelImporter;
import dev.skiff.storage.format.parquet.ParquetFormat;
import dev.skiff.storage.manifest.ManifestStore;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A JVM's first query spends nearly all its time loading classes. While the caller loads the parser, another thread
 * loads what the later stages need. The two sets must not initialise each other, or the threads could deadlock.
 */
final class WarmUp {
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private WarmUp() {}

    /** A failure is dropped, since the statement that needs the class will report it. */
    @SuppressWarnings("FutureReturnValueIgnored")
    static void startOnce(Executor threads) {
        if (Runtime.getRuntime().availableProcessors() > 1 && STARTED.compareAndSet(false, true)) {
            CompletableFuture.runAsync(
                    () -> {
                        RelImporter.warmUp();
                        ManifestStore.warmUp();
                        ParquetFormat.warmUp();
                    },
                    threads);
        }
    }
}
