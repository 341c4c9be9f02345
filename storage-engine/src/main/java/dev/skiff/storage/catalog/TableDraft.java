package dev.skiff.storage.catalog;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.FileHistory;
import dev.skiff.storage.commit.LedgerSearch;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.ForwardingFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.Ledger;
import dev.skiff.storage.snapshot.LedgerStore;
import dev.skiff.storage.snapshot.Operation;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.file.TrackingFileIo;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Rows for a table whose schema is not stored yet. They are written as those of any table, into the folder where they will
 * stay, but the schema and the snapshots are kept in memory, so nobody else sees them. Closing removes what no commit took.
 */
public final class TableDraft implements AutoCloseable {
    private final TrackingFileIo io;
    private final TableHandle store;
    private final TaskContext context;
    private Ledger ledger = Ledger.EMPTY;
    private @Nullable Operation operation;

    public TableDraft(TableHandle table, TaskContext context) {
        io = new TrackingFileIo(table.io());
        store = table.withIo(io);
        this.context = context;
    }

    public TrackingFileIo io() {
        return io;
    }

    /** The real table, through {@link #io}. */
    public TableHandle store() {
        return store;
    }

    /** Lets the writer commit to an empty table with the schema, and returns what that then holds. */
    public FileChanges write(TableSchema schema, Consumer<Table> writer) {
        TableHandle unseen = FileHistory.tableAt(
                store.name(), new HistoryInMemory(), store.paths().root());
        unseen.files().schemas().publish(schema);
        writer.accept(Table.open(unseen.asDraft()));
        TableState written = TableState.latest(unseen);
        ledger = LedgerSearch.at(written, context);
        operation = unseen.snapshots().all().stream()
                .map(Snapshot::operation)
                .filter(Objects::nonNull)
                .map(Operation::valueOf)
                .findFirst()
                .orElse(null);
        List<ManifestEntry> changelog = unseen.snapshots().all().stream()
                .flatMap(snapshot -> snapshot.changelogManifests(unseen.manifests()).stream())
                .flatMap(manifest -> unseen.manifests().read(manifest).stream())
                .toList();
        return new FileChanges(written.liveFiles(context), List.of(), changelog, written.indexEntries(), List.of());
    }

    /** The commit of the rows, with the kind of statement that wrote them, and with their ledger, whose entries name no files. */
    public Commit complete(Commit commit) {
        return commit.madeBy(operation).withLedger(ledger.equals(Ledger.EMPTY) ? null : ledger);
    }

    /** As {@link #complete}, in the place of a table that must not hand its ledger down. */
    Commit completeReplacement(Commit commit) {
        return new LedgerStore(store).isUsed() ? complete(commit).withLedger(ledger) : complete(commit);
    }

    @Override
    public void close() {
        io.discard(io.unpublished(), context::warn);
    }

    private final class HistoryInMemory extends ForwardingFileIo {
        private final FileIo memory = new MemoryFileIo();
        private final TablePaths paths = store.paths();

        @Override
        protected FileIo next(Location location) {
            return location.equals(paths.root()) || paths.isHistory(location) ? memory : io;
        }
    }
}
