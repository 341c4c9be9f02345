package dev.skiff.storage.commit;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.CommitOutcome;
import dev.skiff.storage.snapshot.LedgerEdition;
import dev.skiff.storage.snapshot.LedgerStore;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.write.FileChanges;
import java.util.List;
import java.util.Set;

/**
 * A snapshot that is ready to be published.
 *
 * @param schema the one under which its files lie; the parent's, unless it replaces the table
 * @param manifests the manifests and lists that were written for it, and are of no use to another attempt
 * @param attachments the files that its ledger names, if it changes that
 */
public record Attempt(
        TableState parent,
        TableSchema schema,
        Snapshot snapshot,
        FileChanges changes,
        Set<Location> manifests,
        List<Location> attachments) {
    /** Every file that the snapshot adds. */
    public Set<Location> files() {
        Set<Location> files = changes.addedLocations(parent.store().paths().data(schema));
        files.addAll(manifests);
        files.addAll(attachments);
        return files;
    }

    /** The table once the snapshot has landed. */
    public TableState result() {
        return new TableState(parent.store(), schema, snapshot);
    }

    /** Offers the snapshot to the table's history. */
    public CommitOutcome offer() {
        return parent.store().history().commit(parent.snapshot(), snapshot, new AttemptDelta(this));
    }

    /** False if another writer was first. After any exception but COMMIT_UNKNOWN the snapshot has not landed. */
    boolean publish() {
        CommitOutcome outcome = offer();
        if (outcome instanceof CommitOutcome.Unknown unknown) {
            throw new SkiffException(
                    ErrorCode.COMMIT_UNKNOWN,
                    "The commit of snapshot " + snapshot.id() + " of "
                            + parent.store().name()
                            + " may or may not have landed; look for the commit_user " + snapshot.commitUser()
                            + " among its snapshots. " + unknown.cause().getMessage(),
                    unknown.cause());
        }
        if (outcome != CommitOutcome.Known.COMMITTED) {
            return false;
        }
        landed();
        return true;
    }

    void landed() {
        LedgerEdition.of(snapshot)
                .filter(edition -> edition.snapshotId() == snapshot.id())
                .ifPresent(edition -> new LedgerStore(parent.store()).addReceipt(edition));
    }
}
