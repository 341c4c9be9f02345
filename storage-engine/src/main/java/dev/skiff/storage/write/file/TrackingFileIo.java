package dev.skiff.storage.write.file;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.ForwardingFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.rules.BlobPacks;
import dev.skiff.storage.task.TaskContext;
import java.io.OutputStream;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Remembers the files that are created through it and that no snapshot names yet, so that none is left behind,
 * wherever the work fails. A pack of BLOBs is named only inside data files, so it goes with any commit.
 */
public final class TrackingFileIo extends ForwardingFileIo {
    private static final int SYNCS_AT_ONCE = 8;

    private final FileIo io;
    private final Set<Location> unpublished = ConcurrentHashMap.newKeySet();
    private final Set<Location> unsynced = ConcurrentHashMap.newKeySet();

    public TrackingFileIo(FileIo io) {
        this.io = io;
    }

    public Set<Location> unpublished() {
        return Set.copyOf(unpublished);
    }

    /**
     * Syncs those of the files that were created here and are not durable yet. Several threads wait at once, since a
     * journalling file system then serves them all with one write to the disk.
     */
    public void syncNew(Collection<Location> files, TaskContext context) {
        List<Location> due = withPacks(files)
                .filter(unsynced::contains)
                .sorted(Comparator.comparing(Location::path))
                .toList();
        int shares = Math.min(due.size(), context.threads() == 1 ? 1 : SYNCS_AT_ONCE);
        context.waitingWorkers()
                .forEach(
                        shares,
                        shares,
                        share -> sync(due.subList(share * due.size() / shares, (share + 1) * due.size() / shares)));
    }

    /** Gives up the files, which a snapshot may name, and returns those that it had. */
    public Set<Location> release(Collection<Location> files) {
        return setAside(withPacks(files).toList());
    }

    /** Gives up just these files, for a caller that will delete them itself, and returns those that it had. */
    public Set<Location> setAside(Collection<Location> files) {
        return files.stream().filter(unpublished::remove).collect(Collectors.toSet());
    }

    /** The files that are not published, but for the packs, which only the end of all the work can tell to be unused. */
    public Set<Location> unpublishedWithoutPacks() {
        return unpublished.stream()
                .filter(file -> !BlobPacks.isPack(file.path()))
                .collect(Collectors.toSet());
    }

    private Stream<Location> withPacks(Collection<Location> files) {
        return Stream.concat(files.stream(), unpublished().stream().filter(file -> BlobPacks.isPack(file.path())));
    }

    /** Takes released files back, since their snapshot did not land. */
    public void reclaim(Collection<Location> files) {
        unpublished.addAll(files);
    }

    /** Deletes unpublished files. One that cannot be deleted is an orphan, which is worth only a warning. */
    public void discard(Collection<Location> files, Consumer<String> warnings) {
        for (Location file : files) {
            try {
                delete(file);
            } catch (SkiffException e) {
                unpublished.remove(file);
                warnings.accept(e.getMessage() + ". No snapshot uses it; remove_orphan_files will remove it");
            }
        }
    }

    @Override
    public OutputStream create(Location file) {
        unpublished.add(file);
        unsynced.add(file);
        return io.create(file);
    }

    @Override
    public void sync(Collection<Location> files) {
        io.sync(files);
        files.forEach(unsynced::remove);
    }

    @Override
    public void delete(Location file) {
        io.delete(file);
        unpublished.remove(file);
        unsynced.remove(file);
    }

    @Override
    protected FileIo next(Location location) {
        return io;
    }
}
