package dev.skiff.storage.scan;

import dev.skiff.storage.index.DeletionVector;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The files of a table at one moment: a snapshot, and perhaps a transaction's changes on top of it. It is immutable,
 * and several threads may use it.
 *
 * <p>Files are listed by partition in order of creation, then by bucket, then oldest first.
 */
public final class TableState {
    /** A folder for snapshots can be empty for good, after a first commit that failed. */
    private static final int LOOKS_FOR_A_SNAPSHOT = 16;

    private final TableHandle store;
    private final TableSchema schema;
    private final @Nullable Snapshot snapshot;
    private final List<ManifestEntry> changes;
    private final DeletionIndex index;
    private final Consumer<Predicate> observer;
    private final LongFunction<TableSchema> fileSchemas;

    /** The table as of a snapshot, or empty if there is none, seen through the given schema. */
    public TableState(TableHandle store, TableSchema schema, @Nullable Snapshot snapshot) {
        this(
                store,
                schema,
                snapshot,
                List.of(),
                new DeletionIndex(
                        store,
                        schema,
                        () -> store.manifests().readIndex(snapshot == null ? null : snapshot.indexManifest())),
                predicate -> {},
                store.schemas().remembering());
    }

    private TableState(
            TableHandle store,
            TableSchema schema,
            @Nullable Snapshot snapshot,
            List<ManifestEntry> changes,
            DeletionIndex index,
            Consumer<Predicate> observer,
            LongFunction<TableSchema> fileSchemas) {
        this.store = store;
        this.schema = schema;
        this.snapshot = snapshot;
        this.changes = changes;
        this.index = index;
        this.observer = observer;
        this.fileSchemas = fileSchemas;
    }

    public static TableState latest(TableHandle store) {
        return latest(store, warning -> {});
    }

    /** The latest snapshot with the schema that went with it. */
    public static TableState latest(TableHandle store, Consumer<String> warnings) {
        // The snapshot first: a schema that is read afterwards knows the columns of all its files.
        Snapshot snapshot = store.snapshots().latest(warnings).orElse(null);
        for (int look = 0;
                snapshot == null
                        && look < LOOKS_FOR_A_SNAPSHOT
                        && !store.history().isUnwritten();
                look++) {
            snapshot = store.snapshots().latest().orElse(null);
        }
        while (true) {
            TableSchema schema = store.schemas().latest();
            // A newer schema may be that of a table which has replaced this one meanwhile.
            Snapshot again = schema.id() > (snapshot == null ? 0 : snapshot.schemaId())
                    ? store.snapshots().latest().orElse(null)
                    : snapshot;
            if (Objects.equals(again, snapshot)) {
                return new TableState(store, schema, snapshot);
            }
            snapshot = again;
        }
    }

    /**
     * The snapshot with other files added and deleted, in place of any earlier changes. Added files are read even on a
     * level 0 that the table hides.
     *
     * @param changedFiles in order: unlike in a manifest, the last entry for a file decides
     * @param indexEntries the complete index state
     */
    public TableState withChanges(List<ManifestEntry> changedFiles, List<IndexEntry> indexEntries) {
        List<IndexEntry> entries = List.copyOf(indexEntries);
        return new TableState(
                store,
                schema,
                snapshot,
                List.copyOf(changedFiles),
                new DeletionIndex(store, schema, () -> entries),
                observer,
                fileSchemas);
    }

    /** The same files under another schema, such as one with a statement's hints. */
    public TableState withSchema(TableSchema newSchema) {
        return new TableState(store, newSchema, snapshot, changes, index, observer, fileSchemas);
    }

    /** The same state, whose files name their schemas by other ids than this branch's. */
    public TableState withFileSchemas(LongFunction<TableSchema> byId) {
        return new TableState(store, schema, snapshot, changes, index, observer, byId);
    }

    /** The same state, in which these rows, by the names of their files, count as deleted too. No index file says so. */
    public TableState masking(Map<String, DeletionVector> rows) {
        return rows.isEmpty()
                ? this
                : new TableState(store, schema, snapshot, changes, index.masking(rows), observer, fileSchemas);
    }

    /** The same state, which tells the observer the predicate of every scan that is planned on it. */
    public TableState observedBy(Consumer<Predicate> newObserver) {
        return new TableState(store, schema, snapshot, changes, index, newObserver, fileSchemas);
    }

    public TableHandle store() {
        return store;
    }

    public TableSchema schema() {
        return schema;
    }

    public @Nullable Snapshot snapshot() {
        return snapshot;
    }

    /** The id that a commit on top of this state gets. */
    public long nextSnapshotId() {
        return snapshot == null ? Snapshot.FIRST_ID : snapshot.id() + 1;
    }

    /** The schema that a file was written with. */
    public TableSchema schemaOf(ManifestEntry entry) {
        return entry.file().schemaId() == schema.id()
                ? schema
                : fileSchemas.apply(entry.file().schemaId());
    }

    /** Every live file, on every level. */
    public List<ManifestEntry> liveFiles(TaskContext context) {
        return liveFiles(Predicate.always(), context);
    }

    /** The live files, on every level, that {@link FileFilter#mayMatch(ManifestEntry)} keeps. */
    public List<ManifestEntry> liveFiles(Predicate predicate, TaskContext context) {
        return liveFiles(new FileFilter(this, predicate), context);
    }

    /** The live files, on every level, of the given buckets. */
    public List<ManifestEntry> liveFiles(Set<BucketId> buckets, TaskContext context) {
        return liveFiles(new BucketSelection(schema, buckets), context);
    }

    /** The live files on level 0. Manifests that have none are not read. */
    public List<ManifestEntry> level0Files(TaskContext context) {
        return liveFiles(new Level0Selection(), context);
    }

    List<ManifestEntry> liveFiles(EntrySelection selection, TaskContext context) {
        return new FileListing(store, schema, selection).live(manifests(), changes, context);
    }

    public List<IndexEntry> indexEntries() {
        return index.entries();
    }

    /** The file's deleted rows, read at each call. */
    public DeletionVector deletionVector(ManifestEntry entry) {
        return index.vector(entry.file().fileName());
    }

    /** The number of the file's deleted rows, which the index usually knows without the vector. */
    public long deletedRows(ManifestEntry entry) {
        return index.cardinality(entry.file().fileName());
    }

    /** Equal numbers do not tell, since a rollback may lie between the two. */
    public boolean deletesSameRows(ManifestEntry entry, TableState other) {
        return index.agreesWith(other.index, entry.file().fileName());
    }

    /** Whether a transaction has laid changes over the snapshot's files. */
    public boolean hasChanges() {
        return !changes.isEmpty();
    }

    List<ManifestFile> manifests() {
        return snapshot == null ? List.of() : snapshot.dataManifests(store.manifests());
    }

    List<ManifestEntry> changes() {
        return changes;
    }

    /** Tells the observer, if any, that rows matching the predicate are being read. */
    public void noteScan(Predicate predicate) {
        observer.accept(predicate);
    }
}
