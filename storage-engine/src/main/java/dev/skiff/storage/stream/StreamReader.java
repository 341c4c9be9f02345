package dev.skiff.storage.stream;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Follows a table's snapshots one by one, and waits at the end. A consumer's position passes a snapshot only when the
 * caller asks for more after that snapshot's last batch, so a reader that stops sees rows again but never misses any.
 */
final class StreamReader implements BatchReader {
    private final TableHandle store;
    private final SnapshotStore snapshots;
    private final StreamOptions options;
    private final CommitChanges changes;
    private final TaskContext context;
    private @Nullable BatchReader current;
    private @Nullable Snapshot previous;
    private long nextId;
    private long savedAtNanos;
    private boolean closed;

    StreamReader(
            TableHandle store, StreamOptions options, StreamStart start, CommitChanges changes, TaskContext context) {
        this.store = store;
        this.snapshots = store.snapshots();
        this.options = options;
        this.changes = changes;
        this.context = context;
        nextId = start.nextId();
        previous = start.previous();
        if (start.skipsExpired()) {
            context.warn("The stream starts at snapshot " + nextId + ", because those before it have expired");
        }
        if (previous != null && start.showsRows()) {
            current = changes.rowsOf(previous);
        } else if (findNext().isPresent() || previous != null || nextId == Snapshot.FIRST_ID) {
            // A consumer that stops before its first change must still come back to this place.
            savePosition();
        }
    }

    @Override
    public @Nullable Batch next() {
        while (!closed) {
            BatchReader reader = current;
            if (reader != null) {
                Batch batch = reader.next();
                if (batch != null) {
                    return batch;
                }
                reader.close();
                current = null;
                savePosition();
            }
            Snapshot snapshot = awaitNext();
            current = changes.madeBy(snapshot, previous);
            previous = snapshot;
            nextId++;
        }
        return null;
    }

    private Snapshot awaitNext() {
        context.checkCancelled();
        Optional<Snapshot> next = findNext();
        while (next.isEmpty()) {
            context.cancellation().sleep(options.interval());
            Duration expiry = options.consumerExpiry();
            if (expiry != null
                    && Duration.ofNanos(System.nanoTime() - savedAtNanos).compareTo(expiry.dividedBy(4)) > 0) {
                savePosition();
            }
            next = findNext();
        }
        return next.get();
    }

    /** Fails if the table's history no longer leads on from what has been shown. */
    private Optional<Snapshot> findNext() {
        Optional<Snapshot> next = snapshots.find(nextId);
        Snapshot last = previous;
        if (last == null ? !store.schemas().exists() : isUndone(last)) {
            throw new SkiffException(
                    ErrorCode.UNKNOWN_OBJECT,
                    "The stream cannot go on: " + store.name() + " was dropped, or rolled back to before snapshot "
                            + (nextId - 1));
        }
        if (next.isPresent() || snapshots.earliestId().orElse(0) <= nextId) {
            return next;
        }
        return Optional.of(
                store.changelogs()
                        .find(nextId)
                        .orElseThrow(
                                () -> new SkiffException(
                                        ErrorCode.UNKNOWN_OBJECT,
                                        "The stream needs snapshot " + nextId + " of " + store.name()
                                                + ", which has expired; a 'consumer-id' keeps the snapshots that a stream has yet to read")));
    }

    private boolean isUndone(Snapshot last) {
        return snapshots
                .find(last.id())
                .map(now -> !now.isSameCommit(last))
                .orElseGet(() -> snapshots.latestId().orElse(0) < last.id());
    }

    private void savePosition() {
        String consumer = options.consumerId();
        if (consumer != null) {
            store.consumers().save(consumer, nextId);
        }
        savedAtNanos = System.nanoTime();
    }

    @Override
    public void close() {
        closed = true;
        if (current != null) {
            current.close();
        }
    }
}
