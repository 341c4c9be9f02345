package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A run of snapshots without gaps, as it is at each call. It only reads: a {@link History} commits. */
public interface SnapshotStore {
    Optional<Snapshot> find(long id);

    boolean exists(long id);

    /** Every id, ascending. */
    List<Long> ids();

    OptionalLong latestId();

    OptionalLong earliestId();

    /** The current snapshot; none if nothing was ever committed. */
    default Optional<Snapshot> latest() {
        return latest(warning -> {});
    }

    /** As {@link #latest()}, with a warning if a later one seems to have been lost. */
    Optional<Snapshot> latest(Consumer<String> warnings);

    Optional<Snapshot> earliest();

    /** Every snapshot, oldest first, but for those that expire meanwhile. */
    default List<Snapshot> all() {
        List<Snapshot> snapshots = new ArrayList<>();
        ids().forEach(id -> find(id).ifPresent(snapshots::add));
        return snapshots;
    }

    /** The snapshot, or an error that says which ones there are. */
    default Snapshot byId(long id) {
        return find(id).orElseThrow(() -> missing(id));
    }

    /** The newest snapshot that was committed at or before the time. */
    default Optional<Snapshot> atOrBefore(long timeMillis) {
        return lastMatching(snapshot -> snapshot.timeMillis() <= timeMillis);
    }

    /** The last snapshot that meets a condition which holds for the oldest so many, found by bisection. */
    default Optional<Snapshot> lastMatching(Predicate<Snapshot> condition) {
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

    /** The error for an id that {@link #find} did not find. */
    default SkiffException missing(long id) {
        List<Long> ids = ids();
        if (ids.isEmpty()) {
            return new SkiffException(
                    ErrorCode.UNKNOWN_OBJECT, "Snapshot " + id + " does not exist: the table has no snapshots");
        }
        long first = ids.get(0);
        long last = ids.get(ids.size() - 1);
        if (first <= id && id <= last) {
            return lost(id);
        }
        return new SkiffException(
                ErrorCode.UNKNOWN_OBJECT,
                "Snapshot " + id + " does not exist" + (id >= Snapshot.FIRST_ID && id < first ? " any more" : "")
                        + ": the table has snapshots " + first + " to " + last);
    }

    /** The FILE_NOT_FOUND for a snapshot that should be there, which says where. */
    SkiffException lost(long id);
}
