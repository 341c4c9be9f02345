package dev.skiff.tck.fault;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A local folder on which the n-th operation can fail. It only keeps track of what was synced, and spares the real disk
 * the waiting, so it serves one process.
 */
public final class SimulatedDisk implements FileIo {
    /** What happens at the chosen operation. */
    enum Fault {
        /** It fails, and has done nothing. */
        BEFORE,
        /** It does its work, and then reports a failure. */
        AFTER,
        /** From it on, nothing more can be written, but files can be read and deleted. */
        DISK_FULL,
        /** Right after it everything fails, and what was not synced is lost. */
        POWER_CUT
    }

    enum Access {
        READ,
        WRITE,
        DELETE
    }

    private final FileIo real = new LocalFileIo();
    private final List<Access> operations = new ArrayList<>();
    private final Set<Location> unsynced = new HashSet<>();
    private final Map<Location, byte[]> unsyncedDeletions = new HashMap<>();
    private Fault fault = Fault.BEFORE;
    private int faultAt = Integer.MAX_VALUE;

    /** A new disk on which the folder is as the template. Files are never changed in place, so links will do for a copy. */
    static SimulatedDisk withCopy(Path template, Path folder) throws IOException {
        SimulatedDisk disk = new SimulatedDisk();
        disk.deleteTree(Location.of(folder));
        try (Stream<Path> entries = Files.walk(template)) {
            for (Path entry : entries.toList()) {
                Path copy = folder.resolve(template.relativize(entry));
                if (Files.isDirectory(entry)) {
                    Files.createDirectory(copy);
                } else {
                    Files.createLink(copy, entry);
                }
            }
        }
        return disk;
    }

    /** Counts operations from now, starting at 0. */
    synchronized void failAt(int operation, Fault kind) {
        operations.clear();
        faultAt = operation;
        fault = kind;
    }

    synchronized List<Access> operations() {
        return List.copyOf(operations);
    }

    /**
     * Ends the fault. After a power cut, files that were not synced are gone, empty or cut in half, and snapshots whose
     * deletion was not synced are back, while every other deletion has lasted.
     */
    synchronized void recover() {
        if (fault == Fault.POWER_CUT) {
            unsyncedDeletions.forEach(real::replace);
            for (Location file : unsynced) {
                byte[] content = real.read(file);
                if (faultAt % 3 == 0) {
                    real.delete(file);
                } else {
                    boolean hint = file.parent().name().equals("snapshot");
                    real.replace(file, Arrays.copyOf(content, hint || faultAt % 3 == 1 ? 0 : content.length / 2));
                }
            }
            unsynced.clear();
            unsyncedDeletions.clear();
        }
        failAt(Integer.MAX_VALUE, Fault.BEFORE);
    }

    @Override
    public InputFile open(Location file, long size) {
        return attempt(Access.READ, file, () -> real.open(file, size));
    }

    @Override
    public byte[] read(Location file) {
        return attempt(Access.READ, file, () -> real.read(file));
    }

    @Override
    public OutputStream create(Location file) {
        replace(file, new byte[0]);
        return new ByteArrayOutputStream() {
            private boolean closed;

            @Override
            public void close() {
                if (!closed) {
                    closed = true;
                    replace(file, toByteArray());
                }
            }
        };
    }

    @Override
    public void sync(Collection<Location> files) {
        for (Location file : files) {
            perform(Access.WRITE, file, () -> {
                if (!real.exists(file)) {
                    throw new SkiffException(ErrorCode.FILE_NOT_FOUND, "Cannot sync " + file + ": no such file");
                }
                markSynced(file);
            });
        }
    }

    @Override
    public boolean createIfAbsent(Location file, byte[] content) {
        return attempt(Access.WRITE, file, () -> {
            if (real.exists(file)) {
                return false;
            }
            real.replace(file, content);
            markSynced(file);
            return true;
        });
    }

    @Override
    public void replace(Location file, byte[] content) {
        perform(Access.WRITE, file, () -> {
            real.replace(file, content);
            unsynced.add(file);
        });
    }

    @Override
    public Optional<FileStatus> status(Location location) {
        return attempt(Access.READ, location, () -> real.status(location));
    }

    @Override
    public List<FileStatus> list(Location folder) {
        return attempt(Access.READ, folder, () -> real.list(folder));
    }

    @Override
    public void makeFolders(Location folder) {
        perform(Access.WRITE, folder, () -> real.makeFolders(folder));
    }

    @Override
    public void delete(Location file) {
        perform(Access.DELETE, file, () -> {
            if (file.name().startsWith("snapshot-") && real.exists(file)) {
                unsyncedDeletions.put(file, real.read(file));
            }
            real.delete(file);
            unsynced.remove(file);
        });
    }

    @Override
    public void deleteTree(Location folder) {
        perform(Access.DELETE, folder, () -> real.deleteTree(folder));
    }

    @Override
    public void rename(Location from, Location to) {
        perform(Access.WRITE, from, () -> real.rename(from, to));
    }

    @Override
    public void moveOver(Location from, Location to) {
        perform(Access.WRITE, from, () -> real.moveOver(from, to));
    }

    /** Syncing a file syncs its folder too, and with that the deletions in it. */
    private void markSynced(Location file) {
        unsynced.remove(file);
        unsyncedDeletions.keySet().removeIf(deleted -> deleted.parent().equals(file.parent()));
    }

    private void perform(Access access, Location location, Runnable work) {
        attempt(access, location, () -> {
            work.run();
            return location;
        });
    }

    private synchronized <T> T attempt(Access access, Location location, Supplier<T> work) {
        int number = operations.size();
        operations.add(access);
        boolean refused = switch (fault) {
            case BEFORE -> number == faultAt;
            case AFTER -> false;
            case DISK_FULL -> number >= faultAt && access == Access.WRITE;
            case POWER_CUT -> number > faultAt;
        };
        if (!refused) {
            T result = work.get();
            if (fault != Fault.AFTER || number != faultAt) {
                return result;
            }
        }
        throw new SkiffException(ErrorCode.IO_ERROR, "Cannot use " + location + ": simulated fault " + fault);
    }
}
