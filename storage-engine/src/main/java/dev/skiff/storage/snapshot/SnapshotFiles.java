package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.NumberedFiles;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A run of snapshot files without gaps. The hints at its two ends only save a listing, and are checked before they are
 * believed. Nothing is cached, since a rollback frees ids for use again.
 */
public final class SnapshotFiles implements SnapshotStore {
    private static final String LATEST = "LATEST";
    private static final String EARLIEST = "EARLIEST";

    private final FileIo io;
    private final NumberedFiles files;
    private final Function<Snapshot, Optional<Snapshot>> lastCounting;

    /** The function gives the newest snapshot that counts, from the newest of all. */
    SnapshotFiles(FileIo io, NumberedFiles files, Function<Snapshot, Optional<Snapshot>> lastCounting) {
        this.lastCounting = lastCounting;
        this.io = io;
        this.files = files;
    }

    public Location location(long id) {
        return files.file(id);
    }

    @Override
    public boolean exists(long id) {
        return io.exists(files.file(id));
    }

    @Override
    public List<Long> ids() {
        return files.ids(io);
    }

    @Override
    public OptionalLong latestId() {
        long hint = readHint(LATEST);
        return isLast(hint) && exists(hint) ? OptionalLong.of(hint) : listLatestId(hint, warning -> {});
    }

    @Override
    public OptionalLong earliestId() {
        long hint = readHint(EARLIEST);
        // Until something expires there is no hint, and the run starts at the first id.
        long guess = hint < 0 ? Snapshot.FIRST_ID : hint;
        if (exists(guess) && (guess == Snapshot.FIRST_ID || !exists(guess - 1))) {
            return OptionalLong.of(guess);
        }
        return ids().stream().mapToLong(id -> id).min();
    }

    /** It warns if the hint names a later snapshot, whose file may have been lost. */
    @Override
    public Optional<Snapshot> latest(Consumer<String> warnings) {
        long hint = readHint(LATEST);
        Optional<Snapshot> hinted = isLast(hint) ? find(hint) : Optional.empty();
        return hinted.or(() -> readEnd(() -> listLatestId(hint, warnings))).flatMap(lastCounting);
    }

    @Override
    public Optional<Snapshot> earliest() {
        return readEnd(this::earliestId);
    }

    @Override
    public Optional<Snapshot> find(long id) {
        Location file = files.file(id);
        return MetadataFiles.read(io, file)
                .map(content -> Json.decode(file, content, json -> {
                    Snapshot snapshot = SnapshotJson.decode(file, json);
                    if (snapshot.id() != id) {
                        throw new IllegalArgumentException("it holds snapshot " + snapshot.id());
                    }
                    return snapshot;
                }));
    }

    /**
     * Stores the snapshot unless its id is taken, and then moves the hint. After an exception the
     * snapshot may or may not be there.
     */
    public boolean publish(Snapshot snapshot) {
        if (!store(snapshot)) {
            return false;
        }
        hintLatest(snapshot.id());
        return true;
    }

    /** As {@link #publish}, but the hint stays as it is. */
    public boolean store(Snapshot snapshot) {
        return io.createIfAbsent(
                files.file(snapshot.id()), SnapshotJson.encode(snapshot).toBytes());
    }

    public void delete(long id) {
        io.delete(files.file(id));
    }

    /** Paimon fails on a hint that runs ahead, so the snapshot must be there. A hint that cannot be written is skipped. */
    public void hintLatest(long id) {
        writeHint(LATEST, id);
    }

    /** Removes the hint before the snapshot that it names is deleted. */
    public void dropLatestHint() {
        io.delete(files.folder().resolve(LATEST));
    }

    /** Syncs a snapshot and its folder, which makes the deletion of others survive a power cut. */
    public void sync(long id) {
        io.sync(List.of(files.file(id)));
    }

    public void hintEarliest(long id) {
        writeHint(EARLIEST, id);
    }

    /** Ask this first: a snapshot that is still there afterwards had no successor, and not one that had expired. */
    private boolean isLast(long hint) {
        return hint >= 0 && !exists(hint + 1);
    }

    private OptionalLong listLatestId(long hint, Consumer<String> warnings) {
        OptionalLong listed = ids().stream().mapToLong(id -> id).max();
        if (hint > listed.orElse(0)) {
            warnings.accept("The hint " + files.folder().resolve(LATEST) + " names snapshot " + hint
                    + ", which does not exist. If its file was lost, so were the changes after snapshot "
                    + listed.orElse(0));
        }
        return listed;
    }

    /** An end of the run can expire or be rolled back between finding it and reading it. */
    private Optional<Snapshot> readEnd(Supplier<OptionalLong> end) {
        long vanished = -1;
        for (OptionalLong id = end.get(); id.isPresent(); id = end.get()) {
            Optional<Snapshot> snapshot = find(id.getAsLong());
            if (snapshot.isPresent()) {
                return snapshot;
            }
            if (id.getAsLong() == vanished) {
                throw missing(vanished);
            }
            vanished = id.getAsLong();
        }
        return Optional.empty();
    }

    @Override
    public SkiffException lost(long id) {
        return new SkiffException(ErrorCode.FILE_NOT_FOUND, "Cannot read " + files.file(id) + ": no such file");
    }

    private long readHint(String name) {
        try {
            return NumberedFiles.parseId(new String(io.read(files.folder().resolve(name)), StandardCharsets.UTF_8));
        } catch (SkiffException e) {
            return -1;
        }
    }

    private void writeHint(String name, long id) {
        Location hint = files.folder().resolve(name);
        try {
            if (!hint.isRemote()) {
                // Linux writes a file to the disk before it renames it over another, which a hint is not worth.
                io.delete(hint);
            }
            io.replace(hint, Long.toString(id).getBytes(StandardCharsets.UTF_8));
        } catch (SkiffException e) {
            // Readers then list the folder, which is slower and just as right.
        }
    }
}
