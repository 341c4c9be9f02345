package dev.skiff.storage.commit;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.Intent;
import dev.skiff.storage.snapshot.IntentStore;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotNotes;
import dev.skiff.storage.snapshot.SnapshotNotes.Share;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * How everyone honours a transaction over several tables. It first holds each table with a snapshot that changes nothing, so
 * that no writer can slip in unseen. Then it stores its {@link Intent}, which is its commit, and then the intent's snapshots.
 * Whoever finds a table held looks for the intent: with one, the table is as that says, and anyone may finish the work.
 * Without one a reader goes on, and a writer waits, and in the end abandons the transaction.
 */
public final class Intents {
    private static final Duration LOCAL_PATIENCE = Duration.ofSeconds(5);
    private static final Duration REMOTE_PATIENCE = Duration.ofSeconds(30);
    private static final int LONGEST_PAUSE_MILLIS = 64;
    /** The record of an abandoned transaction stops its process if that was only stalled, so it is kept this long. */
    private static final Duration RECORD_LIFE = Duration.ofDays(7);

    /** What has come of one table's part. */
    public enum Fate {
        LANDED,
        /** Another engine has committed in its place. */
        OVERTAKEN,
        /** Its table has gone or is elsewhere, or its files were removed. */
        MISSING
    }

    private Intents() {}

    /** Waits until no transaction holds the table, for work that changes it other than by a commit. */
    public static void settle(TableHandle store, TaskContext context) {
        while (!isFree(store, store.snapshots().latest().orElse(null), context)) {
            context.checkCancelled();
        }
    }

    /** The state with what a transaction that holds it has committed. That is also stored, if the caller may write. */
    public static TableState honour(TableState state, boolean mayWrite, TaskContext context) {
        Snapshot snapshot = state.snapshot();
        if (snapshot == null || holder(state.store(), snapshot).isEmpty()) {
            return state;
        }
        for (Optional<Snapshot> next = Optional.of(snapshot); next.isPresent(); ) {
            snapshot = next.get();
            next = holder(state.store(), snapshot).isEmpty() ? Optional.empty() : successor(state.store(), snapshot);
        }
        if (mayWrite && !state.store().snapshots().exists(snapshot.id())) {
            try {
                settle(state.store(), context);
            } catch (SkiffException e) {
                context.warn(
                        "Could not finish a transaction on " + state.store().name() + ". " + e.getMessage());
            }
        }
        // A later schema may have come with a later snapshot.
        return snapshot.schemaId() > state.schema().id()
                ? honour(TableState.latest(state.store()), mayWrite, context)
                : new TableState(state.store(), state.schema(), snapshot);
    }

    /** The snapshot after this one, be it stored or only decided. */
    public static Optional<Snapshot> successor(TableHandle store, Snapshot snapshot) {
        // The intent first: it is removed only after its snapshots are stored.
        Optional<Snapshot> decided = holder(store, snapshot)
                .flatMap(id -> store.intents().find(id))
                .flatMap(intent -> intent.partWith(snapshot))
                .map(part -> part.snapshots().get(part.snapshots().indexOf(snapshot) + 1));
        return store.snapshots().find(snapshot.id() + 1).or(() -> decided.filter(next -> hasFiles(store, next)));
    }

    /**
     * Announces a transaction that is about to commit, at a moment when no other is about to write a table that it has only
     * read. Of two that read each other's tables, at least one thus sees the other, and checks its reads after that has ended.
     */
    public static UUID announce(TableHandle store, List<String> written, Set<String> read, TaskContext context) {
        IntentStore intents = store.intents();
        for (int round = 0; ; round++) {
            UUID id = UUID.randomUUID();
            intents.announce(id, written);
            if (sweep(store, context).stream()
                    .allMatch(other -> other.equals(id)
                            || read.isEmpty()
                            || Collections.disjoint(intents.announced(other), read))) {
                return id;
            }
            intents.withdraw(id);
            pause(round, context);
        }
    }

    /** Stores the snapshots of a committed transaction, as far as that is still possible. */
    public static Fate finish(TableHandle store, Intent.Part part) {
        List<Snapshot> chain = part.snapshots();
        for (int i = 1; i < chain.size(); i++) {
            Snapshot next = chain.get(i);
            if (!store.snapshots().exists(next.id())
                    && store.snapshots().find(next.id() - 1).equals(Optional.of(chain.get(i - 1)))
                    && hasFiles(store, next)) {
                TableState parent = new TableState(store, store.schemas().byId(next.schemaId()), chain.get(i - 1));
                new Attempt(parent, parent.schema(), next, FileChanges.NONE, Set.of(), List.of()).publish();
            }
        }
        // The first has the rows; a second only brings them into view, as any later write does.
        return store.snapshots()
                .find(chain.get(1).id())
                .map(found -> found.equals(chain.get(1)) ? Fate.LANDED : Fate.OVERTAKEN)
                .orElseGet(() ->
                        store.snapshots().earliestId().orElse(0) > chain.get(1).id() ? Fate.LANDED : Fate.MISSING);
    }

