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
import org.jspecify.annotations.Nullable;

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

    private Freed freed = Freed.NOTHING;

    /** How many snapshots and kept changelogs were removed, and the files that went with them. */
    public record Result(int snapshots, int changelogs, Freed freed) {
        public static final Result NONE = new Result(0, 0, Freed.NOTHING);

        public String describeHistory() {
            return Amounts.of(snapshots, "snapshot")
                    + (changelogs == 0 ? "" : " and " + Amounts.of(changelogs, "changelog"));
        }

        public String describe() {
            return describeHistory() + ", with " + freed.describe();
        }
    }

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
                Tags.expired(store, null).forEach(tag -> Tags.delete(store, tag, context));
            }
            new SnapshotExpiry(store, schema, false, context).expire(Retention.ofSnapshots(options));
        } catch (RuntimeException | OutOfMemoryError e) {
            context.warn("The change was committed, but old snapshots of " + store.name() + " were not cleaned up: "
                    + e.getMessage());
        }
    }

    /** The hints take the place of the table's options. */
    public static Result run(TableHandle store, Map<String, String> hints, Retention retention, TaskContext context) {
        return requested(store, hints, context).expire(retention);
    }

    /** What a run would remove once the automatic tags are made. It changes nothing, and does not count files. */
    public static Result preview(
            TableHandle store, Map<String, String> hints, Retention retention, TaskContext context) {
        SnapshotExpiry expiry = requested(store, hints, context);
        TableOptions options = expiry.schema.options();
        Holds holds = new Holds(store, options.with(Map.of(AutomaticTags.OPTION, "none")), true, context);
        long latest = store.snapshots().latestId().orElse(0);
        long unread = expiry.firstUnread(idleConsumers(store, options));
        SnapshotFiles snapshots = expiry.files.snapshots();
        SnapshotFiles changelogs = expiry.files.changelogs();
        Retention ofChangelogs = Retention.ofChangelogs(options);
        return new Result(
                expiry.due(
                                snapshots,
                                below(snapshots.ids(), unread),
                                latest,
                                retention,
                                retention.limit(),
                                holds::keeps)
                        .size(),
                expiry.due(
                                changelogs,
                                below(changelogs.ids(), unread),
                                latest,
                                ofChangelogs,
                                ofChangelogs.limit(),
                                one -> false)
                        .size(),
                Freed.NOTHING);
    }

    /**
     * Removes only changelogs that have outlived their snapshots.
     *
     * @param retention as in Paimon, it always keeps the newest; null removes all, also those that a consumer has yet to read
     */
    public static Result ofChangelogs(TableHandle store, @Nullable Retention retention, TaskContext context) {
        SnapshotExpiry expiry = requested(store, Map.of(), context);
        SnapshotFiles run = expiry.files.changelogs();
        List<Snapshot> expired = run.all();
        if (retention != null && !expired.isEmpty()) {
            long end = Math.min(
                    expiry.firstUnread(List.of()),
                    expired.get(expired.size() - 1).id());
            long latest = store.snapshots().latestId().orElse(0);
            expired = expiry.due(run, below(run.ids(), end), latest, retention, retention.limit(), one -> false);
        }
        return new Result(0, expiry.removeChangelogs(run.ids(), expired), expiry.freed);
    }

    /** The consumers that have been silent for longer than the options allow. */
    public static List<String> idleConsumers(TableHandle store, TableOptions options) {
        return options.duration("consumer.expiration-time")
                .map(idle -> store.consumers().idleSince(Retention.ago(idle)))
                .orElse(List.of());
    }

    private static SnapshotExpiry requested(TableHandle store, Map<String, String> hints, TaskContext context) {
        TableSchema schema = store.schemas().latest();
        Features.checkWritable(schema);
        return new SnapshotExpiry(store, schema.withOptions(hints), true, context);
    }

    private Result expire(Retention retention) {
        TableOptions options = schema.options();
        idleConsumers(store, options).forEach(store.consumers()::delete);
        OptionalLong found = store.snapshots().latestId();
        if (found.isEmpty()) {
            return Result.NONE;
        }
        long latest = found.getAsLong();
        boolean keepChangelog = Retention.changelogOutlivesSnapshots(options);
        int removed = expireSnapshots(latest, retention, keepChangelog);
        // Changelogs also remain from a time when the options kept them.
        int changelogs = keepChangelog || onRequest || removed > 0
                ? expireChangelogs(latest, Retention.ofChangelogs(options))
                : 0;
        if (onRequest || removed > 0) {
            freed = freed.plus(new Dropped(store).sweep(schema, retention.olderThanMillis(), context));
        }
        return new Result(removed, changelogs, freed);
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
        List<Snapshot> expired = due(run, read(ids), latest, retention, most, holds::keeps);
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
        deleteUnused(candidates);
        return expired.size();
    }

    private int expireChangelogs(long latest, Retention retention) {
        SnapshotFiles run = files.changelogs();
        int most = mostToExpire(run, latest, retention);
        List<Long> ids = most == 0 ? List.of() : run.ids();
        return removeChangelogs(ids, due(run, read(ids), latest, retention, most, changelog -> false));
    }

    private int removeChangelogs(List<Long> ids, List<Snapshot> expired) {
        if (expired.isEmpty()) {
            return 0;
        }
        SnapshotFiles run = files.changelogs();
        Candidates candidates = new Candidates(store, schema, context);
        expired.forEach(changelog -> candidates.addExpired(changelog, true));
        find(expired.get(expired.size() - 1).id() + 1).ifPresent(candidates::addDroppedBy);
        expired.forEach(changelog -> run.delete(changelog.id()));
        successor(run, ids, expired).ifPresentOrElse(next -> run.hintEarliest(next.id()), run::dropLatestHint);
        deleteUnused(candidates);
        return expired.size();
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
        for (long id : ids) {
            if (due.size() == most || !isDue(id, latest, retention)) {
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

    private void deleteUnused(Candidates candidates) {
        if (onRequest) {
            freed = freed.plus(candidates.deleteUnusedAndCount());
        } else {
            candidates.deleteUnused();
        }
    }

    /** Those of the ids that every consumer has read. */
    private List<Long> read(List<Long> ids) {
        return ids.isEmpty() ? ids : below(ids, firstUnread(List.of()));
    }

    private long firstUnread(List<String> ignoredConsumers) {
        return store.consumers().all().entrySet().stream()
                .filter(consumer -> !ignoredConsumers.contains(consumer.getKey()))
                .map(Map.Entry::getValue)
                .reduce(Long.MAX_VALUE, Math::min);
    }

    private static List<Long> below(List<Long> ids, long end) {
        return ids.stream().filter(id -> id < end).toList();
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
