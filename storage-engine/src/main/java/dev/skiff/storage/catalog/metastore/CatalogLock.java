package dev.skiff.storage.catalog.metastore;

import dev.skiff.storage.catalog.CatalogKind;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.NotAttemptedException;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.task.Cancellation;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The lock that Paimon's writers take around each file that must not exist yet. A thread may take one that it holds. */
final class CatalogLock {
    private static final String ENABLED = "lock.enabled";
    private static final String TIMEOUT = "lock-acquire-timeout";

    /** Paimon locks by default where a rename is a copy. */
    private static final Pattern OBJECT_STORE =
            Pattern.compile("(s3|emr|oss|obs|wasb|abfs|gs|cosn|http|ftp)\\w*://.*", Pattern.DOTALL);

    /** A lock is held for a moment, so looking more often than Paimon does pays. */
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(200);

    private final Metastore metastore;
    private final @Nullable Boolean enabled;
    private final Duration patience;
    private final long longestPauseNanos;
    private final Map<TableName, Thread> holders = new ConcurrentHashMap<>();

    /** Requests that could not be withdrawn. They keep every writer waiting until they expire, so each new one tries again. */
    private final Queue<LockRequest> abandoned = new ConcurrentLinkedQueue<>();

    CatalogLock(Metastore metastore, CatalogKind kind, TableOptions properties) {
        this.metastore = metastore;
        properties.choice("lock.type", List.of(kind.toString()));
        enabled = properties.has(ENABLED) ? properties.flag(ENABLED) : null;
        patience = properties.duration(TIMEOUT, Duration.ofMinutes(8));
        longestPauseNanos = Math.max(
                1,
                Math.min(
                        LONGEST_PAUSE.toNanos(),
                        properties
                                .duration("lock-check-max-sleep", LONGEST_PAUSE)
                                .toNanos()));
    }

    /** Whether the writers of a table in this folder take the lock. */
    boolean guards(Location folder) {
        return enabled == null ? OBJECT_STORE.matcher(folder.path()).matches() : enabled;
    }

    /** Runs work under the locks of the names, which are taken in Paimon's order. */
    <T> T holding(Collection<TableName> names, Supplier<T> work) {
        TableName first = names.stream()
                .filter(name -> holders.get(name) != Thread.currentThread())
                .min(Comparator.comparing(TableName::database).thenComparing(TableName::table))
                .orElse(null);
        if (first == null) {
            return work.get();
        }
        LockRequest request = acquire(first);
        holders.put(first, Thread.currentThread());
        try {
            return holding(names, work);
        } finally {
            holders.remove(first, Thread.currentThread());
            withdraw(request);
        }
    }

    void withdrawAbandoned() {
        for (int left = abandoned.size(); left > 0; left--) {
            Optional.ofNullable(abandoned.poll()).ifPresent(this::withdraw);
        }
    }

    private LockRequest acquire(TableName name) {
        withdrawAbandoned();
        LockRequest request = metastore.requestLock(name, patience);
        long start = System.nanoTime();
        try {
            for (long pause = 2_000_000; !request.isGranted(); pause = Math.min(2 * pause, longestPauseNanos)) {
                if (System.nanoTime() - start > patience.toNanos()) {
                    throw new SkiffException(
                            ErrorCode.TIMEOUT, "Another writer has held it for all of '" + TIMEOUT + "'");
                }
                withdrawAbandoned();
                Cancellation.ofThisThread()
                        .sleep(Duration.ofNanos(ThreadLocalRandom.current().nextLong(pause / 2, pause + 1)));
            }
            return request;
        } catch (SkiffException e) {
            withdraw(request);
            throw new NotAttemptedException(
                    e.code() == ErrorCode.COMMIT_UNKNOWN ? ErrorCode.IO_ERROR : e.code(),
                    "Cannot get the catalog's lock on " + name + ". " + e.getMessage(),
                    e);
        }
    }

    /** What was done under the lock stands, so this must not fail. */
    private void withdraw(LockRequest request) {
        try {
            if (!request.withdraw()) {
                abandoned.add(request);
            }
        } catch (SkiffException e) {
            abandoned.add(request);
        }
    }
}
