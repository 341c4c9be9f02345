package dev.skiff.storage.catalog.files;

import dev.skiff.storage.catalog.TableDraft;
import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.FileHistory;
import dev.skiff.storage.commit.FirstCommit;
import dev.skiff.storage.commit.Inheritance;
import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.maintain.ExternalFiles;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.CarriedSchema;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes, moves and removes the folders of tables, so that a table is whole or absent whenever the work stops. Where a
 * folder moves in one step, that step decides. Elsewhere the schema does: it comes last, and goes first.
 */
public final class TableFolders {
    /** A move fails if a rival has just begun the folder, and is tried again until that has its schema. */
    private static final int MOST_MOVES = 20;

    private final FileIo io;
    private final Leftovers leftovers;
    private final Function<TableName, Optional<TableHandle>> stores;

    /** The function finds a table by its name, for a rename that was interrupted. */
    public TableFolders(FileIo io, Function<TableName, Optional<TableHandle>> stores) {
        this.io = io;
        this.leftovers = new Leftovers(io);
        this.stores = stores;
    }

    /** False if another table has the name. */
    public boolean create(TableHandle table, TableSchema schema, @Nullable Consumer<Table> rows, TaskContext context) {
        Location folder = table.paths().root();
        boolean hasRivals = prepare(table, "create " + table.name());
        if (rows == null && !hasRivals) {
            return publish(table, schema);
        }
        if (rows != null && io.movesAtOnce(folder)) {
            return createAside(table, schema, rows, context);
        }
        try (TableDraft draft = new TableDraft(table, context)) {
            FileChanges files = rows == null ? FileChanges.NONE : draft.write(schema, rows);
            Commit commit = new Commit(CommitKind.APPEND, files).inheriting(Inheritance.ofFirstRows(schema));
            return FirstCommit.publish(draft.store(), draft.io(), schema, draft.complete(commit), context);
        }
    }

    public void drop(TableHandle table, TaskContext context) {
        remove(table, externalFiles(table, context), context);
    }

    /** Refuses an action, such as "drop default.t", on a table whose folder holds another program's files. */
    public void checkOurs(TableHandle table, String action) {
        FolderContent.checkOurs(io, table.paths().root(), true, action);
    }

    /** Removes the dropped tables in a database's folder, and the unfinished ones that have been idle since the time. */
    public void sweep(Location database, long olderThanMillis, TaskContext context) {
        leftovers.sweep(database, olderThanMillis, context);
    }

    /** Removes the folder of a database that is gone, if no file is left in it. */
    public void removeIfEmpty(Location database, TaskContext context) {
        Leftovers.optionally(
                database,
                () -> {
                    leftovers.sweep(database, System.currentTimeMillis(), context);
                    if (io.names(database).isEmpty()) {
                        leftovers.removeEmptyFolders(database);
                    }
                },
                context);
    }

    /** Whether a rename between the two was interrupted, so that the target may exist already. */
    public boolean isHalfRenamed(TableHandle from, TableHandle to) {
        return !io.movesAtOnce(from.paths().root()) && new CopyingRename(from, to).hasBegun();
    }

    /** False if another table has the name. */
    public boolean rename(TableHandle from, TableHandle to, TaskContext context) {
        Location source = from.paths().root();
        Location target = to.paths().root();
        String action = "rename " + from.name() + " to " + to.name();
        FolderContent.checkOurs(io, source, true, action);
        if (io.movesAtOnce(source)) {
            withBranches(from).forEach(branch -> Intents.settle(branch, context));
            prepare(to, action);
            return moveOnto(source, to);
        }
        if (!isHalfRenamed(from, to)) {
            prepare(to, action);
            if (!vacate(to)) {
                return false;
            }
        }
        new CopyingRename(from, to).copy(context);
        remove(from, List.of(), context);
        io.delete(Marker.RENAMING.in(target));
        return true;
    }

    public static List<TableHandle> withBranches(TableHandle table) {
        return Stream.concat(Stream.of(table), table.branchNames().stream().map(table::onBranch))
                .toList();
    }

    /** Refuses a folder without a schema that another program, or a rename, is using. */
    void checkUnused(TableHandle table, String action) {
        Location folder = table.paths().root();
        if (io.status(folder).filter(found -> !found.isDirectory()).isPresent()) {
            throw FolderContent.refusal(action, folder);
        }
        FolderContent.checkOurs(io, folder, false, action);
        originalOf(table).ifPresent(original -> {
            throw new SkiffException(
                    ErrorCode.IN_USE,
                    "Cannot " + action + ": " + original.name() + " is being renamed to " + table.name()
                            + ". If that was interrupted, run it again");
        });
    }

    /** Removes what an interrupted drop, or a rename that was given up, has left under a name without a table. */
    void finishInterrupted(TableHandle table) {
        Location folder = table.paths().root();
        if (Stream.of(Marker.values()).noneMatch(marker -> io.exists(marker.in(folder)))
                || table.schemas().exists()) {
            return;
        }
        FolderContent.checkOurs(io, folder, true, "remove what is left of " + table.name());
        // A rename ends by removing its original, so the table is looked for again afterwards.
        if (io.exists(Marker.RENAMING.in(folder))
                && originalOf(table).isEmpty()
                && !table.schemas().exists()) {
            Marker.DROPPING.write(io, folder, List.of());
        }
        leftovers.finishDrop(table);
    }

