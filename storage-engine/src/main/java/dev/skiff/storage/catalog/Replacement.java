package dev.skiff.storage.catalog;

import dev.skiff.storage.auth.Guard;
import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Committer;
import dev.skiff.storage.commit.Conflicts;
import dev.skiff.storage.commit.Successor;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.maintain.SnapshotExpiry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.SuccessorSchemas;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.CarriedSchema;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.StreamingJobs;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives a table another definition and other rows, by one snapshot that overwrites it and carries the new schema. */
public final class Replacement {
    private final TableHandle store;
    private final TableState old;
    private final @Nullable TableState read;
    private final TableSchema schema;
    private final boolean keepsHistory;
    private final TaskContext context;

    /**
     * Prepares to replace the table as it is now.
     *
     * @param read the state of this table that the new rows are made from, if they are
     */
    public Replacement(TableHandle store, TableDefinition definition, @Nullable TableState read, TaskContext context) {
        this.store = store;
        this.read = read;
        this.context = context;
        old = TableState.latest(store);
        schema = SuccessorSchemas.after(
                old.schema(),
                Table.firstSchema(definition.withDefaults(SuccessorSchemas.inheritedOptions(old.schema()))));
        keepsHistory = SuccessorSchemas.canShareHistory(old.schema(), schema);
    }

    /** Throws CONFLICT if the table's schema, or a row that was read, changes meanwhile. */
    public void run(Consumer<Table> rows) {
        Features.checkStoredOptions(old.schema(), store.paths().branch());
        Features.checkWritable(old.schema());
        Guard.of(old).checkMayManage("replace");
        check(old);
        try (TableDraft draft = new TableDraft(store, context)) {
            FileChanges files = draft.write(schema, rows);
            new Committer(draft.store(), draft.io(), context)
                    .commit(latest -> propose(latest, files))
                    .map(TableState::snapshot)
                    .filter(CarriedSchema::isCarriedBy)
                    .ifPresent(this::storeSchema);
        }
        SnapshotExpiry.afterCommit(store, schema, context);
    }

    private void check(TableState latest) {
        if (!latest.schema().equals(old.schema())
                || (read != null && !read.schema().equals(old.schema()))) {
            throw schemaChanged();
        }
        StreamingJobs.at(store, latest.snapshot(), context)
                .refuseIfRunning("replace", "it would go on writing the old table into the new");
        if (!keepsHistory
                && !(store.tags().all().isEmpty() && store.branchNames().isEmpty())) {
            throw new SkiffException(
                    ErrorCode.NOT_EMPTY,
                    "Cannot replace " + store.name() + " by a table that is partitioned or laid out otherwise: its"
                            + " tags and branches would be lost. Delete them first, or drop the table");
        }
        if (read != null) {
            new Conflicts(read, latest, context).checkReads(List.of(Predicate.always()));
        }
    }

    private Commit propose(TableState latest, FileChanges files) {
        check(latest);
        FileChanges changes = new FileChanges(
                files.added(),
                keepsHistory ? latest.liveFiles(context) : List.of(),
                List.of(),
                files.addedIndex(),
                keepsHistory ? latest.indexEntries() : List.of());
        return new Commit(
                CommitKind.OVERWRITE,
                changes,
                schema.equals(old.schema()) ? null : new Successor(schema, keepsHistory));
    }

    private void storeSchema(Snapshot snapshot) {
        // Where the history is files, the schema is a second one, and decides. Any other commits the two together.
        if (store.history().files().isPresent() && !CarriedSchema.confirm(store, snapshot)) {
            throw schemaChanged();
        }
        // The old files stay, since a query may still be reading them.
        if (!keepsHistory && snapshot.id() > Snapshot.FIRST_ID) {
            context.warn("The new table " + store.name() + " is partitioned or laid out otherwise than the old, so"
                    + " its history is gone. sys.remove_orphan_files will remove the old files");
        }
    }

    private SkiffException schemaChanged() {
        return Conflicts.conflict(old, "it was altered or replaced");
    }
}
