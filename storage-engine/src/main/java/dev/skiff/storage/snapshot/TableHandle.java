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
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a catalog gives for one branch of one table: its name, where its files lie and how to reach them, and its {@link
 * History}. It pins no state.
 */
public final class TableHandle {
    private static final String NOT_REWRITABLE = "only its catalog may change its history";

    private final TableName name;
    private final FileIo io;
    private final TablePaths paths;
    private final Cache cache;
    private final Function<TableHandle, History> histories;
    private final WriterSearch writers;
    private final boolean draft;

    /** The function gives the history of this handle, and of those on other branches or through another file system. */
    public TableHandle(
            TableName name, FileIo io, TablePaths paths, Cache cache, Function<TableHandle, History> histories) {
        this(name, io, paths, cache, histories, new WriterSearch(), false);
    }

    private TableHandle(
            TableName name,
            FileIo io,
            TablePaths paths,
            Cache cache,
            Function<TableHandle, History> histories,
            WriterSearch writers,
            boolean draft) {
        this.name = name;
        this.io = io;
        this.paths = paths;
        this.cache = cache;
        this.histories = histories;
        this.writers = writers;
        this.draft = draft;
    }

    /** The table's name, without the branch. */
    public TableName name() {
        return name;
    }

    /** The branch's name within its catalog, with which SQL finds it. */
    public String key() {
        return name.onBranch(paths.branch()).toString();
    }

    public FileIo io() {
        return io;
    }

    public TablePaths paths() {
        return paths;
    }

    public Cache cache() {
        return cache;
    }

    public History history() {
        return histories.apply(this);
    }

    public SchemaStore schemas() {
        return history().schemas();
    }

    public ManifestStore manifests() {
        return new ManifestStore(io, paths, cache);
    }

    public SnapshotStore snapshots() {
        return history().snapshots();
    }

    public SnapshotStore changelogs() {
        return history().changelogs();
    }

    /** What the history up to the snapshot shows of other engines. */
    public OtherWriters otherWriters(@Nullable Snapshot snapshot, TaskContext context) {
        return snapshot == null ? OtherWriters.NONE : writers.at(this, snapshot, context);
    }

    public TagStore tags() {
        return history().tags();
    }

    public ConsumerStore consumers() {
        return history().consumers();
    }

    public List<String> branchNames() {
        return history().branchNames();
    }

    /** {@link History#upkeep}, or the refusal. */
    public HistoryFiles upkeep() {
        return history()
                .upkeep()
                .orElseThrow(() -> refusal("remove old snapshots or files of", "its catalog does that itself"));
    }

    /** Refuses an action, such as "roll back", unless there are {@link History#files}. */
    public void checkMayRewrite(String action) {
        if (history().files().isEmpty()) {
            throw refusal(action, NOT_REWRITABLE);
        }
    }

    /** {@link History#files}, for work that has checked, or that only a catalog of such histories does. */
    public HistoryFiles files() {
        return history().files().orElseThrow(() -> refusal("rewrite the files of", NOT_REWRITABLE));
    }

    /** {@link History#intents}, or the refusal. */
    public IntentStore intents() {
        return history()
                .intents()
                .orElseThrow(() -> refusal(
                        "commit a transaction over several tables to",
                        "its catalog commits each table by itself. Use a transaction for each, or auto-commit"));
    }

    /** Another table whose files and history are reached in the same way. It need not exist. */
    public TableHandle sibling(TableName table, Location root) {
        return new TableHandle(table, io, new TablePaths(root), cache, histories);
    }

    /** Another branch of the table, which need not exist. */
    public TableHandle onBranch(String branch) {
        return new TableHandle(name, io, new TablePaths(paths.root(), branch), cache, histories);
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
        return new TableHandle(name, wrapper, paths, cache, histories, writers, draft);
    }

    /** The same table with a wrapper around the history of this branch. */
    public TableHandle withHistory(UnaryOperator<History> wrapper) {
        Function<TableHandle, History> wrapped =
                handle -> handle.key().equals(key()) ? wrapper.apply(histories.apply(handle)) : histories.apply(handle);
        return new TableHandle(name, io, paths, cache, wrapped, writers, draft);
    }

    /** The same table as one that is being filled out of sight, so that its commits are announced to nobody. */
    public TableHandle asDraft() {
        return new TableHandle(name, io, paths, cache, histories, writers, true);
    }

    public boolean isDraft() {
        return draft;
    }

    private SkiffException refusal(String action, String reason) {
        return new SkiffException(ErrorCode.UNSUPPORTED, "Cannot " + action + " " + name + ": " + reason);
    }
}
