package dev.skiff.storage.maintain;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Features;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TableStore;
import java.util.List;

/**
 * Takes a branch back to an earlier snapshot. Later snapshots and tags go, and their ids are used again; schemas stay.
 * The files of what went are left for the removal of orphans, since a query may still be reading them.
 */
public final class Rollback {
    /** The latest snapshot before the rollback, and after it. */
    public record Result(long previousId, long currentId) {}

    private Rollback() {}

    /** The snapshot may have expired, if a tag holds it. */
    public static Result toSnapshot(TableStore store, long id) {
        return to(
                store,
                Tags.findHeld(store, id, "").orElseGet(() -> store.snapshots().byId(id)));
    }

    public static Result toTag(TableStore store, String tag) {
        return to(store, store.tags().byName(tag).snapshot());
    }

    /** Removes every snapshot, changelog and tag after the id, and takes consumers back that had read beyond it. */
    static void removeAfter(TableStore store, long id) {
        removeAfter(store.snapshots(), id);
        removeAfter(store.changelogs(), id - 1);
        store.tags().all().stream()
                .filter(tag -> tag.snapshot().id() > id)
                .forEach(tag -> store.tags().delete(tag.name()));
        store.consumers().all().forEach((consumer, next) -> {
            if (next > id + 1) {
                store.consumers().save(consumer, id + 1);
            }
        });
    }

    static Result to(TableStore store, Snapshot target) {
        Features.checkWritable(store.schemas().latest());
        SnapshotStore snapshots = store.snapshots();
        long previous = snapshots.latestId().orElse(target.id());
        if (snapshots
                .find(target.id())
                .filter(found -> !found.deltaManifestList()
                        .fileName()
                        .equals(target.deltaManifestList().fileName()))
                .isPresent()) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The tag holds another snapshot " + target.id() + " than " + store.name()
                            + " has: an interrupted rollback left it. Make a branch of the tag, and fast-forward to that");
        }
        // An expired target comes back before the others go, so that the table is never seen empty.
        if (!snapshots.exists(target.id()) && snapshots.store(target)) {
            snapshots.hintEarliest(target.id());
        }
        removeAfter(store, target.id());
        return new Result(previous, target.id());
    }

    /** Newest first, so that each state in between is one that the table once had; again if a writer got in. */
    private static void removeAfter(SnapshotStore run, long id) {
        for (List<Long> ids = run.ids(); !ids.isEmpty() && ids.get(ids.size() - 1) > id; ids = run.ids()) {
            run.dropLatestHint();
            for (int i = ids.size() - 1; i >= 0 && ids.get(i) > id; i--) {
                run.delete(ids.get(i));
            }
        }
        if (run.exists(id)) {
            run.sync(id);
            run.hintLatest(id);
        }
    }
}
