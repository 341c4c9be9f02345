package dev.skiff.storage.catalog;

import dev.skiff.storage.commit.FileHistory;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.ForwardingFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.file.TrackingFileIo;
import java.util.List;
import java.util.function.Consumer;

/**
 * Rows for a table whose schema is not stored yet. They are written as those of any table, into the folder where they will
 * stay, but the schema and the snapshots are kept in memory, so nobody else sees them. Closing removes what no commit took.
 */
public final class TableDraft implements AutoCloseable {
    private final TrackingFileIo io;
    private final TableHandle store;
    private final TaskContext context;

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
        List<ManifestEntry> changelog = unseen.snapshots().all().stream()
                .flatMap(snapshot -> snapshot.changelogManifests(unseen.manifests()).stream())
                .flatMap(manifest -> unseen.manifests().read(manifest).stream())
                .toList();
        return new FileChanges(written.liveFiles(context), List.of(), changelog, written.indexEntries(), List.of());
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
