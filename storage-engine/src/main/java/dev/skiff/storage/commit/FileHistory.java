package dev.skiff.storage.commit;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.SchemaStore;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.CommitOutcome;
import dev.skiff.storage.snapshot.ConsumerStore;
import dev.skiff.storage.snapshot.Delta;
import dev.skiff.storage.snapshot.History;
import dev.skiff.storage.snapshot.HistoryFiles;
import dev.skiff.storage.snapshot.IntentStore;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotFiles;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.TagStore;
import dev.skiff.storage.task.Cache;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The history that is nothing but the files in a table's folder. Each step is the create-if-absent of one of them. */
public class FileHistory implements History {
    private final TableHandle table;
    private final TablePaths paths;
    private final HistoryFiles files;

    public FileHistory(TableHandle table) {
        this.table = table;
        this.paths = table.paths();
        this.files = HistoryFiles.of(table);
    }

    /** The main branch of the table in a folder, with a cache of its own. */
    public static TableHandle tableAt(TableName name, FileIo io, Location root) {
        return new TableHandle(name, io, new TablePaths(root), Cache.shareOfHeap(), FileHistory::new);
    }

    @Override
    public SchemaStore schemas() {
        return files.schemas();
    }

    @Override
    public SnapshotStore snapshots() {
        return files.snapshots();
    }

    @Override
    public SnapshotStore changelogs() {
        return files.changelogs();
    }

    @Override
    public TagStore tags() {
        return new TagStore(table.io(), paths.tags());
    }

    @Override
    public ConsumerStore consumers() {
        return new ConsumerStore(table.io(), paths.consumers());
    }

    @Override
    public List<String> branchNames() {
        return paths.branches().folderNames(table.io());
    }

    /** A table that is being renamed has no snapshot under its old name either. Only one listing of both tells the two apart. */
    @Override
    public boolean isUnwritten() {
        List<String> names = table.io().names(paths.branchRoot());
        if (!names.contains(paths.schemas().folder().name())) {
            throw schemas().gone();
        }
        return !names.contains(paths.snapshots().folder().name());
    }

    @Override
    public CommitOutcome commit(@Nullable Snapshot parent, Snapshot snapshot, Delta delta) {
        return new Publisher(table, files.snapshots(), parent, snapshot, delta).publish();
    }

    @Override
    public void takeBack(Snapshot snapshot) {
        SnapshotFiles snapshots = files.snapshots();
        snapshots.dropLatestHint();
        snapshots.delete(snapshot.id());
        if (snapshots.exists(snapshot.id() + 1)) {
            throw new SkiffException(ErrorCode.CONFLICT, "Another commit has followed it");
        }
    }

    @Override
    public boolean alter(TableSchema previous, TableSchema next) {
        return files.schemas().publishAfter(previous, next);
    }

    @Override
    public Optional<HistoryFiles> upkeep() {
        return Optional.of(files);
    }

    @Override
    public Optional<HistoryFiles> files() {
        return Optional.of(files);
    }

    /** Those of the warehouse, which is the folder above that of the table's database. */
    @Override
    public Optional<IntentStore> intents() {
        Location warehouse = paths.root().parent().parent();
        return Optional.of(new IntentStore(
                table.io(),
                warehouse,
                name -> table.sibling(
                        name,
                        warehouse
                                .resolve(name.database() + TablePaths.DATABASE_SUFFIX)
                                .resolve(name.table()))));
    }
}
