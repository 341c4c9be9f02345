package dev.skiff.storage.transaction;

import dev.skiff.storage.compact.CompactionRequest;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.ForwardingFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import java.io.OutputStream;
import java.util.Collection;
import java.util.Map;

/**
 * Finds out whether a compaction has work, by running it on a file system that stops it at its first write. So a dry run cannot
 * come to differ from the real one, whatever kind of compactor the table has.
 */
final class CompactionProbe extends ForwardingFileIo {
    private final FileIo real;
    private volatile boolean triedToWrite;

    private CompactionProbe(FileIo real) {
        this.real = real;
    }

    static boolean hasWork(
            TableHandle store, CompactionRequest request, Map<String, String> hints, TaskContext context) {
        CompactionProbe probe = new CompactionProbe(store.io());
        try {
            CompactionJob.run(store.withIo(probe), request, hints, context);
        } catch (SkiffException e) {
            if (!probe.triedToWrite) {
                throw e;
            }
        }
        return probe.triedToWrite;
    }

    @Override
    protected FileIo next(Location location) {
        return real;
    }

    @Override
    public OutputStream create(Location file) {
        throw stop();
    }

    @Override
    public boolean createIfAbsent(Location file, byte[] content) {
        throw stop();
    }

    @Override
    public void replace(Location file, byte[] content) {
        throw stop();
    }

    @Override
    public void makeFolders(Location folder) {
        throw stop();
    }

    @Override
    public void delete(Location file) {
        // The compaction cleans up after itself, but has made nothing.
    }

    @Override
    public void deleteAll(Collection<Location> files) {
        // As for one file.
    }

    private SkiffException stop() {
        triedToWrite = true;
        return new SkiffException(ErrorCode.READ_ONLY, "A dry run writes nothing");
    }
}
