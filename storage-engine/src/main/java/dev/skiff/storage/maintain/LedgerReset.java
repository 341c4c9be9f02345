package dev.skiff.storage.maintain;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.Ledger;
import dev.skiff.storage.snapshot.LedgerStore;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;

/** Gives a table the ledger that a person has chosen, by a commit that changes no rows. */
public final class LedgerReset {
    private LedgerReset() {}

    /** @param snapshotId the commit that wrote the ledger, which may have expired; 0 for an empty one */
    public static void run(TableHandle table, long snapshotId, TaskContext context) {
        Features.checkWritable(table.schemas().latest());
        LedgerStore store = new LedgerStore(table);
        Ledger ledger = snapshotId == 0
                ? Ledger.EMPTY
                : store.list().stream()
                        .map(LedgerStore.Listed::edition)
                        .filter(edition -> edition.snapshotId() == snapshotId)
                        .reduce((newer, older) -> store.isOwn(newer) ? newer : older)
                        .map(store::read)
                        .orElseThrow(() -> new SkiffException(
                                ErrorCode.UNKNOWN_OBJECT,
                                "The table " + table.key() + " has no ledger that snapshot " + snapshotId + " wrote"));
        Commits.run(table, context, latest -> Commit.NOTHING.withLedger(ledger));
    }
}
