package dev.skiff.storage.maintain;

import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.read.SchemaFit;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.CarriedSchema;
import dev.skiff.storage.snapshot.HistoryFiles;
import dev.skiff.storage.snapshot.LedgerStore;
import dev.skiff.storage.snapshot.Revisions;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotFiles;
import dev.skiff.storage.snapshot.StreamingJobs;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Takes a branch back to an earlier snapshot. Later snapshots and tags go, and their ids are used again; schemas stay.
 *
 * <p>Snapshots go from the newest down, so each state in between is one that the table once had, and running it again
 * finishes one that was interrupted. A commit that lands meanwhile stands on rows that are to go, and goes with them.
 */
public final class Rollback {
    /** The latest snapshot before the rollback, and after it. */
    public record Result(long previousId, long currentId) {}

    private final TableHandle store;
    private final SnapshotFiles snapshots;
    private final SnapshotFiles changelogs;
    private final Snapshot target;
    private final TaskContext context;
    private final Dropped dropped;

    private Rollback(TableHandle store, Snapshot target, TaskContext context) {
        this.store = store;
        if (store.history().revisions().isEmpty()) {
            store.checkMayRewrite("roll back");
        }
        HistoryFiles files = store.history().files().orElseGet(() -> HistoryFiles.of(store));
        this.snapshots = files.snapshots();
        this.changelogs = files.changelogs();
        this.target = target;
        this.context = context;
        this.dropped = new Dropped(store);
    }

    /** The snapshot may have expired, if a tag holds it. */
    public static Result toSnapshot(TableHandle store, long id, TaskContext context) {
        Intents.settle(store, context);
        Snapshot target =
                Tags.findHeld(store, id, "").orElseGet(() -> store.snapshots().byId(id));
        return new Rollback(store, target, context).run();
    }

    public static Result toTag(TableHandle store, String tag, TaskContext context) {
        Intents.settle(store, context);
        return new Rollback(store, store.tags().byName(tag).snapshot(), context).run();
    }

    private Result run() {
        Snapshot latest = store.snapshots().latest().orElse(target);
        check(latest);
        new LedgerStore(store).removeReceiptsAfter(target.id());
        store.consumers().holdFrom(target.id());
        store.history().revisions().ifPresentOrElse(server -> ask(server, latest), () -> rewrite(latest));
        store.consumers().all().forEach((consumer, next) -> {
            if (next > target.id() + 1) {
                store.consumers().save(consumer, target.id() + 1);
            }
        });
        return new Result(latest.id(), target.id());
    }

    private void ask(Revisions server, Snapshot latest) {
        context.checkCancelled();
        if (latest.id() > target.id()) {
            ServedRevisions.rollBack(server, store, latest, target);
        }
    }

    private void rewrite(Snapshot latest) {
        // The slow part comes first, so that the removal is over before most writers can commit.
        Set<Snapshot> doomed = new HashSet<>();
        for (SnapshotFiles run : List.of(changelogs, snapshots)) {
            run.ids().stream()
                    .filter(id -> id >= target.id())
                    .forEach(id -> run.find(id).ifPresent(doomed::add));
        }
        laterTags().forEach(tag -> doomed.add(tag.snapshot()));
        doomed.stream().filter(snapshot -> !snapshot.equals(target)).forEach(dropped::add);
        context.checkCancelled();
        // An expired target comes back before the others go, so that the table is never seen empty.
        if (!snapshots.exists(target.id()) && snapshots.store(target)) {
            snapshots.hintEarliest(Math.min(target.id(), snapshots.ids().get(0)));
        }
        List<Snapshot> overtaken = removeLaterSnapshots(latest, doomed);
        overtaken.forEach(dropped::add);
        removeChangelogs();
        laterTags().forEach(tag -> store.tags().delete(tag.name()));
        if (!overtaken.isEmpty()) {
            context.warn("The rollback of " + store.name() + " also removed " + overtaken.size()
                    + " snapshots that other writers committed while it ran");
        }
    }

