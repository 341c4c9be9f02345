package dev.skiff.storage.maintain;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.task.TaskContext;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Creates and deletes tags. */
public final class Tags {
    private Tags() {}

    /**
     * Tags a snapshot, by default the latest. One that has expired can be tagged while another tag holds it.
     *
     * @param timeRetained how long until a commit deletes the tag; by default {@code tag.default-time-retained}, or never
     */
    public static Tag create(
            TableHandle store, String name, @Nullable Long snapshotId, @Nullable Duration timeRetained) {
        Names.checkNew("tag", name);
        Snapshot snapshot = snapshotId == null
                ? store.snapshots()
                        .latest()
                        .orElseThrow(() -> new SkiffException(
                                ErrorCode.UNKNOWN_OBJECT, "The table " + store.name() + " has no snapshot to tag yet"))
                : findHeld(store, snapshotId, name)
                        .orElseGet(() -> store.snapshots().byId(snapshotId));
        TableOptions options = store.schemas().latest().options();
        AutomaticTags.of(options).ifPresent(automatic -> automatic.checkNew(store.tags(), name, snapshot));
        Duration retained = timeRetained != null
                ? timeRetained
                : options.duration("tag.default-time-retained").orElse(null);
        Tag tag = new Tag(name, snapshot, retained == null ? null : DataFile.now(), retained);
        if (!store.tags().publish(tag)) {
            throw new SkiffException(ErrorCode.ALREADY_EXISTS, "The tag '" + name + "' already exists");
        }
        if (!findHeld(store, snapshot.id(), name).equals(Optional.of(snapshot))) {
            store.tags().delete(name);
            throw new SkiffException(
                    ErrorCode.CONFLICT,
                    "Snapshot " + snapshot.id() + " expired while it was being tagged '" + name + "'");
        }
        return tag;
    }

    /** Deletes the tag and, unless the catalog does the upkeep, the files that only it held. */
    public static void delete(TableHandle store, String name, TaskContext context) {
        delete(store, store.tags().byName(name), context);
    }

    static void deleteExpired(TableHandle store, TaskContext context) {
        for (Tag tag : store.tags().all()) {
            if (tag.hasExpired(DataFile.now())) {
                delete(store, tag, context);
            }
        }
    }

    /** The snapshot with the id, if it has not expired or if a tag other than the named one holds it. */
    static Optional<Snapshot> findHeld(TableHandle store, long id, String exceptTag) {
        return store.snapshots()
                .find(id)
                .or(() -> store.tags().all().stream()
                        .filter(tag -> tag.snapshot().id() == id && !tag.name().equals(exceptTag))
                        .map(Tag::snapshot)
                        .findFirst());
    }

    private static void delete(TableHandle store, Tag tag, TaskContext context) {
        TableSchema schema = store.schemas().latest();
        Features.checkWritable(schema);
        store.tags().delete(tag.name());
        if (store.history().upkeep().isEmpty()
                || store.snapshots().find(tag.snapshot().id()).equals(Optional.of(tag.snapshot()))) {
            return;
        }
        try {
            Candidates released = new Candidates(store, schema, context);
            released.addAll(tag.snapshot());
            released.deleteUnused();
        } catch (SkiffException e) {
            context.warn("The tag '" + tag.name() + "' was deleted, but not all of its files: " + e.getMessage());
        }
    }
}
