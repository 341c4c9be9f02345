package dev.skiff.storage.doctor;

import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One listing of all that lies in a table's folder. */
final class Folder implements AutoCloseable {
    /** About what a file's path and its places in the maps of a check take. */
    private static final long BYTES_PER_FILE = 400;

    private final TableHandle store;
    private final TaskContext context;
    private final Map<Location, FileStatus> files = new HashMap<>();
    private final MemoryPool.Reservation memory;

    private Folder(TableHandle store, List<FileStatus> listing, TaskContext context) {
        this.store = store;
        this.context = context;
        listing.forEach(file -> files.put(file.location(), file));
        memory = context.memory().newReservation();
        memory.resize(BYTES_PER_FILE * files.size());
    }

    static Folder list(TableHandle store, TaskContext context) {
        return new Folder(store, store.io().filesBelow(store.paths().root()), context);
    }

    Collection<FileStatus> files() {
        return files.values();
    }

    boolean has(Location file) {
        return files.containsKey(file);
    }

    boolean encloses(Location file) {
        return file.isBelow(store.paths().root());
    }

    /** None if there is no such file. One that the listing lacks, as it does those outside the folder, is asked for by name. */
    Optional<Long> sizeOf(Location file) {
        context.checkCancelled();
        return Optional.ofNullable(files.get(file))
                .or(() -> store.io().status(file))
                .map(FileStatus::size);
    }

    @Override
    public void close() {
        memory.close();
    }
}
