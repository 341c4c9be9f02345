package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.ManifestStore;
import dev.skiff.storage.schema.SchemaStore;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.task.Cache;
import dev.skiff.storage.task.TaskContext;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The handle on one branch of one table. It pins no state: each of its stores shows what is on disk now. */
public final class TableHandle {
    private final TableName name;
    private final FileIo io;
    private final TablePaths paths;
    private final Cache cache;
    private final WriterSearch writers;

    public TableHandle(TableName name, FileIo io, TablePaths paths, Cache cache) {
        this(name, io, paths, cache, new WriterSearch());
    }

    private TableHandle(TableName name, FileIo io, TablePaths paths, Cache cache, WriterSearch writers) {
        this.name = name;
        this.io = io;
        this.paths = paths;
        this.cache = cache;
        this.writers = writers;
    }

    /** The main branch of the table in a folder, with a cache of its own. */
    public static TableHandle at(TableName name, FileIo io, Location root) {
        return new TableHandle(name, io, new TablePaths(root), Cache.shareOfHeap());
    }

    /** The table's name, without the branch. */
    public TableName name() {
        return name;
    }

    /** The branch's name within its warehouse, with which SQL finds it. */
    public String key() {
        return name + (paths.isMain() ? "" : "$branch_" + paths.branch());
    }

    public FileIo io() {
        return io;
    }

    public TablePaths paths() {
        return paths;
    }

    public SchemaStore schemas() {
        return new SchemaStore(io, name, paths, cache);
    }

    public ManifestStore manifests() {
        return new ManifestStore(io, paths, cache);
    }

    public SnapshotStore snapshots() {
        return new SnapshotStore(io, paths.snapshots(), newest -> CarriedSchema.lastCounting(this, newest));
    }

    /** The expired snapshots whose changelog is still kept. They end where {@link #snapshots} start. */
    public SnapshotStore changelogs() {
        return new SnapshotStore(io, paths.changelogs(), Optional::of);
    }

    /** What the history up to the snapshot shows of other engines. */
    public OtherWriters otherWriters(@Nullable Snapshot snapshot, TaskContext context) {
        return snapshot == null ? OtherWriters.NONE : writers.at(this, snapshot, context);
    }

    public TagStore tags() {
        return new TagStore(io, paths.tags());
    }

    public ConsumerStore consumers() {
        return new ConsumerStore(io, paths.consumers());
    }

    /** The transactions of the table's warehouse. */
    public IntentStore intents() {
        return new IntentStore(io, warehouse());
    }

    /** A branch of any table of the same warehouse, which need not exist. */
    public TableHandle beside(TableName table, String branch) {
        Location root = warehouse()
                .resolve(table.database() + TablePaths.DATABASE_SUFFIX)
                .resolve(table.table());
        return new TableHandle(table, io, new TablePaths(root, branch), cache);
    }

    /** The names of the table's branches, without main. */
    public List<String> branchNames() {
        return paths.branches().folderNames(io);
    }

    /** Another branch of the table, which need not exist. */
    public TableHandle onBranch(String branch) {
        return new TableHandle(name, io, new TablePaths(paths.root(), branch), cache);
    }

    /** As {@link #onBranch}, but a missing branch is an error. */
    public TableHandle existingBranch(String branch) {
        TableHandle other = onBranch(branch);
        if (!other.schemas().exists()) {
            throw new SkiffException(ErrorCode.UNKNOWN_OBJECT, "The table " + name + " has no branch '" + branch + "'");
        }
        return other;
    }

    /** The same table through a wrapper of its file system, with the same cache. */
    public TableHandle withIo(FileIo wrapper) {
        return new TableHandle(name, wrapper, paths, cache, writers);
    }

    private Location warehouse() {
        return paths.root().parent().parent();
    }
}
