package dev.skiff.storage.commit;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.snapshot.CarriedSchema;
import dev.skiff.storage.snapshot.RenameFence;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.file.TrackingFileIo;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/** The commit loop. Some writer wins every race, so one that loses only works its change out again and goes on. */
public final class Committer {
    /** A file that is missing this often, each time from another snapshot, has not expired: it is lost. */
    private static final int MOST_VANISHED_FILES = 50;

    private static final int LONGEST_PAUSE_MILLIS = 32;

    private final TableHandle store;
    private final TrackingFileIo io;
    private final TaskContext context;

    /** The store must work through the given file system. */
    public Committer(TableHandle store, TrackingFileIo io, TaskContext context) {
        this.store = store;
        this.io = io;
        this.context = context;
    }

    /**
     * Commits what the proposal makes of the latest state, and asks it again after each lost race. It may throw CONFLICT.
     * The files of a snapshot that has or may have landed are released; all others stay for the caller to discard.
     *
     * @return the state after the commit; none if there was nothing to commit
     */
    public Optional<TableState> commit(Function<TableState, Commit> proposal) {
        for (int attempt = 0; ; attempt++) {
            Optional<Attempt> prepared = onLatest(latest -> Optional.of(proposal.apply(latest))
                    .filter(commit -> !commit.isEmpty())
                    .map(commit -> prepare(latest, commit)));
            if (prepared.isEmpty()) {
                return Optional.empty();
            }
            if (publish(prepared.get())) {
                SchemaCheck.confirm(prepared.get(), context);
                return Optional.of(prepared.get().result());
            }
            io.discard(prepared.get().manifests(), context::warn);
            CarriedSchema.checkNotAbandoned(store, prepared.get().snapshot().id());
            int longest = Math.min(LONGEST_PAUSE_MILLIS, 1 + attempt);
            context.cancellation()
                    .sleep(Duration.ofNanos(ThreadLocalRandom.current().nextLong(longest * 1_000_000L)));
        }
    }

    /**
     * Runs work on the latest state once no transaction holds it, and again if a file vanishes because that state has been
     * expired meanwhile.
     */
    public <T> T onLatest(Function<TableState, T> work) {
        for (int vanished = 0; ; ) {
            context.checkCancelled();
            TableState latest = TableState.latest(store);
            try {
                if (Intents.isFree(store, latest.snapshot(), context)) {
                    return work.apply(latest);
                }
            } catch (SkiffException e) {
                if (e.code() != ErrorCode.FILE_NOT_FOUND || vanished++ == MOST_VANISHED_FILES || !isOutdated(latest)) {
                    throw e;
                }
            }
        }
    }

    private boolean isOutdated(TableState state) {
        return !store.snapshots().latest().equals(Optional.ofNullable(state.snapshot()));
    }

    /** Writes and syncs all that the snapshot after the given state needs, but for its own file. */
    public Attempt prepare(TableState latest, Commit commit) {
        RenameFence.check(store, latest.snapshot());
        Attempt attempt = SnapshotWriter.write(latest, commit, context);
        io.syncNew(attempt.files(), context);
        context.checkCancelled();
        return attempt;
    }

    private boolean publish(Attempt attempt) {
        // Released first: whatever goes wrong from here on must not delete what the snapshot names.
        Set<Location> released = io.release(attempt.files());
        try {
            if (attempt.publish()) {
                return true;
            }
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.COMMIT_UNKNOWN) {
                io.reclaim(released);
            }
            throw e;
        }
        io.reclaim(released);
        return false;
    }
}
