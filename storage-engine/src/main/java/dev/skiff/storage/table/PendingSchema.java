package dev.skiff.storage.table;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.SchemaStore;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.SchemaChange;
import dev.skiff.storage.schema.rules.NewSchemas;
import dev.skiff.storage.snapshot.CommitOutcome;
import dev.skiff.storage.snapshot.ConsumerStore;
import dev.skiff.storage.snapshot.Delta;
import dev.skiff.storage.snapshot.History;
import dev.skiff.storage.snapshot.HistoryFiles;
import dev.skiff.storage.snapshot.IntentStore;
import dev.skiff.storage.snapshot.QueryAuthority;
import dev.skiff.storage.snapshot.Revisions;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TagStore;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.TaskContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change of a table's columns that is stored only when the first rows are committed under it, so that a write which fails
 * or is rolled back leaves the table unaltered. Until then, only the holder of {@link #table} sees it.
 */
public final class PendingSchema {
    private final Table real;
    private final List<SchemaChange> changes;
    private final TableSchema pending;
    private final TaskContext context;
    private volatile boolean stored;

    private PendingSchema(Table real, List<SchemaChange> changes, TaskContext context) {
        this.real = real;
        this.changes = changes;
        // In a transaction, the commit comes after the statement has ended.
        this.context = context.withMemory(context.memory().lasting()).withCancellation(new Cancellation());
        real.guard().checkMayManage("add columns to");
        pending = NewSchemas.alter(real.schema(), changes, true);
        Table.checkUsable(pending);
    }

    /** The table as it will be. */
    public static Table table(Table real, List<SchemaChange> changes, TaskContext context) {
        PendingSchema schema = new PendingSchema(real, changes, context);
        return Table.of(real.store().withHistory(history -> schema.new Overlay(history)), schema.pending);
    }

    private synchronized void store() {
        if (!stored) {
            checkUnaltered(real.store().schemas().latest());
            TableSchema result;
            try {
                result = real.alter(changes, context).schema();
            } catch (SkiffException e) {
                checkUnaltered(real.store().schemas().latest());
                throw e;
            }
            // The new files carry the ids of the schema and of its fields.
            if (result.id() != pending.id() || !result.rowType().equals(pending.rowType())) {
                throw altered();
            }
            stored = true;
        }
    }

    private void checkUnaltered(TableSchema latest) {
        if (!latest.equals(real.schema())) {
            throw altered();
        }
    }

    private SkiffException altered() {
        return new SkiffException(
                ErrorCode.CONFLICT,
                "Cannot add columns to " + real.name() + ": another writer has altered it meanwhile");
    }

    /** The schema stands in for the stored one of its id afterwards too, which differs in its time. */
    private final class Schemas implements SchemaStore {
        private final SchemaStore schemas;

        Schemas(SchemaStore schemas) {
            this.schemas = schemas;
        }

        @Override
        public TableName table() {
            return schemas.table();
        }

        @Override
        public boolean exists() {
            return schemas.exists();
        }

        @Override
        public List<Long> ids() {
            return Stream.concat(schemas.ids().stream(), Stream.of(pending.id()))
                    .distinct()
                    .sorted()
                    .toList();
        }

        @Override
        public Optional<TableSchema> findLatest() {
            return schemas.findLatest().map(latest -> {
                if (!stored) {
                    checkUnaltered(latest);
                }
                return !stored || latest.id() == pending.id() ? pending : latest;
            });
        }

        @Override
        public Optional<TableSchema> find(long id) {
            return id == pending.id() ? Optional.of(pending) : schemas.find(id);
        }

        @Override
        public TableSchema byId(long id) {
            return id == pending.id() ? pending : schemas.byId(id);
        }
    }

    private final class Overlay implements History {
        private final History history;

        Overlay(History history) {
            this.history = history;
        }

        @Override
        public SchemaStore schemas() {
            return new Schemas(history.schemas());
        }

        @Override
        public CommitOutcome commit(@Nullable Snapshot parent, Snapshot snapshot, Delta delta) {
            store();
            return history.commit(parent, snapshot, delta);
        }

        @Override
        public boolean alter(TableSchema previous, TableSchema next) {
            store();
            return history.alter(previous, next);
        }

        @Override
        public SnapshotStore snapshots() {
            return history.snapshots();
        }

        @Override
        public SnapshotStore changelogs() {
            return history.changelogs();
        }

        @Override
        public TagStore tags() {
            return history.tags();
        }

        @Override
        public ConsumerStore consumers() {
            return history.consumers();
        }

        @Override
        public List<String> branchNames() {
            return history.branchNames();
        }

        @Override
        public boolean isUnwritten() {
            return history.isUnwritten();
        }

        @Override
        public Optional<QueryAuthority> authority() {
            return history.authority();
        }

        @Override
        public Optional<HistoryFiles> upkeep() {
            return history.upkeep();
        }

        @Override
        public Optional<HistoryFiles> files() {
            return history.files();
        }

        @Override
        public Optional<IntentStore> intents() {
            return history.intents();
        }

        @Override
        public Optional<Revisions> revisions() {
            return history.revisions();
        }

        @Override
        public boolean takesSchemaFiles() {
            return history.takesSchemaFiles();
        }

        @Override
        public void takeBack(Snapshot snapshot) {
            history.takeBack(snapshot);
        }
    }
}
