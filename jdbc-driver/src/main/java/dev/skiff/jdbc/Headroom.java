package dev.skiff.jdbc;

import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.session.Session;
import dev.skiff.sql.session.SessionSettings;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.TaskContext;
import java.lang.ref.Reference;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps the heap from running out while a class initialises, since the JVM never tries that class again. Hundreds do so at
 * the end of the first write, most of them in libraries, just when the write holds the most memory.
 */
final class Headroom {
    private static final long HEAP = Runtime.getRuntime().maxMemory();
    /** Enough for all the initialisers, which allocate little. */
    private static final long ROOM = Math.min(24 << 20, HEAP / 8);
    /** Below this, a write's share of the heap fits beside what is there. */
    private static final long CROWDED = HEAP / 3;

    private static final int PIECE = 64 << 10;

    private static final List<String> SMALL_WRITE = List.of(
            "CREATE TABLE t (k BIGINT PRIMARY KEY, s STRING, d DECIMAL(9, 2), f DOUBLE, t TIMESTAMP)",
            "INSERT INTO t VALUES (1, 'a', 1, 1, NULL), (2, 'a', 2, 2, TIMESTAMP '2000-01-01 00:00:00')",
            "UPDATE t SET s = 'b' WHERE k = 1",
            "CALL sys.compact('default.t')");

    private static final AtomicLong PASSED_PROBES = new AtomicLong();
    private static volatile boolean rehearsed;

    private Headroom() {}

    /** Throws an OutOfMemoryError here, where it does no lasting harm, if the heap is nearly full. */
    static void check() {
        if (HEAP - used() < ROOM) {
            probe(PASSED_PROBES.get());
        }
    }

    /** Several at once would fill the heap themselves, so threads that had to wait go by the one that passed meanwhile. */
    @SuppressWarnings("ReachabilityFenceUsage")
    private static synchronized void probe(long passedBefore) {
        if (PASSED_PROBES.get() == passedBefore) {
            // Only an allocation tells garbage from what is in use. The fence keeps it from being optimised away.
            Reference.reachabilityFence(new byte[(int) (ROOM / PIECE)][PIECE]);
            PASSED_PROBES.incrementAndGet();
        }
    }

    /** In a crowded heap, a small write to a temporary table initialises the classes before a large one needs them. */
    static void beforeWrite(SessionSettings settings) {
        if (!rehearsed && !settings.readOnly() && used() > CROWDED) {
            check();
            rehearse(settings);
            rehearsed = true;
        }
    }

    private static void rehearse(SessionSettings settings) {
        Storage temporary = Storage.of(settings.task().tempDirectory().toString());
        Location folder = temporary.location().resolve("skiff-" + UUID.randomUUID());
        try (Session session = Session.open(temporary.io(), folder, SessionSettings.defaults())) {
            TaskContext context = session.newContext(new Cancellation(), warning -> {});
            try {
                for (String sql : SMALL_WRITE) {
                    if (session.prepare(sql, context).execute(List.of(), 0, context) instanceof Outcome.Rows rows) {
                        rows.batches().close();
                    }
                }
            } finally {
                temporary.io().deleteTree(folder);
            }
        } catch (SkiffException e) {
            // The real write may well work, since it need not use the temporary folder.
        }
    }

    private static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
