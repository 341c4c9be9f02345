package dev.skiff.storage.maintain;

import dev.skiff.storage.schema.Features;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TableStore;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Removes a branch's oldest snapshots, and the files that only they needed. */
public final class SnapshotExpiry {
    private final TableStore store;
    private final TableSchema schema;
    private final TaskContext context;

    private SnapshotExpiry(TableStore store, TableSchema schema, TaskContext context) {
        this.store = store;
        this.schema = schema;
        this.context = context;
    }

    /**
     * Expires consumers, tags, snapshots and changelogs as the options say, unless the table is write-only. With nothing
     * to do it costs a few small reads. The commit has landed, so a failure is only a warning.
     */
    public static void afterCommit(TableStore store, TableSchema schema, TaskContext context) {
        try {
            TableOptions options = schema.options();
            if (schema.isWriteOnly()) {
                return;
            }
            options.duration("consumer.expiration-time")
                    .ifPresent(idle -> store.consumers().deleteIdleSince(Retention.ago(idle)));
            if (options.flag("tag.time-expire-enabled", true)) {
                Tags.deleteExpired(store, context);
            }
            new SnapshotExpiry(store, schema, context).expire(Retention.ofSnapshots(options));
        } catch (RuntimeException | OutOfMemoryError e) {
            context.warn("The change was committed, but old snapshots of " + store.name() + " were not cleaned up: "
                    + e.getMessage());
        }
    }

    /** Returns the number of snapshots that were removed. */
    public static int run(TableStore store, Retention retention, TaskContext context) {
        TableSchema schema = store.schemas().latest();
        Features.checkWritable(schema);
        return new SnapshotExpiry(store, schema, context).expire(retention);
    }

    private int expire(Retention retention) {
        SnapshotStore snapshots = store.snapshots();
        OptionalLong latest = snapshots.latestId();
        if (latest.isEmpty()) {
            return 0;
        }
        boolean keepChangelog = Retention.changelogOutlivesSnapshots(schema.options());
        int removed = expireRun(snapshots, latest.getAsLong(), latest.getAsLong(), retention, keepChangelog);
        // Changelogs also remain from a time when the options kept them.
        if (keepChangelog || removed > 0) {
            SnapshotStore changelogs = store.changelogs();
            changelogs
                    .latestId()
                    .ifPresent(last -> expireRun(
                            changelogs, last + 1, latest.getAsLong(), Retention.ofChangelogs(schema.options()), false));
        }
        return removed;
    }

    /** Removes the start of a run of snapshots or changelogs, up to {@code bound} at most. */
    private int expireRun(SnapshotStore run, long bound, long latest, Retention retention, boolean keepChangelog) {
        long first = run.earliestId().orElse(bound);
        long most = Math.min(Math.min(bound, latest - retention.min() + 1), first + retention.limit());
        long end = Math.min(most, Math.max(first, latest - retention.max() + 1));
        // A snapshot is current, and may be read, until its successor is committed.
        while (end < most
                && find(end + 1)
                        .filter(next -> next.timeMillis() >= retention.olderThanMillis())
                        .isEmpty()) {
            end++;
        }
        if (end <= first) {
            return 0;
        }
        for (long next : store.consumers().all().values()) {
            end = Math.min(end, next);
        }
        List<Snapshot> expired = new ArrayList<>();
        for (long id = first; id < end; id++) {
            run.find(id).ifPresent(expired::add);
        }
        Optional<Snapshot> survivor = find(end);
        if (expired.isEmpty() || survivor.isEmpty()) {
            return 0;
        }
        remove(run, expired, survivor.get(), keepChangelog);
        return expired.size();
    }

    private void remove(SnapshotStore run, List<Snapshot> expired, Snapshot survivor, boolean keepChangelog) {
        FileSet unused = new FileSet(store, schema, context);
        FileSet needed = unused.emptySubset();
        boolean deltasAreChangelog =
                schema.options().string("changelog-producer", "none").equalsIgnoreCase("none");
        boolean keepAll = keepChangelog && deltasAreChangelog;
        if (!keepAll) {
            for (Snapshot snapshot : expired) {
                FileSet.unlessGone(() -> unused.addDroppedFiles(snapshot));
                FileSet.unlessGone(() -> unused.addMetadata(snapshot));
                if (!keepChangelog) {
                    FileSet.unlessGone(() -> unused.addChangelog(snapshot));
                }
            }
            FileSet.unlessGone(() -> unused.addDroppedFiles(survivor));
            if (!addSurvivors(needed, survivor)) {
                return;
            }
        }
        for (Snapshot snapshot : expired) {
            if (keepChangelog) {
                store.changelogs().publish(snapshot);
            }
            run.delete(snapshot.id());
        }
        if (run.exists(survivor.id())) {
            run.hintEarliest(survivor.id());
        } else if (run.ids().isEmpty()) {
            run.dropLatestHint();
        }
        if (!keepAll) {
            // Or a power cut could bring the snapshots back without their files.
            FileSet.unlessGone(() -> store.snapshots().sync(survivor.id()));
            new Holders(needed, unused.hasDataFiles()).addAllButHistoryOf(store);
            unused.deleteAllBut(needed);
        }
    }

    /**
     * A manifest that an expired snapshot shares with any later one, it shares with the first of those. Returns false if
     * another writer's expiry has got further already.
     */
    private boolean addSurvivors(FileSet needed, Snapshot survivor) {
        if (store.snapshots().exists(survivor.id())) {
            return FileSet.unlessGone(() -> needed.addMetadata(survivor));
        }
        // The survivor is a changelog, which may have kept nothing else.
        FileSet.unlessGone(() -> needed.addMetadata(survivor));
        Optional<Snapshot> earliest = store.snapshots().earliest();
        return earliest.isPresent() && FileSet.unlessGone(() -> needed.addMetadata(earliest.get()));
    }

    private Optional<Snapshot> find(long id) {
        return store.snapshots().find(id).or(() -> store.changelogs().find(id));
    }
}
