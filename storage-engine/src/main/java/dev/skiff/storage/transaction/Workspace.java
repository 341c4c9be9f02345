package dev.skiff.storage.transaction;

import dev.skiff.storage.commit.Committer;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.snapshot.TableStore;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.TrackingFileIo;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A table whose new files are tracked, so that whatever no commit takes can be removed.
 *
 * @param untracked the table for work that commits by itself, whose files must not be removed from here
 */
record Workspace(TableStore store, TrackingFileIo io, TableStore untracked) {

    static Workspace of(TableStore table) {
        TrackingFileIo io = new TrackingFileIo(table.io());
        return new Workspace(table.withIo(io), io, table);
    }

    Committer committer(TaskContext context) {
        return new Committer(store, io, context);
    }

    void discardAll(Consumer<String> warnings) {
        io.discard(io.unpublished(), warnings);
    }

    /** Removes the new files that are neither among the given ones nor part of the draft. */
    void discardAllBut(Set<Location> kept, Draft draft, Consumer<String> warnings) {
        Set<Location> files = new HashSet<>(io.unpublished());
        files.removeAll(kept);
        if (!files.isEmpty()) {
            files.removeAll(draft.changes()
                    .addedLocations(store.paths().data(draft.base().schema())));
            io.discard(files, warnings);
        }
    }
}
