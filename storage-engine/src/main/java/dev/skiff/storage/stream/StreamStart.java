package dev.skiff.storage.stream;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.scan.TimeTravel;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TableStore;
import dev.skiff.storage.task.TaskContext;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a stream begins.
 *
 * @param rows the snapshot whose rows come first, if any
 * @param nextId the first snapshot whose changes are shown
 */
record StreamStart(@Nullable Snapshot rows, long nextId) {
    static StreamStart of(TableStore store, TableOptions table, StreamOptions stream, TaskContext context) {
        SnapshotStore snapshots = store.snapshots();
        String option = TimeTravel.positionOption(table).orElse("");
        Optional<StreamStart> saved = savedPosition(store, stream);
        if (saved.isPresent()) {
            return saved.get();
        }
        TimeTravel.Mode mode = TimeTravel.mode(table);
        return switch (option) {
            case "" -> atEnd(snapshots, mode, context);
            case TimeTravel.SNAPSHOT_ID -> {
                long id = table.longInteger(option, 0);
                yield mode == TimeTravel.Mode.FROM_SNAPSHOT_FULL
                        ? withRows(snapshots.byId(id))
                        : new StreamStart(null, Math.max(Snapshot.FIRST_ID, id));
            }
            case TimeTravel.TIMESTAMP, TimeTravel.TIMESTAMP_MILLIS ->
                atTime(snapshots, TimeTravel.timeMillis(table), context);
            default ->
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "A stream cannot start by the option '" + option + "'; use '" + TimeTravel.SNAPSHOT_ID
                                + "' or '" + TimeTravel.TIMESTAMP_MILLIS + "'");
        };
    }

    private static Optional<StreamStart> savedPosition(TableStore store, StreamOptions stream) {
        String consumer = stream.consumerId();
        if (consumer == null || !stream.resumes()) {
            return Optional.empty();
        }
        Optional<Long> next = store.consumers().nextSnapshot(consumer);
        if (next.isPresent() && next.get() > store.snapshots().latestId().orElse(0) + 1) {
            throw new SkiffException(
                    ErrorCode.UNKNOWN_OBJECT,
                    "The consumer '" + consumer + "' is at snapshot " + next.get() + ", which " + store.name()
                            + " has not reached; after a rollback, call sys.reset_consumer");
        }
        return next.map(id -> new StreamStart(null, id));
    }

    private static StreamStart atEnd(SnapshotStore snapshots, TimeTravel.Mode mode, TaskContext context) {
        Optional<Snapshot> latest = snapshots.latest(context::warn);
        if (latest.isEmpty()) {
            return new StreamStart(null, Snapshot.FIRST_ID);
        }
        return switch (mode) {
            case LATEST -> new StreamStart(null, latest.get().id() + 1);
            case COMPACTED_FULL -> withRows(TimeTravel.lastCompaction(snapshots).orElse(latest.get()));
            default -> withRows(latest.get());
        };
    }

    private static StreamStart atTime(SnapshotStore snapshots, long timeMillis, TaskContext context) {
        Optional<Snapshot> before = snapshots.lastMatching(snapshot -> snapshot.timeMillis() < timeMillis);
        long first = before.isPresent()
                ? before.get().id() + 1
                : snapshots.earliestId().orElse(Snapshot.FIRST_ID);
        if (before.isEmpty() && first > Snapshot.FIRST_ID) {
            context.warn("The stream starts at snapshot " + first + ", because those before it have expired");
        }
        return new StreamStart(null, first);
    }

    private static StreamStart withRows(Snapshot snapshot) {
        return new StreamStart(snapshot, snapshot.id() + 1);
    }

    @Override
    public String toString() {
        return rows == null ? "snapshot " + nextId : "the rows of snapshot " + rows.id();
    }
}
