package dev.skiff.storage.catalog;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Committer;
import dev.skiff.storage.commit.Conflicts;
import dev.skiff.storage.commit.Inheritance;
import dev.skiff.storage.commit.Successor;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.maintain.Rollback;
import dev.skiff.storage.maintain.Tags;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.SchemaStep;
import dev.skiff.storage.schema.evolution.SuccessorSchemas;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The steps of {@link Replacement#runInSteps} that others see. They are short, and a cancellation does not stop them. */
final class Redefinition {
    private final TableDraft draft;
    private final TableHandle store;
    private final TableState old;
    private final boolean wasRead;
    private final Consumer<TableSchema> redefine;
    private final TaskContext context;

    /** The tag that keeps the old rows from expiring, until the table has them again or has the new. */
    private final String keeper = "before-replace-" + UUID.randomUUID();

    /** The table is still in the old state, from which the new rows may have been read. */
    Redefinition(
            TableDraft draft, TableState old, boolean wasRead, Consumer<TableSchema> redefine, TaskContext context) {
        this.draft = draft;
        this.store = draft.store();
        this.old = old;
        this.wasRead = wasRead;
        this.redefine = redefine;
        this.context = context.withCancellation(new Cancellation());
    }

    void run(TableSchema schema, FileChanges files) {
        Runnable unbind = context.cancellation().bindToThread();
        try {
            if (old.snapshot() != null) {
                Tags.create(store, keeper, old.snapshot().id(), null);
            }
            empty(schema);
            fill(schema, files);
            dropKeeper();
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.COMMIT_UNKNOWN) {
                dropKeeper();
            }
            throw e;
        } finally {
            unbind.run();
        }
    }

    private void dropKeeper() {
        try {
            store.tags().find(keeper).ifPresent(tag -> Tags.delete(store, keeper, context));
        } catch (SkiffException e) {
            context.warn("Could not delete the tag '" + keeper + "' of " + store.name() + ". " + e.getMessage());
        }
    }

    private void empty(TableSchema schema) {
        try {
            redefine.accept(schema);
        } catch (SkiffException e) {
            throw e.code() == ErrorCode.COMMIT_UNKNOWN ? putBack(schema, e) : e;
        }
    }

    private void fill(TableSchema schema, FileChanges files) {
        try {
            if (wasRead && !Objects.equals(lastWithRows(), old.snapshot())) {
                throw Conflicts.conflict(old, "another writer has committed to it");
            }
            overwrite(schema, files);
        } catch (SkiffException e) {
            throw e.code() == ErrorCode.COMMIT_UNKNOWN ? unknown(e) : putBack(schema, e);
        }
    }

    private void overwrite(TableSchema schema, FileChanges files) {
        new Committer(store, draft.io(), context).commit(latest -> {
            if (latest.schema().id() != schema.id()
                    || !latest.schema().rowType().equals(schema.rowType())
                    || !SuccessorSchemas.canShareHistory(schema, latest.schema())
                    || new SchemaStep(schema, latest.schema()).obstacle().isPresent()) {
                throw Conflicts.conflict(old, "it was altered or replaced");
            }
            FileChanges changes = new FileChanges(
                    files.added(), latest.liveFiles(context), List.of(), files.addedIndex(), latest.indexEntries());
            // The snapshot carries the schema as it is stored, which tells open transactions of the replacement.
            return draft.completeReplacement(new Commit(
                            CommitKind.OVERWRITE,
                            changes,
                            new Successor(store.schemas().byId(schema.id()), true))
                    .inheriting(Inheritance.ofWrite(latest, schema.options())));
        });
    }

    /** The old table's last snapshot before the one that emptied it, with whatever others have committed until then. */
    private @Nullable Snapshot lastWithRows() {
        Snapshot last = old.snapshot();
        long latest = store.snapshots().latestId().orElse(0);
        for (long id = old.nextSnapshotId(); id <= latest; id++) {
            Snapshot next = store.snapshots().byId(id);
            if (next.schemaId() > old.schema().id()
                    || (next.commitKind() == CommitKind.OVERWRITE && next.totalRecordCount() == 0)) {
                break;
            }
            last = next;
        }
        return last;
    }

    /** Returns the error to throw once the old table is back, or could not be brought back. */
    private SkiffException putBack(TableSchema wanted, SkiffException cause) {
        try {
            TableState now = TableState.latest(store);
            // Rows that another writer has put into the new table are not ours to remove.
            if (now.schema().id() != wanted.id()
                    || !now.schema().rowType().equals(wanted.rowType())
                    || (now.snapshot() != null && now.snapshot().totalRecordCount() > 0)) {
                return unknown(cause);
            }
            Snapshot last = lastWithRows();
            redefine.accept(old.schema());
            // A file that a snapshot has deleted cannot be added again.
            if (last != null) {
                Rollback.toSnapshot(store, last.id(), context);
            }
        } catch (SkiffException e) {
            cause.addSuppressed(e);
            return unknown(cause);
        }
        return new SkiffException(
                cause.code() == ErrorCode.COMMIT_UNKNOWN ? ErrorCode.IO_ERROR : cause.code(),
                store.name() + " was not replaced, and has its old columns and rows. " + cause.getMessage(),
                cause);
    }

    private SkiffException unknown(SkiffException cause) {
        return new SkiffException(
                ErrorCode.COMMIT_UNKNOWN,
                store.name() + " may have been replaced, or only emptied. "
                        + (old.snapshot() == null
                                ? ""
                                : "Its old rows are in SELECT * FROM " + store.name() + " VERSION AS OF '" + keeper
                                        + "'. ")
                        + cause.getMessage(),
                cause);
    }
}