    /** Makes sure that a new table inherits nothing. True if the folder holds the snapshots of other creators. */
    private boolean prepare(TableHandle table, String action) {
        Location folder = table.paths().root();
        if (!io.exists(folder) || table.schemas().exists()) {
            return false;
        }
        checkUnused(table, action);
        finishInterrupted(table);
        List<Long> ids = table.snapshots().ids();
        boolean hasHistory = TablePaths.HISTORY_FOLDERS.stream()
                .filter(name -> !List.of("schema", "snapshot", ".ledger").contains(name))
                .anyMatch(name -> io.exists(folder.resolve(name)));
        if (hasHistory || !ids.stream().allMatch(id -> isCreators(table, id))) {
            vacate(table);
            return false;
        }
        return !ids.isEmpty();
    }

    private static boolean isCreators(TableHandle table, long snapshotId) {
        try {
            return table.snapshots()
                    .find(snapshotId)
                    .map(snapshot -> snapshot.schemaId() == 0 && CarriedSchema.isCarriedBy(snapshot))
                    .orElse(true);
        } catch (SkiffException e) {
            if (e.code() == ErrorCode.CORRUPT_FILE) {
                return false;
            }
            throw e;
        }
    }

    private static boolean publish(TableHandle table, TableSchema schema) {
        try {
            return table.files().schemas().publish(schema);
        } catch (SkiffException e) {
            // A rival that moves its table into place first removes the folder, which it finds empty.
            if (e.code() == ErrorCode.FILE_NOT_FOUND) {
                return table.files().schemas().publish(schema);
            }
            throw e;
        }
    }

    private boolean createAside(TableHandle table, TableSchema schema, Consumer<Table> rows, TaskContext context) {
        Location staging = leftovers.newStagingFolder(table.paths().root().parent());
        try {
            TableHandle staged = FileHistory.tableAt(table.name(), io, staging);
            staged.files().schemas().publish(schema);
            rows.accept(Table.open(staged.asDraft()));
            context.checkCancelled();
            prepare(table, "create " + table.name());
            return moveOnto(staging, table);
        } finally {
            leftovers.removeStaged(staging, context);
        }
    }

    private boolean moveOnto(Location source, TableHandle table) {
        Location target = table.paths().root();
        // Where case does not count, a name that changes only its case finds the table itself.
        boolean changesCase = source.path().equalsIgnoreCase(target.path())
                && !io.names(target.parent()).contains(target.name());
        for (int attempt = 1; changesCase || vacate(table); attempt++) {
            try {
                io.rename(source, target);
                return true;
            } catch (SkiffException e) {
                if (attempt == MOST_MOVES || !io.exists(source) || !io.exists(target)) {
                    throw e;
                }
            }
        }
        return false;
    }

    /**
     * Frees a name that no table has, or returns false. A writer that raced with a drop can leave files in a folder without a
     * schema. They are kept, in case they are what is left of a damaged table.
     */
    private boolean vacate(TableHandle table) {
        Location folder = table.paths().root();
        if (!io.exists(folder)) {
            return true;
        }
        boolean isEmpty =
                io.filesBelow(folder).stream().map(FileStatus::location).allMatch(FolderContent::isHidden);
        if (table.schemas().exists()) {
            return false;
        }
        if (isEmpty) {
            leftovers.removeEmptyFolders(folder);
            return true;
        }
        Location aside = leftovers.newFolderForRemains(folder.parent());
        io.rename(folder, aside);
        if (FileHistory.tableAt(table.name(), io, aside).schemas().exists()) {
            io.rename(aside, folder);
            return false;
        }
        return true;
    }

    private void remove(TableHandle table, List<Location> externalFiles, TaskContext context) {
        Location folder = table.paths().root();
        boolean movesAtOnce = io.movesAtOnce(folder);
        if (!movesAtOnce || !externalFiles.isEmpty()) {
            Marker.DROPPING.write(
                    io, folder, externalFiles.stream().map(Location::path).toList());
        }
        if (movesAtOnce) {
            leftovers.discard(folder, context);
            return;
        }
        // The newest last: under an older one the rows would be misread.
        table.schemas().ids().forEach(id -> io.delete(table.paths().schemas().file(id)));
        Leftovers.optionally(folder, () -> leftovers.finishDrop(table), context);
    }

    /** A table that cannot be read can still be dropped. */
    private List<Location> externalFiles(TableHandle table, TaskContext context) {
        try {
            Intents.settle(table, context);
            // Both halves of an interrupted rename name the same files.
            boolean shared = CopyingRename.isLeaving(table) || originalOf(table).isPresent();
            return shared ? List.of() : List.copyOf(ExternalFiles.of(table, context));
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.CORRUPT_FILE
                    && e.code() != ErrorCode.UNSUPPORTED
                    && e.code() != ErrorCode.FILE_NOT_FOUND) {
                throw e;
            }
            context.warn("Any files that " + table.name() + " has outside its folder stay. " + e.getMessage());
            return List.of();
        }
    }

    /** The table that is being copied into this one's folder. */
    private Optional<TableHandle> originalOf(TableHandle copy) {
        return Marker.RENAMING
                .read(io, copy.paths().root())
                .flatMap(name -> stores.apply(new TableName(name.get(0), name.get(1))))
                .filter(original -> original.schemas().exists() && CopyingRename.isLeaving(original));
    }
}
