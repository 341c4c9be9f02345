package dev.skiff.storage.commit;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.SuccessorSchemas;
import dev.skiff.storage.snapshot.CarriedSchema;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotFiles;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.file.TrackingFileIo;
import java.util.List;
import java.util.Set;

/**
 * Makes a table with its first rows in a folder that cannot be moved into place. A table exists once its schema does, so
 * the snapshot goes first. Each racing creator adds one that names only its own files, and the schema decides between them.
 */
public final class FirstCommit {
    private FirstCommit() {}

    /**
     * False if another table was first. The store must work through the given file system, which releases the files that the
     * table has or may have.
     */
    public static boolean publish(
            TableHandle store, TrackingFileIo io, TableSchema first, Commit rows, TaskContext context) {
        SnapshotFiles snapshots = store.files().snapshots();
        while (true) {
            List<Long> ids = snapshots.ids();
            if (store.schemas().exists()) {
                return false;
            }
            Snapshot rival = ids.isEmpty()
                    ? null
                    : snapshots.find(ids.get(ids.size() - 1)).orElse(null);
            // Its time tells a schema from a rival's with the same columns.
            TableSchema schema = SuccessorSchemas.stamped(
                    first, 0, Math.max(System.currentTimeMillis(), rival == null ? 0 : rival.timeMillis() + 1));
            Attempt attempt = SnapshotWriter.write(
                    new TableState(store, schema, rival),
                    new Commit(CommitKind.APPEND, rows.changes(), new Successor(schema, false))
                            .inheriting(rows.inheritance())
                            .madeBy(rows.operation()),
                    context);
            io.syncNew(attempt.files(), context);
            context.checkCancelled();
            Set<Location> released = io.release(attempt.files());
            if (snapshots.store(attempt.snapshot()) && decide(store, schema, attempt.snapshot())) {
                attempt.landed();
                return true;
            }
            io.reclaim(released);
            io.discard(attempt.manifests(), context::warn);
        }
    }

    private static boolean decide(TableHandle store, TableSchema schema, Snapshot snapshot) {
        try {
            if (!store.files().schemas().publish(schema) && !CarriedSchema.counts(store, snapshot)) {
                store.files().snapshots().delete(snapshot.id());
                return false;
            }
            CarriedSchema.startHistoryAt(store, snapshot);
            return true;
        } catch (SkiffException e) {
            throw new SkiffException(
                    ErrorCode.COMMIT_UNKNOWN,
                    "The table " + store.name() + " may or may not have been made. " + e.getMessage(),
                    e);
        }
    }
}