    private void check(Snapshot latest) {
        if (snapshots.exists(target.id()) && !isTargetThere()) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The tag holds another snapshot " + target.id() + " than " + store.name()
                            + " has: an interrupted rollback left it. Make a branch of the tag, and fast-forward to that");
        }
        checkFits(store, latest, target, context);
    }

    /** Refuses to give the table the target's files beside a job, or if today's schema would misread them. */
    static void checkFits(TableHandle store, Snapshot latest, Snapshot target, TaskContext context) {
        TableSchema schema = store.schemas().latest();
        Features.checkWritable(schema);
        StreamingJobs.at(store, latest, context)
                .refuseIfRunning("roll back", "the job would go on from files that the table no longer has");
        TableSchema old = store.schemas().byId(target.schemaId());
        if (CarriedSchema.isReplacedSince(store, latest, target.schemaId()) && !onlyAddsColumns(old, schema)) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "Cannot roll " + store.name() + " back to snapshot " + target.id()
                            + ": its definition has since been replaced, and a rollback keeps the new one. To get the old"
                            + " rows and columns back, run CREATE OR REPLACE TABLE " + store.name()
                            + " AS SELECT * FROM " + store.name() + " VERSION AS OF " + target.id());
        }
        SchemaFit.check(new TableState(store, schema, target), old, context);
    }

    private static boolean onlyAddsColumns(TableSchema old, TableSchema now) {
        return now.options().equals(old.options())
                && now.primaryKeys().equals(old.primaryKeys())
                && now.partitionKeys().equals(old.partitionKeys())
                && now.rowType().fields().containsAll(old.rowType().fields())
                && now.rowType().fields().stream()
                        .allMatch(column -> column.nullable() || old.rowType().indexOfId(column.id()) >= 0);
    }

    /**
     * A writer is acknowledged only if its parent is still there after its own snapshot is. So once a listing shows nothing
     * after the target, every later commit stands on the target. Returns the snapshots that came meanwhile.
     */
    private List<Snapshot> removeLaterSnapshots(Snapshot latest, Set<Snapshot> doomed) {
        List<Snapshot> overtaken = new ArrayList<>();
        for (long top = lastListed(); top > target.id(); top = lastListed()) {
            // Readers pass over this hint while the target has a successor, and afterwards it hides a stray from them.
            // Across a gap they would believe it at once, and a crash would leave the later snapshots dangling.
            if (snapshots.exists(target.id() + 1)) {
                snapshots.hintLatest(target.id());
            } else {
                snapshots.dropLatestHint();
            }
            while (top > target.id()) {
                if (!isTargetThere()) {
                    throw new SkiffException(
                            ErrorCode.CONFLICT,
                            "Snapshot " + target.id() + " of " + store.name()
                                    + " expired during the rollback, which has stopped at snapshot " + top);
                }
                Optional<Snapshot> removed = snapshots.find(top);
                if (removed.isEmpty()) {
                    break;
                }
                snapshots.delete(top);
                removed.filter(snapshot -> snapshot.id() > latest.id() || !doomed.contains(snapshot))
                        .ifPresent(overtaken::add);
                // A commit on the removed one goes next, before more can follow it.
                top = snapshots.exists(top + 1) ? top + 1 : top - 1;
            }
        }
        snapshots.sync(target.id());
        snapshots.hintLatest(target.id());
        return overtaken;
    }

    private long lastListed() {
        return snapshots.ids().stream().reduce(0L, Math::max);
    }

    private boolean isTargetThere() {
        return snapshots.find(target.id()).filter(target::isSameCommit).isPresent();
    }

    /** The kept changelogs end where the snapshots start. */
    private void removeChangelogs() {
        List<Long> ids = changelogs.ids();
        for (int i = ids.size() - 1; i >= 0 && ids.get(i) >= target.id(); i--) {
            changelogs.dropLatestHint();
            changelogs.delete(ids.get(i));
        }
    }

    private List<Tag> laterTags() {
        return store.tags().all().stream()
                .filter(tag -> tag.snapshot().id() > target.id())
                .toList();
    }
}
