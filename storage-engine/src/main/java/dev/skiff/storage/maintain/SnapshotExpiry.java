package dev.skiff.storage.maintain;

import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.HistoryFiles;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotFiles;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** Removes a branch's oldest snapshots, and the files that only they needed. */
public final class SnapshotExpiry {
    /** A run that is longer than this is not read for the sake of a few snapshots. */
    private static final int SHORT_RUN = 200;

    /** So many snapshots of a long run may be read for each one that expires. */
    private static final int READS_PER_EXPIRED = 10;

    private final TableHandle store;
    private final HistoryFiles files;
    private final TableSchema schema;
    private final boolean onRequest;
    private final TaskContext context;

    private SnapshotExpiry(TableHandle store, TableSchema schema, boolean onRequest, TaskContext context) {
        this.store = store;
        this.files = store.upkeep();
        this.schema = schema;
        this.onRequest = onRequest;
        this.context = context;
    }

    /**
     * Expires consumers, tags, snapshots and changelogs as the options say, unless the table is write-only or its
     * catalog does that. With nothing to do it costs a few small reads. The commit has landed, so a failure is only a
     * warning.
     */
    public static void afterCommit(TableHandle store, TableSchema schema, TaskContext context) {
        try {
            TableOptions options = schema.options();
            if (schema.isWriteOnly() || store.history().upkeep().isEmpty()) {
                return;
            }
            if (options.flag("tag.time-expire-enabled", true)) {
                Tags.deleteExpired(store, context);
            }
            new SnapshotExpiry(store, schema, false, context).expire(Retention.ofSnapshots(options));
        } catch (RuntimeException | OutOfMemoryError e) {
            context.warn("The change was committed, but old snapshots of " + store.name() + " were not cleaned up: "
                    + e.getMessage());
        }
    }

    /** Returns the number of snapshots that were removed. */
    public static int run(TableHandle store, Retention retention, TaskContext context) {
        return run(store, Map.of(), retention, context);
    }

    /** As {@link #run(TableHandle, Retention, TaskContext)}, with options in the place of the table's. */
    public static int run(TableHandle store, Map<String, String> hints, Retention retention, TaskContext context) {
        TableSchema schema = store.schemas().latest();
        Features.checkWritable(schema);
        return new SnapshotExpiry(store, schema.withOptions(hints), true, context).expire(retention);
    }

    private int expire(Retention retention) {
        TableOptions options = schema.options();
        options.duration("consumer.expiration-time")
                .ifPresent(idle -> store.consumers().deleteIdleSince(Retention.ago(idle)));
        OptionalLong found = store.snapshots().latestId();
        if (found.isEmpty()) {
            return 0;
        }
        long latest = found.getAsLong();
        boolean keepChangelog = Retention.changelogOutlivesSnapshots(options);
        int removed = expireSnapshots(latest, retention, keepChangelog);
        // Changelogs also remain from a time when the options kept them.
        if (keepChangelog || onRequest || removed > 0) {
            expireChangelogs(latest, Retention.ofChangelogs(options));
        }
        if (onRequest || removed > 0) {
            new Dropped(store).sweep(schema, retention.olderThanMillis(), context);
        }
        return removed;
    }