    /** Whether a commit may follow the latest snapshot. If not, this has waited or helped, and the caller must look again. */
    static boolean isFree(TableHandle store, @Nullable Snapshot latest, TaskContext context) {
        UUID id = latest == null ? null : holder(store, latest).orElse(null);
        if (latest == null || id == null) {
            return true;
        }
        IntentStore intents = store.intents();
        long since = Math.min(latest.timeMillis(), System.currentTimeMillis());
        for (int round = 0; !store.snapshots().exists(latest.id() + 1); round++) {
            // The announcement first: it is withdrawn only once there will be no decision, or that has been carried
            // out.
            boolean announced = !intents.announced(id).isEmpty();
            Intent intent = intents.find(id).orElse(null);
            if (intent != null) {
                Optional<Intent.Part> own = intent.partWith(latest);
                own.ifPresent(part -> finish(store, part));
                complete(store, intent, own, isOverdue(store, since), context);
                break;
            } else if (!announced) {
                break;
            } else if (isOverdue(store, since)) {
                abandon(intents, id);
            } else {
                pause(round, context);
            }
        }
        return !store.snapshots().exists(latest.id() + 1);
    }

    /** Ends the transactions that their processes have left, and returns the announced ones that are still at work. */
    private static List<UUID> sweep(TableHandle store, TaskContext context) {
        IntentStore intents = store.intents();
        List<UUID> working = new ArrayList<>();
        for (IntentStore.Entry entry : intents.list()) {
            if (!isOverdue(store, entry.modifiedMillis())) {
                if (!entry.isDecision()) {
                    working.add(entry.id());
                }
            } else if (!entry.isDecision()) {
                abandon(intents, entry.id());
            } else {
                intents.find(entry.id()).ifPresent(intent -> complete(store, intent, Optional.empty(), true, context));
                if (System.currentTimeMillis() - entry.modifiedMillis() > RECORD_LIFE.toMillis()) {
                    intents.forget(entry.id());
                }
            }
        }
        return working;
    }

    /** It has no effect on a transaction that has committed. */
    private static void abandon(IntentStore intents, UUID id) {
        intents.decide(Intent.abandoned(id));
        intents.withdraw(id);
    }

    /** Finishes another process's transaction. While that may be alive, what cannot be finished is left to it. */
    private static void complete(
            TableHandle store, Intent intent, Optional<Intent.Part> own, boolean overdue, TaskContext context) {
        Map<Fate, List<String>> tables = new EnumMap<>(Fate.class);
        for (Intent.Part part : intent.parts()) {
            TableHandle table =
                    own.equals(Optional.of(part)) ? store : store.intents().tableOf(part);
            tables.computeIfAbsent(finish(table, part), fate -> new ArrayList<>())
                    .add(table.key());
        }
        if (intent.isAbandoned()
                || tables.containsKey(Fate.MISSING)
                || (tables.containsKey(Fate.OVERTAKEN) && !overdue)) {
            return;
        }
        if (tables.containsKey(Fate.OVERTAKEN)) {
            context.warn(
                    "A transaction that was interrupted has landed only in part, since another engine committed before "
                            + "it could be finished. Committed: " + tables.getOrDefault(Fate.LANDED, List.of())
                            + ". Lost: " + tables.get(Fate.OVERTAKEN));
        }
        store.intents().forget(intent.id());
    }

    /** Under a catalog that records no transactions, a snapshot that once held the table is like any other. */
    private static Optional<UUID> holder(TableHandle store, Snapshot snapshot) {
        return SnapshotNotes.of(snapshot)
                .filter(notes -> notes.branch().equals(store.paths().branch()))
                .map(SnapshotNotes::share)
                .filter(share -> !share.last() && store.history().intents().isPresent())
                .map(Share::transaction);
    }

    /** Another engine's removal of orphans takes the files of a snapshot that has long waited to be stored. */
    private static boolean hasFiles(TableHandle store, Snapshot snapshot) {
        return store.io()
                .exists(store.manifests().location(snapshot.deltaManifestList().fileName()));
    }

    private static boolean isOverdue(TableHandle store, long sinceMillis) {
        Duration patience = store.paths().root().isRemote() ? REMOTE_PATIENCE : LOCAL_PATIENCE;
        return System.currentTimeMillis() - sinceMillis > patience.toMillis();
    }

    private static void pause(int round, TaskContext context) {
        long longest = Math.min(LONGEST_PAUSE_MILLIS, 2L + round) * 1_000_000;
        context.cancellation()
                .sleep(Duration.ofNanos(ThreadLocalRandom.current().nextLong(longest)));
    }
}
