package dev.skiff.storage.maintain;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.LedgerSearch;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.LedgerStore;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.RowIds;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Gives a branch the rows of an earlier snapshot by a new one, so that its history stays. The files that come back are copies:
 * Paimon takes a file that was once dropped for unused, and would delete it, live, with the last tag that has it.
 */
public final class Restoration {
    private final Snapshot target;
    private final TaskContext context;
    private @Nullable FileGraft graft;

    private Restoration(Snapshot target, TaskContext context) {
        this.target = target;
        this.context = context;
    }

    /** Returns the state after the commit. */
    public static TableState run(TableHandle store, Tag target, TaskContext context) {
        return Commits.run(store, context, new Restoration(target.snapshot(), context)::propose)
                .orElseThrow();
    }

    /** As Paimon does, first gives the snapshot a tag, which stays. It keeps the files from expiring while they are copied. */
    public static Tag tag(TableHandle store, long snapshotId) {
        Snapshot snapshot = Tags.findHeld(store, snapshotId, "")
                .orElseGet(() -> store.snapshots().byId(snapshotId));
        Tag tag = Tags.newTag(LedgerSearch.RESTORED_TAG + snapshotId + "-" + UUID.randomUUID(), snapshot, null);
        Tags.publish(store, tag);
        return tag;
    }

    private Commit propose(TableState latest) {
        TableHandle store = latest.store();
        Rollback.checkFits(store, Objects.requireNonNullElse(latest.snapshot(), target), target, context);
        TableState wanted = new TableState(store, latest.schema(), target);
        RowIds.checkNotReassigned(wanted, latest, context);
        if (graft == null) {
            graft = new FileGraft(store, latest.schema(), context);
            graft.countAsDropped(wanted.liveFiles(context));
        }
        graft.startAt(latest);
        return new Commit(CommitKind.OVERWRITE, graft.moveTo(wanted, id -> id))
                .inheriting(Commits.restating(latest, context).withWatermark(target.watermark()))
                .withLedger(new LedgerStore(store).isUsed() ? LedgerSearch.at(wanted, context) : null);
    }
}
