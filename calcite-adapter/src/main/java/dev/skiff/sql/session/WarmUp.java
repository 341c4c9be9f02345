package dev.skiff.sql.session;

import dev.skiff.sql.planner.calcite.RelImporter;
import dev.skiff.storage.format.parquet.ParquetFormat;
import dev.skiff.storage.manifest.ManifestStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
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
                        loadListedClasses();
                    },
                    threads);
        }
    }

    /** The build puts the list into the self-contained jar. These classes are not initialised here, so they may be any. */
    private static void loadListedClasses() {
        try (InputStream list = WarmUp.class.getResourceAsStream("first-classes.txt")) {
            if (list != null) {
                for (String name : new String(list.readAllBytes(), StandardCharsets.UTF_8)
                        .lines()
                        .toList()) {
                    Class.forName(name, false, WarmUp.class.getClassLoader());
                }
            }
        } catch (IOException | ClassNotFoundException e) {
            throw new CompletionException(e);
        }
    }
}