    private int expireSnapshots(long latest, Retention retention, boolean keepChangelog) {
        SnapshotFiles run = files.snapshots();
        int most = mostToExpire(run, latest, retention);
        if (most == 0) {
            return 0;
        }
        Holds holds = new Holds(store, schema.options(), onRequest, context);
        // A hold can last, and the run grow long. Each commit should not list it for nothing.
        if (!onRequest && run.earliest().filter(holds::keeps).isPresent()) {
            return 0;
        }
        List<Long> ids = run.ids().stream().filter(id -> id <= latest).toList();
        List<Snapshot> expired = due(run, ids, latest, retention, most, holds::keeps);
        Optional<Snapshot> survivor = expired.isEmpty() ? Optional.empty() : successor(run, ids, expired);
        if (survivor.isEmpty()) {
            return 0;
        }
        Candidates candidates = new Candidates(store, schema, context);
        if (!keepChangelog || !Retention.deltasAreChangelog(schema.options())) {
            expired.forEach(snapshot -> candidates.addExpired(snapshot, !keepChangelog));
            candidates.addDroppedBy(survivor.get());
        }
        for (Snapshot snapshot : expired) {
            // Another expiry has got further, or a rollback has come and needs the older ones.
            if (!run.exists(survivor.get().id())) {
                return 0;
            }
            if (keepChangelog) {
                files.changelogs().publish(snapshot);
            }
            run.delete(snapshot.id());
        }
        run.hintEarliest(survivor.get().id());
        // Or a power cut could bring the snapshots back without their files.
        NamedBy.unlessGone(() -> run.sync(survivor.get().id()));
        candidates.deleteUnused();
        return expired.size();
    }

    private void expireChangelogs(long latest, Retention retention) {
        SnapshotFiles run = files.changelogs();
        int most = mostToExpire(run, latest, retention);
        List<Long> ids = most == 0 ? List.of() : run.ids();
        List<Snapshot> expired = due(run, ids, latest, retention, most, changelog -> false);
        if (expired.isEmpty()) {
            return;
        }
        Candidates candidates = new Candidates(store, schema, context);
        expired.forEach(changelog -> candidates.addExpired(changelog, true));
        find(expired.get(expired.size() - 1).id() + 1).ifPresent(candidates::addDroppedBy);
        expired.forEach(changelog -> run.delete(changelog.id()));
        successor(run, ids, expired).ifPresentOrElse(next -> run.hintEarliest(next.id()), run::dropLatestHint);
        candidates.deleteUnused();
    }

    /**
     * Zero if there is nothing to do, which takes no listing to find out. Before it deletes a file, an engine reads every
     * snapshot that stays, once. So after a commit it starts on a long run only when a fair share of it is due, and then takes
     * all of that share, as the commits that waited would have.
     */
    private int mostToExpire(SnapshotFiles run, long latest, Retention retention) {
        long first = run.earliestId().orElse(latest);
        if (onRequest || latest - first <= SHORT_RUN || Lineage.isKnown(store, run)) {
            return onRequest || isDue(first, latest, retention) ? retention.limit() : 0;
        }
        int share = Math.toIntExact((latest - first) / READS_PER_EXPIRED);
        return retention.limit() > 0 && isDue(first + share, latest, retention)
                ? Math.max(retention.limit(), share)
                : 0;
    }

    /** The start of the run that nothing keeps. */
    private List<Snapshot> due(
            SnapshotFiles run, List<Long> ids, long latest, Retention retention, int most, Predicate<Snapshot> isKept) {
        List<Snapshot> due = new ArrayList<>();
        if (ids.isEmpty()) {
            return due;
        }
        long unread = store.consumers().all().values().stream().reduce(Long.MAX_VALUE, Math::min);
        for (long id : ids) {
            if (due.size() == most || id >= unread || !isDue(id, latest, retention)) {
                break;
            }
            Optional<Snapshot> snapshot = run.find(id);
            if (snapshot.filter(isKept).isPresent()) {
                break;
            }
            snapshot.ifPresent(due::add);
        }
        return due;
    }

    /** A snapshot is current, and may be read, until its successor is committed. */
    private boolean isDue(long id, long latest, Retention retention) {
        return id <= latest - retention.min()
                && (id <= latest - retention.max()
                        || find(id + 1)
                                .filter(next -> next.timeMillis() >= retention.olderThanMillis())
                                .isEmpty());
    }

    /** Paimon's fast-forward can leave a gap in the ids. */
    private static Optional<Snapshot> successor(SnapshotFiles run, List<Long> ids, List<Snapshot> expired) {
        long last = expired.get(expired.size() - 1).id();
        return ids.stream().filter(id -> id > last).findFirst().flatMap(run::find);
    }

    private Optional<Snapshot> find(long id) {
        return store.snapshots().find(id).or(() -> files.changelogs().find(id));
    }
}
