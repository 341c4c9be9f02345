package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.NumberedFiles;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A run of snapshot files without gaps. The hints at its two ends only save a listing, and are checked before they are
 * believed. Nothing is cached, since a rollback frees ids for use again.
 */
public final class SnapshotStore {
    private static final String LATEST = "LATEST";
    private static final String EARLIEST = "EARLIEST";

    private final FileIo io;
    private final NumberedFiles files;
    private final Function<Snapshot, Optional<Snapshot>> lastCounting;

    /** The function gives the newest snapshot that counts, from the newest of all. */
    SnapshotStore(FileIo io, NumberedFiles files, Function<Snapshot, Optional<Snapshot>> lastCounting) {
        this.lastCounting = lastCounting;
        this.io = io;
        this.files = files;
    }

    public Location location(long id) {
        return files.file(id);
    }

    public boolean exists(long id) {
        return io.exists(files.file(id));
    }

    /** Every id, ascending, from a listing. */
    public List<Long> ids() {
        return files.ids(io);
    }

    /** Every snapshot, oldest first, but for those that expire meanwhile. */
    public List<Snapshot> all() {
        List<Snapshot> snapshots = new ArrayList<>();
        ids().forEach(id -> find(id).ifPresent(snapshots::add));
        return snapshots;
    }

    public OptionalLong latestId() {
        long hint = readHint(LATEST);
        return isLast(hint) && exists(hint) ? OptionalLong.of(hint) : listLatestId(hint, warning -> {});
    }

    public OptionalLong earliestId() {
        long hint = readHint(EARLIEST);
        // Until something expires there is no hint, and the run starts at the first id.
        long guess = hint < 0 ? Snapshot.FIRST_ID : hint;
        if (exists(guess) && (guess == Snapshot.FIRST_ID || !exists(guess - 1))) {
            return OptionalLong.of(guess);
        }
        return ids().stream().mapToLong(id -> id).min();
    }

    /** The current snapshot; none if nothing was ever committed. */
    public Optional<Snapshot> latest() {
        return latest(warning -> {});
    }

    /** As {@link #latest()}, with a warning if the hint names a later snapshot, whose file may have been lost. */
    public Optional<Snapshot> latest(Consumer<String> warnings) {
        long hint = readHint(LATEST);
        Optional<Snapshot> hinted = isLast(hint) ? find(hint) : Optional.empty();
        return hinted.or(() -> readEnd(() -> listLatestId(hint, warnings))).flatMap(lastCounting);
    }

    public Optional<Snapshot> earliest() {
        return readEnd(this::earliestId);
    }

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

    /** The snapshot, or an error that says which ones there are. */
    public Snapshot byId(long id) {
        return find(id).orElseThrow(() -> missing(id));
    }

    /** The newest snapshot that was committed at or before the time. */
    public Optional<Snapshot> atOrBefore(long timeMillis) {
        return lastMatching(snapshot -> snapshot.timeMillis() <= timeMillis);
    }

    /** The last snapshot that meets a condition which holds for the oldest so many, found by bisection. */
    public Optional<Snapshot> lastMatching(Predicate<Snapshot> condition) {
        Optional<Snapshot> best = Optional.empty();
        long low = earliestId().orElse(Snapshot.FIRST_ID);
        long high = latestId().orElse(0);
        while (low <= high) {
            long middle = (low + high) >>> 1;
            Optional<Snapshot> probe = find(middle);
            if (probe.isEmpty() && middle >= earliestId().orElse(Long.MAX_VALUE)) {
                throw missing(middle);
            }
            if (probe.isEmpty() || condition.test(probe.get())) {
                best = probe;
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return best;
    }

    /**
     * The commit point: stores the snapshot unless its id is taken, and then moves the hint. After an exception the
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

    private SkiffException missing(long id) {
        List<Long> ids = ids();
        if (ids.isEmpty()) {
            return new SkiffException(
                    ErrorCode.UNKNOWN_OBJECT, "Snapshot " + id + " does not exist: the table has no snapshots");
        }
        long first = ids.get(0);
        long last = ids.get(ids.size() - 1);
        if (first <= id && id <= last) {
            return new SkiffException(ErrorCode.FILE_NOT_FOUND, "Cannot read " + files.file(id) + ": no such file");
        }
        return new SkiffException(
                ErrorCode.UNKNOWN_OBJECT,
                "Snapshot " + id + " does not exist" + (id >= Snapshot.FIRST_ID && id < first ? " any more" : "")
                        + ": the table has snapshots " + first + " to " + last);
    }

    private long readHint(String name) {
        try {
            return NumberedFiles.parseId(new String(io.read(files.folder().resolve(name)), StandardCharsets.UTF_8));
        } catch (SkiffException e) {
            return -1;
        }
    }

    private void writeHint(String name, long id) {
        try {
            io.replace(files.folder().resolve(name), Long.toString(id).getBytes(StandardCharsets.UTF_8));
        } catch (SkiffException e) {
            // Readers then list the folder, which is slower and just as right.
        }
    }
}
