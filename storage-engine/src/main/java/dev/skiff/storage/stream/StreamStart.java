package dev.skiff.storage.stream;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.scan.TimeTravel;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.snapshot.ConsumerStore;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TableHandle;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a stream begins.
 *
 * @param previous the snapshot before the next, if it exists
 * @param showsRows whether the rows of that snapshot come first
 * @param nextId the first snapshot whose changes are shown
 * @param skipsExpired whether changes that were asked for have expired
 */
record StreamStart(@Nullable Snapshot previous, boolean showsRows, long nextId, boolean skipsExpired) {
    static StreamStart of(TableHandle store, TableOptions table, StreamOptions stream) {
        SnapshotStore snapshots = store.snapshots();
        String option = TimeTravel.positionOption(table).orElse("");
        Optional<StreamStart> saved = savedPosition(store, stream);
        if (saved.isPresent()) {
            return saved.get();
        }
        TimeTravel.Mode mode = TimeTravel.mode(table);
        return switch (option) {
            case "" -> atEnd(snapshots, mode);
            case TimeTravel.SNAPSHOT_ID -> {
                long id = table.longInteger(option, 0);
                yield mode == TimeTravel.Mode.FROM_SNAPSHOT_FULL
                        ? withRows(snapshots.byId(id))
                        : changesFrom(snapshots, Math.max(Snapshot.FIRST_ID, id));
            }
            case TimeTravel.TIMESTAMP, TimeTravel.TIMESTAMP_MILLIS -> atTime(snapshots, TimeTravel.timeMillis(table));
            default ->
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "A stream cannot start by the option '" + option + "'; use '" + TimeTravel.SNAPSHOT_ID
                                + "' or '" + TimeTravel.TIMESTAMP_MILLIS + "'");
        };
    }

    private static Optional<StreamStart> savedPosition(TableHandle store, StreamOptions stream) {
        String consumer = stream.consumerId();
        Optional<ConsumerStore.Saved> saved = Optional.ofNullable(consumer).flatMap(store.consumers()::find);
        saved.map(ConsumerStore.Saved::binding).ifPresent(binding -> {
            throw new SkiffException(
                    ErrorCode.IN_USE,
                    "The consumer '" + consumer + "' feeds " + binding.target()
                            + " through changes(); give the stream another 'consumer-id'");
        });
        Optional<Long> next = saved.filter(found -> stream.resumes()).map(ConsumerStore.Saved::nextSnapshot);
        if (next.isPresent() && next.get() > store.snapshots().latestId().orElse(0) + 1) {
            throw new SkiffException(
                    ErrorCode.UNKNOWN_OBJECT,
                    "The consumer '" + consumer + "' is at snapshot " + next.get() + ", which " + store.name()
                            + " has not reached; after a rollback, call sys.reset_consumer");
        }
        return next.map(id -> changesFrom(store.snapshots(), id));
    }

    private static StreamStart atEnd(SnapshotStore snapshots, TimeTravel.Mode mode) {
        Optional<Snapshot> latest = snapshots.latest();
        if (latest.isEmpty()) {
            return changesFrom(snapshots, Snapshot.FIRST_ID);
        }
        return switch (mode) {
            case LATEST -> changesFrom(snapshots, latest.get().id() + 1);
            case COMPACTED_FULL -> withRows(TimeTravel.lastCompaction(snapshots).orElse(latest.get()));
            default -> withRows(latest.get());
        };
    }

    private static StreamStart atTime(SnapshotStore snapshots, long timeMillis) {
        Optional<Snapshot> before = snapshots.lastMatching(snapshot -> snapshot.timeMillis() < timeMillis);
        long first = before.isPresent()
                ? before.get().id() + 1
                : snapshots.earliestId().orElse(Snapshot.FIRST_ID);
        return new StreamStart(before.orElse(null), false, first, before.isEmpty() && first > Snapshot.FIRST_ID);
    }

    private static StreamStart withRows(Snapshot snapshot) {
        return new StreamStart(snapshot, true, snapshot.id() + 1, false);
    }

    private static StreamStart changesFrom(SnapshotStore snapshots, long id) {
        return new StreamStart(snapshots.find(id - 1).orElse(null), false, id, false);
    }

    @Override
    public String toString() {
        return showsRows ? "the rows of snapshot " + (nextId - 1) : "snapshot " + nextId;
    }
}
