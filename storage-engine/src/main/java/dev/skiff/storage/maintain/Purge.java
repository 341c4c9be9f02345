package dev.skiff.storage.maintain;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.scan.BranchOptions;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Ledger;
import dev.skiff.storage.snapshot.LedgerStore;
import dev.skiff.storage.snapshot.StreamingJobs;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.NamedPartitions;
import java.util.Map;

/** Empties a table for good: its rows, history, branches, tags and consumers go. Running it again finishes one that was stopped. */
public final class Purge {
    private Purge() {}

    /** Unlike Paimon it spares the orphans of the last day, which a write that is under way may yet commit. */
    public static Freed run(TableHandle store, TaskContext context) {
        if (!store.paths().isMain()) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "Cannot purge the branch " + store.key() + ": it shares the table's files");
        }
        store.upkeep();
        for (TableHandle branch : Branches.all(store)) {
            refuseBesideJob(StreamingJobs.of(branch, context));
        }
        store.branchNames().forEach(name -> BranchOptions.checkUnnamed(store, name, "purge"));
        Commits.run(store, context, latest -> {
            refuseBesideJob(StreamingJobs.at(store, latest.snapshot(), context));
            return new Commit(
                            CommitKind.OVERWRITE,
                            NamedPartitions.all(latest.schema()).removal(latest, context))
                    .inheriting(Commits.restating(latest, context))
                    .withLedger(new LedgerStore(store).isUsed() ? Ledger.EMPTY : null);
        });
        store.branchNames().forEach(name -> Branches.delete(store, name, context));
        store.consumers().all().keySet().forEach(store.consumers()::delete);
        Freed freed = Freed.NOTHING;
        for (Tag tag : store.tags().all()) {
            freed = freed.plus(Tags.delete(store, tag, context));
        }
        Retention newestOnly = new Retention(1, 1, Long.MAX_VALUE, Integer.MAX_VALUE);
        freed = freed.plus(SnapshotExpiry.run(store, Map.of(AutomaticTags.OPTION, "none"), newestOnly, context)
                        .freed())
                .plus(SnapshotExpiry.ofChangelogs(store, null, context).freed());
        OrphanFiles.Result orphans = OrphanFiles.remove(store, null, false, context);
        return freed.plus(new Freed(orphans.files(), orphans.bytes()));
    }

    private static void refuseBesideJob(StreamingJobs jobs) {
        jobs.refuseIfRunning("purge", "the job would go on from files that the table no longer has");
    }
}
