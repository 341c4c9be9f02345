package dev.skiff.storage.catalog.files;

import dev.skiff.storage.catalog.CatalogRules;
import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.RenameFence;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The first half of a rename on a store that cannot move a folder. It fences the table's writers, copies its files, and
 * copies its schemas last, since they make the copy a table. Running it again goes on from where it stopped.
 */
final class CopyingRename {
    private final FileIo io;
    private final TableHandle from;
    private final TableHandle to;
    private final Location source;
    private final Location target;

    CopyingRename(TableHandle from, TableHandle to) {
        this.from = from;
        this.to = to;
        io = from.io();
        source = from.paths().root();
        target = to.paths().root();
    }

    /** Whether the table is fenced by a rename, which has not ended. */
    static boolean isLeaving(TableHandle table) {
        return table.snapshots().latest().filter(RenameFence::isFence).isPresent();
    }

    /** Whether the target holds what an earlier run has copied, and the source has taken no commit since. */
    boolean hasBegun() {
        return Marker.RENAMING.read(io, target).equals(Optional.of(sourceName()))
                && (!to.schemas().exists() || (isLeaving(from) && hasSourcesSchema()));
    }

    void copy(TaskContext context) {
        if (!to.schemas().exists()) {
            List<TableHandle> branches = TableFolders.withBranches(from);
            try {
                copyFiles(branches, context);
            } catch (SkiffException e) {
                letWritersGoOn(branches, e);
                throw e;
            }
        }
        // The newest first: under an older one the rows would be misread.
        List<Long> ids = from.schemas().ids();
        for (int i = ids.size() - 1; i >= 0; i--) {
            Location file = from.paths().schemas().file(ids.get(i));
            io.createIfAbsent(file.moved(source, target), io.read(file));
        }
        if (!hasSourcesSchema()) {
            throw CatalogRules.taken("table", to.name());
        }
    }

    private void copyFiles(List<TableHandle> branches, TaskContext context) {
        Set<Location> passedOver = new HashSet<>(Set.of(Marker.DROPPING.in(source), Marker.RENAMING.in(source)));
        for (TableHandle branch : branches) {
            Snapshot fence = RenameFence.raise(branch, to.name(), () -> Intents.settle(branch, context));
            passedOver.add(branch.paths().snapshots().file(fence.id()));
        }
        Marker.RENAMING.write(io, target, sourceName());
        mirror(passedOver);
        context.checkCancelled();
        // The fence stops no tags, and the first pass can take long.
        mirror(passedOver);
    }

    /** Makes the target hold what the source does, but for the schemas. */
    private void mirror(Set<Location> passedOver) {
        Map<Location, FileStatus> copies =
                io.filesBelow(target).stream().collect(Collectors.toMap(FileStatus::location, file -> file));
        List<FileStatus> files = io.filesBelow(source);
        // Only now is it known that the listings are whole, and that nobody else has finished this or taken the name.
        if (!from.schemas().exists()) {
            throw from.schemas().gone();
        }
        if (to.schemas().exists()) {
            throw CatalogRules.taken("table", to.name());
        }
        Map<Location, Location> due = new HashMap<>();
        for (FileStatus file : files) {
            Location place = file.location().moved(source, target);
            FileStatus copy = copies.get(place);
            if (passedOver.contains(file.location())
                    || place.parent().equals(to.paths().schemas().folder())) {
                continue;
            }
            if (copy != null && copy.size() == file.size() && copy.modifiedMillis() >= file.modifiedMillis()) {
                copies.remove(place);
            } else {
                due.put(file.location(), place);
            }
        }
        copies.remove(Marker.RENAMING.in(target));
        io.deleteAll(copies.keySet());
        io.copyAll(due);
    }

    private void letWritersGoOn(List<TableHandle> branches, SkiffException failure) {
        try {
            if (!hasSourcesSchema()) {
                branches.forEach(RenameFence::remove);
            }
        } catch (SkiffException e) {
            failure.addSuppressed(e);
        }
    }

    private boolean hasSourcesSchema() {
        TableSchema latest = from.schemas().latest();
        return to.schemas().find(latest.id()).equals(Optional.of(latest));
    }

    private List<String> sourceName() {
        return List.of(from.name().database(), from.name().table());
    }
}
