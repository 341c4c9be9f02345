package dev.skiff.storage.stream;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.read.SchemaFit;
import dev.skiff.storage.read.TableRelations;
import dev.skiff.storage.read.file.ChainedReader;
import dev.skiff.storage.scan.ColumnChanges;
import dev.skiff.storage.scan.Increment;
import dev.skiff.storage.scan.Levels;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.RowKind;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.ChangelogProducer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what one snapshot shows in a stream, with the stream's columns and filters. */
record CommitChanges(
        TableHandle store, TableSchema schema, ScanRequest request, List<RowFilter> filters, TaskContext context) {
    /** The rows with which a stream starts. */
    BatchReader rowsOf(Snapshot snapshot) {
        return read(TableRelations.asInserts(state(snapshot), shownLevels(snapshot)), filters);
    }

    /** The changes since the snapshot before, which is null if it has expired or there was none. */
    BatchReader madeBy(Snapshot snapshot, @Nullable Snapshot previous) {
        // A stream that began before the table was guarded has no rules to apply.
        if (snapshot.schemaId() > schema.id()
                && !Features.isGuarded(store.schemas().byId(schema.id()))) {
            Features.checkUnguarded(schemaAt(snapshot));
        }
        if (snapshot.commitKind() == CommitKind.OVERWRITE || ColumnChanges.areIn(snapshot, store, schema)) {
            return overwritten(snapshot, previous);
        }
        if (Increment.hasChangelog(schemaAt(snapshot))) {
            return stored(snapshot.changelogManifests(store.manifests()));
        }
        // Postponed files become rows only when a compaction moves them.
        boolean postpones = schema.bucketMode() == BucketMode.POSTPONE;
        if (snapshot.commitKind() != CommitKind.APPEND && !postpones) {
            return BatchReader.of(List.of());
        }
        if (!schema.hasPrimaryKey()) {
            return stored(delta(snapshot));
        }
        TableState before = previous == null ? withoutAdditions(snapshot) : state(previous);
        Relation changes = TableRelations.changes(before, state(snapshot), Levels.ALL);
        return schema.bucketMode() == BucketMode.CROSS_PARTITION ? deletesFirst(changes) : read(changes, filters);
    }

    private BatchReader overwritten(Snapshot snapshot, @Nullable Snapshot previous) {
        String event = "Snapshot " + snapshot.id() + " of " + store.name() + " overwrote, changed or deleted rows";
        List<ManifestFile> inserted =
                snapshot.commitKind() == CommitKind.APPEND ? delta(snapshot) : Increment.insertedBy(store, snapshot);
        if (!schema.options().flag("streaming-read-overwrite", schema.hasPrimaryKey())) {
            boolean showsFiles = !schema.hasPrimaryKey() && schema.options().flag("streaming-read-append-overwrite");
            context.warn(event + ". The stream shows only "
                    + (showsFiles ? "the files that it added" : "the rows that it also inserted")
                    + "; 'streaming-read-overwrite' = 'true' shows all its changes");
            return stored(showsFiles ? delta(snapshot) : inserted);
        }
        if (snapshot.id() > Snapshot.FIRST_ID && !store.snapshots().exists(snapshot.id() - 1)) {
            context.warn(event + ". The old rows have expired, so the stream shows only the new ones");
            return stored(delta(snapshot));
        }
        return deletesFirst(TableRelations.changes(state(previous), state(snapshot), shownLevels(snapshot)));
    }

    /** Records on the other levels have not been in a changelog yet, and would come twice. */
    private Levels shownLevels(Snapshot snapshot) {
        return switch (ChangelogProducer.of(schemaAt(snapshot))) {
            case LOOKUP -> Levels.ABOVE_ZERO;
            case FULL_COMPACTION -> Levels.TOP;
            default -> Levels.ALL;
        };
    }

    private TableState withoutAdditions(Snapshot snapshot) {
        TableState after = state(snapshot);
        List<ManifestEntry> undone = delta(snapshot).stream()
                .flatMap(manifest -> store.manifests().read(manifest).stream())
                .map(ManifestEntry::asDelete)
                .toList();
        return after.withChanges(undone, after.indexEntries());
    }

    /** A key may have moved to another bucket, and must leave the old one before it shows in the new. */
    private BatchReader deletesFirst(Relation changes) {
        return ChainedReader.of(List.of(true, false), deletes -> {
            List<RowFilter> pass = new ArrayList<>(filters);
            pass.add(0, new DeleteFilter(deletes));
            return read(changes, pass);
        });
    }

    private BatchReader stored(List<ManifestFile> manifests) {
        return read(TableRelations.addedRecords(store, schema, manifests), filters);
    }

    private BatchReader read(Relation relation, List<RowFilter> rowFilters) {
        // One thread reads everything, so files need not be cut.
        TaskContext planning = context.withSettings(context.settings().withThreads(1));
        return ChainedReader.of(relation.plan(request, planning).splits(), split -> split.open(rowFilters, context));
    }

    private List<ManifestFile> delta(Snapshot snapshot) {
        return store.manifests().read(snapshot.deltaManifestList());
    }

    private TableState state(@Nullable Snapshot snapshot) {
        TableState state = new TableState(store, schema, snapshot);
        SchemaFit.checkMerges(state, context);
        return state;
    }

    private TableSchema schemaAt(Snapshot snapshot) {
        return snapshot.schemaId() == schema.id() ? schema : store.schemas().byId(snapshot.schemaId());
    }

    /** Passes only the -D rows, or only the others. */
    private record DeleteFilter(boolean deletes) implements RowFilter {
        @Override
        public List<Integer> columns() {
            return List.of(0);
        }

        @Override
        public int select(Batch batch, int[] passed) {
            FlatVector kinds = batch.column(0).flatten();
            FlatVector delete = Vector.of(kinds.type(), RowKind.DELETE.symbol());
            int count = 0;
            for (int row = 0; row < batch.size(); row++) {
                passed[count] = row;
                count += (kinds.compare(row, delete, 0) == 0) == deletes ? 1 : 0;
            }
            return count;
        }
    }
}
