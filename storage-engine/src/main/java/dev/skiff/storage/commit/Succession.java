package dev.skiff.storage.commit;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.CarriedSchema;
import dev.skiff.storage.snapshot.RenameFence;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotFiles;
import dev.skiff.storage.snapshot.SnapshotNotes.Share;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.file.TrackingFileIo;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Several snapshots that follow the latest, of which only the last is ever the table's current one. That one is stored first,
 * while there is no hint, so that readers list the folder and find it; the others then fill the gap.
 */
public final class Succession {
    private final TableState parent;
    private final TrackingFileIo io;
    private final TaskContext context;
    private final SnapshotFiles store;
    private final List<Snapshot> snapshots = new ArrayList<>();
    private final Set<Location> files = new HashSet<>();

    /** The parent's store must work through the given file system. */
    public Succession(TableState parent, TrackingFileIo io, TaskContext context) {
        this.parent = parent;
        this.io = io;
        this.context = context;
        this.store = parent.store().files().snapshots();
    }

    /**
     * Runs work that is too slow to win a race, while Skiff's other writers wait for a few seconds as for a transaction (see
     * {@link Intents}). The work is given the state that holds the table, and must publish a succession to that.
     */
    public static boolean holding(
            TableHandle store, TrackingFileIo io, TaskContext context, Predicate<TableState> work) {
        UUID id = UUID.randomUUID();
        store.intents().announce(id, List.of(store.key()));
        try {
            Commit hold = Commit.NOTHING.as(new Share(id, false, Map.of()));
            return work.test(
                    new Committer(store, io, context).commit(latest -> hold).orElseThrow());
        } finally {
            store.intents().withdraw(id);
        }
    }

    /** Adds a snapshot of another branch, which follows the one before it there too. */
    public void add(Snapshot snapshot) {
        snapshots.add(snapshot);
    }

    /** Adds a new snapshot with the schema. */
    public Snapshot add(Commit commit, TableSchema schema) {
        Snapshot previous = snapshots.isEmpty() ? parent.snapshot() : last();
        Attempt attempt = new Committer(parent.store(), io, context)
                .prepare(new TableState(parent.store(), schema, previous), commit);
        files.addAll(attempt.files());
        snapshots.add(attempt.snapshot());
        return attempt.snapshot();
    }

    /**
     * Returns false if the parent is no longer the latest. Files are released as by {@link Committer#commit}.
     *
     * @param displaced is given each snapshot that another writer has just put into the gap, before that is removed
     */
    public boolean publish(Consumer<Snapshot> displaced) {
        RenameFence.check(parent.store(), parent.snapshot());
        context.checkCancelled();
        store.dropLatestHint();
        if (!store.latest().equals(Optional.ofNullable(parent.snapshot()))) {
            return false;
        }
        Set<Location> released = io.release(files);
        try {
            if (!storeLast()) {
                io.reclaim(released);
                return false;
            }
            snapshots.subList(0, snapshots.size() - 1).forEach(snapshot -> fill(snapshot, displaced));
        } catch (SkiffException e) {
            throw new SkiffException(
                    ErrorCode.COMMIT_UNKNOWN,
                    "Snapshot " + last().id() + " of " + parent.store().name()
                            + " may or may not have landed; run the statement again. " + e.getMessage(),
                    e);
        }
        store.hintLatest(last().id());
        return true;
    }

    private boolean storeLast() {
        Snapshot last = last();
        if (!store.store(last) && !isStored(last)) {
            return false;
        }
        // As for any commit, a parent that has gone means a rollback or a drop, after which the file is a stray.
        Snapshot before = parent.snapshot();
        boolean follows = before == null || isStored(before) || store.exists(last.id() + 1);
        if (!follows) {
            store.delete(last.id());
        }
        return follows && (!CarriedSchema.isCarriedBy(last) || CarriedSchema.confirm(parent.store(), last));
    }

    private void fill(Snapshot snapshot, Consumer<Snapshot> displaced) {
        while (!store.store(snapshot) && !isStored(snapshot)) {
            store.find(snapshot.id()).ifPresent(displaced);
            store.delete(snapshot.id());
        }
    }

    private boolean isStored(Snapshot snapshot) {
        return store.find(snapshot.id()).equals(Optional.of(snapshot));
    }

    private Snapshot last() {
        return snapshots.get(snapshots.size() - 1);
    }
}
