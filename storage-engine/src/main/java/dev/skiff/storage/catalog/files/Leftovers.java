package dev.skiff.storage.catalog.files;

import dev.skiff.storage.commit.FileHistory;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.maintain.ExternalFiles;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.TaskContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The files of tables that are not there yet, or not any more. Such a table lies in a hidden folder of its database, and so
 * on its device, one level deeper than any engine looks for tables.
 */
final class Leftovers {
    private static final String STAGING = ".staging-";
    private static final String DROPPED = ".dropped-";
    private static final String REMAINS = ".remains-";
    private static final String INNER = "table";

    private final FileIo io;

    Leftovers(FileIo io) {
        this.io = io;
    }

    static boolean isHolder(String name) {
        return name.startsWith(STAGING) || name.startsWith(DROPPED) || name.startsWith(REMAINS);
    }

    /** Cleans up after a change that has been made, and so must not fail. */
    static void optionally(Location folder, Runnable removal, TaskContext context) {
        try {
            removal.run();
        } catch (SkiffException e) {
            context.warn("Could not remove all of " + folder + "; sys.remove_orphan_files will. " + e.getMessage());
        }
    }

    Location newStagingFolder(Location database) {
        return newFolder(database, STAGING);
    }

    Location newFolderForRemains(Location database) {
        return newFolder(database, REMAINS);
    }

    /** Removes a staging folder, with the table in it unless that has moved out. */
    void removeStaged(Location staging, TaskContext context) {
        TaskContext uncancelled = context.withCancellation(new Cancellation());
        optionally(staging.parent(), () -> removeHolder(staging.parent(), uncancelled), context);
    }

    /** Takes a table's folder away in one step, and then removes it. */
    void discard(Location folder, TaskContext context) {
        Location away = newFolder(folder.parent(), DROPPED);
        io.rename(folder, away);
        optionally(away.parent(), () -> removeHolder(away.parent(), context), context);
    }

    /** Removes the dropped tables in a folder, and the staged ones that nothing has been written to since the time. */
    void sweep(Location folder, long olderThanMillis, TaskContext context) {
        for (String name : io.names(folder)) {
            if (name.startsWith(DROPPED) || name.startsWith(STAGING)) {
                Location holder = folder.resolve(name);
                optionally(holder, () -> sweepHolder(holder, olderThanMillis, context), context);
            }
        }
    }

    void removeHolder(Location holder, TaskContext context) {
        Location folder = holder.resolve(INNER);
        TableHandle staged = FileHistory.tableAt(new TableName(holder.parent().name(), holder.name()), io, folder);
        if (holder.name().startsWith(STAGING) && staged.schemas().exists()) {
            io.deleteAll(ExternalFiles.of(staged, context));
        } else if (holder.name().startsWith(DROPPED)) {
            deleteExternalFiles(folder);
        }
        io.deleteTree(holder);
    }

    /** Deletes what a drop has left in a table's own folder, where it could not move that away. */
    void finishDrop(TableHandle table) {
        Location folder = table.paths().root();
        Location marker = Marker.DROPPING.in(folder);
        if (!io.exists(marker)) {
            return;
        }
        // Listed first: a table that is made later under this name must keep its files.
        List<Location> files =
                io.filesBelow(folder).stream().map(FileStatus::location).toList();
        if (!files.contains(marker) || table.schemas().exists()) {
            return;
        }
        // The names that a new table would use again go soonest. The newest snapshot outlasts the others, since a query
        // that has just read the schema would take any other for the table's rows.
        Optional<Location> newest = table.snapshots().ids().stream()
                .max(Long::compare)
                .map(table.paths().snapshots()::file)
                .filter(files::contains);
        Map<Boolean, List<Location>> byHistory = files.stream()
                .filter(file -> !file.equals(marker) && !newest.equals(Optional.of(file)))
                .collect(Collectors.partitioningBy(table.paths()::isHistory));
        io.deleteAll(byHistory.getOrDefault(true, List.of()));
        newest.ifPresent(io::delete);
        io.deleteAll(byHistory.getOrDefault(false, List.of()));
        deleteExternalFiles(folder);
        io.delete(marker);
        if (io.filesBelow(folder).isEmpty()) {
            removeEmptyFolders(folder);
        }
    }

    /** Removes a tree that has only hidden files. Whatever else is put into it meanwhile stays. */
    void removeEmptyFolders(Location folder) {
        for (FileStatus entry : io.list(folder)) {
            if (entry.isDirectory()) {
                removeEmptyFolders(entry.location());
            } else if (FolderContent.isHidden(entry.location())) {
                io.delete(entry.location());
            }
        }
        try {
            if (io.names(folder).isEmpty()) {
                io.deleteEmptyFolder(folder);
            }
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.IO_ERROR || io.names(folder).isEmpty()) {
                throw e;
            }
        }
    }

    private void sweepHolder(Location holder, long olderThanMillis, TaskContext context) {
        List<FileStatus> files = io.filesBelow(holder);
        boolean isDropped = holder.name().startsWith(DROPPED) && !files.isEmpty();
        if (!isDropped
                && (io.status(holder).stream().anyMatch(found -> found.modifiedMillis() >= olderThanMillis)
                        || files.stream().anyMatch(file -> file.modifiedMillis() >= olderThanMillis))) {
            return;
        }
        if (holder.name().startsWith(STAGING)) {
            // Its creator may only have stalled, and must not move a table into place that is half deleted.
            Location taken = holder.parent().resolve(STAGING + UUID.randomUUID());
            io.rename(holder, taken);
            removeHolder(taken, context);
        } else {
            removeHolder(holder, context);
        }
    }

    private void deleteExternalFiles(Location folder) {
        Marker.DROPPING
                .read(io, folder)
                .ifPresent(
                        paths -> io.deleteAll(paths.stream().map(Location::new).toList()));
    }

    private static Location newFolder(Location database, String kind) {
        return database.resolve(kind + UUID.randomUUID()).resolve(INNER);
    }
}
