package dev.skiff.storage.transaction;

import dev.skiff.storage.commit.Committer;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.snapshot.LedgerStore;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.file.TrackingFileIo;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A table whose new files are tracked, so that whatever no commit takes can be removed once no result is reading it. */
final class TrackedTable {
    private final TableHandle untracked;
    private final TrackingFileIo io;
    private final TableHandle store;
    private final Map<Location, Integer> readers = new HashMap<>();
    /** Files that only open results still need. */
    private final Set<Location> doomed = new HashSet<>();

    TrackedTable(TableHandle table) {
        untracked = table;
        io = new TrackingFileIo(table.io());
        store = table.withIo(io);
    }

    TableHandle store() {
        return store;
    }

    TrackingFileIo io() {
        return io;
    }

    /** The table for work that commits by itself, whose files must not be removed from here. */
    TableHandle untracked() {
        return untracked;
    }

    Committer committer(TaskContext context) {
        return new Committer(store, io, context);
    }

    /** Keeps the new files until the returned action has run, which any thread may do, once. */
    synchronized Runnable keepFiles(Consumer<String> warnings) {
        Set<Location> files = io.unpublished();
        files.forEach(file -> readers.merge(file, 1, Integer::sum));
        return () -> letGo(files, warnings);
    }

    void discardAll(Consumer<String> warnings) {
        discard(new HashSet<>(io.unpublished()), warnings);
    }

    /** Removes the new files that are neither among the given ones nor part of the draft. Those for the ledger stay to the end. */
    void discardAllBut(Set<Location> kept, Draft draft, Consumer<String> warnings) {
        Set<Location> files = new HashSet<>(io.unpublishedWithoutPacks());
        files.removeAll(kept);
        if (!files.isEmpty()) {
            files.removeIf(LedgerStore::isAttachment);
            files.removeAll(draft.changes()
                    .addedLocations(store.paths().data(draft.base().schema())));
            discard(files, warnings);
        }
    }

    private synchronized void discard(Set<Location> files, Consumer<String> warnings) {
        doomed.addAll(io.setAside(files.stream().filter(readers::containsKey).toList()));
        files.removeAll(doomed);
        io.discard(files, warnings);
    }

    private synchronized void letGo(Set<Location> files, Consumer<String> warnings) {
        files.forEach(file -> readers.computeIfPresent(file, (key, count) -> count == 1 ? null : count - 1));
        List<Location> free =
                doomed.stream().filter(file -> !readers.containsKey(file)).toList();
        free.forEach(doomed::remove);
        io.discard(free, warnings);
    }
}
