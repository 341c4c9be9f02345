package dev.skiff.storage.catalog;

import dev.skiff.storage.auth.Guard;
import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Committer;
import dev.skiff.storage.commit.Conflicts;
import dev.skiff.storage.commit.Inheritance;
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
                withDroppedIds(store, old.schema()),
                Table.firstSchema(definition.withDefaults(SuccessorSchemas.inheritedOptions(old.schema()))));
        keepsHistory = SuccessorSchemas.canShareHistory(old.schema(), schema);
    }

    /** Throws CONFLICT if the table's schema, or a row that was read, changes meanwhile. */
    public void run(Consumer<Table> rows) {
        checkFirst();
        try (TableDraft draft = new TableDraft(store, context)) {
            FileChanges files = draft.write(schema, rows);
            new Committer(draft.store(), draft.io(), context)
                    .commit(latest -> draft.completeReplacement(propose(latest, files)))
                    .map(TableState::snapshot)
                    .filter(CarriedSchema::isCarriedBy)
                    .ifPresent(this::storeSchema);
        }
        SnapshotExpiry.afterCommit(store, schema, context);
    }

    /**
     * As {@link #run}, for a catalog that takes no schema with a commit. Once the rows are written, the table is emptied and
     * given the schema, and then they are committed. If that fails, it gets the old schema again, and is rolled back.
     *
     * @param redefine empties the table by a snapshot, and gives it the schema as its next
     */
    public void runInSteps(Consumer<Table> rows, Consumer<TableSchema> redefine) {
        if (schema.id() == old.schema().id()) {
            run(rows);
            return;
        }
        if (!keepsHistory) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot replace " + store.name()
                            + " by a table that is partitioned or laid out otherwise: its catalog"
                            + " cannot do that without dropping it first. Make the new table under another name, and rename it");
        }
        checkFirst();
        try (TableDraft draft = new TableDraft(store, context)) {
            FileChanges files = draft.write(schema, rows);
            TableState last = TableState.latest(store);
            check(last);
            context.checkCancelled();
            new Redefinition(draft, last, read != null, redefine, context).run(schema, files);
        }
        SnapshotExpiry.afterCommit(store, schema, context);
    }

    /** A server does not tell the ids of dropped fields, which must not be used again. */
    private static TableSchema withDroppedIds(TableHandle store, TableSchema current) {
        return store.history().takesSchemaFiles()
                ? current
                : new TableSchema(
                        current.id(),
                        current.rowType(),
                        store.schemas().byId(current.id()).highestFieldId(),
                        current.partitionKeys(),
                        current.primaryKeys(),
                        current.options(),
                        current.comment(),
                        current.timeMillis());
    }

    private void checkFirst() {
        Features.checkStoredOptions(old.schema(), store.paths().branch());
        Features.checkWritable(old.schema());
        Guard.of(old).checkMayManage("replace");
        check(old);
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
                        schema.id() == old.schema().id() ? null : new Successor(schema, keepsHistory))
                .inheriting(Inheritance.ofWrite(latest, schema.options()));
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
