package dev.skiff.storage.maintain;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.task.TaskContext;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates, changes and deletes tags. */
public final class Tags {
    static final String DEFAULT_RETENTION = "tag.default-time-retained";

    private Tags() {}

    /**
     * Tags a snapshot, by default the latest. One that has expired can be tagged while another tag holds it.
     *
     * @param timeRetained how long until a commit deletes the tag; by default {@code tag.default-time-retained}, or never
     */
    public static Tag create(
            TableHandle store, String name, @Nullable Long snapshotId, @Nullable Duration timeRetained) {
        Names.checkNew("tag", name);
        Snapshot snapshot = snapshotToTag(store, snapshotId);
        TableOptions options = store.schemas().latest().options();
        checkName(store, options, name, snapshot, name);
        Tag tag = newTag(
                name,
                snapshot,
                timeRetained != null
                        ? timeRetained
                        : options.duration(DEFAULT_RETENTION).orElse(null));
        if (!publish(store, tag)) {
            throw taken(name);
        }
        return tag;
    }

    /** Gives a tag another snapshot, by default the latest, and another retention or none. */
    public static Tag replace(
            TableHandle store,
            String name,
            @Nullable Long snapshotId,
            @Nullable Duration timeRetained,
            TaskContext context) {
        store.tags().byName(name);
        Tag tag = newTag(name, snapshotToTag(store, snapshotId), timeRetained);
        checkName(store, store.schemas().latest().options(), name, tag.snapshot(), name);
        move(store, tag, context);
        return tag;
    }

    /** The new name comes before the old goes, so the snapshot is held throughout. */
    public static void rename(TableHandle store, String name, String newName) {
        Tag old = store.tags().byName(name);
        Names.checkNew("tag", newName);
        checkName(store, store.schemas().latest().options(), newName, old.snapshot(), name);
        if (!publish(store, new Tag(newName, old.snapshot(), old.createTime(), old.timeRetained()))) {
            throw taken(newName);
        }
        store.tags().delete(name);
    }

    /** Deletes the tag and, unless the catalog does the upkeep, the files that only it held. */
    public static Freed delete(TableHandle store, String name, TaskContext context) {
        return delete(store, store.tags().byName(name), context);
    }

    /** As {@link #delete(TableHandle, String, TaskContext)}, for a tag that another may have deleted already. */
    public static Freed delete(TableHandle store, Tag tag, TaskContext context) {
        TableSchema schema = store.schemas().latest();
        Features.checkWritable(schema);
        store.tags().delete(tag.name());
        return release(store, schema, tag, context);
    }

    /** The tags whose retention is over and, given a time, those from before it. One without a retention is as old as its file. */
    public static List<Tag> expired(TableHandle store, @Nullable Long olderThanMillis) {
        return store.tags().all().stream()
                .filter(tag -> tag.hasExpired(DataFile.now())
                        || (olderThanMillis != null && createdMillis(store, tag) < olderThanMillis))
                .toList();
    }

    /** The first snapshot, of those that are there or tagged, to meet a condition that all later ones meet too. */
    public static Optional<Snapshot> firstHeld(TableHandle store, Predicate<Snapshot> condition) {
        SnapshotStore snapshots = store.snapshots();
        Optional<Snapshot> first = snapshots
                .lastMatching(condition.negate())
                .map(before -> snapshots.find(before.id() + 1))
                .orElseGet(snapshots::earliest);
        return Stream.concat(first.stream(), store.tags().all().stream().map(Tag::snapshot))
                .filter(condition)
                .min(Comparator.comparingLong(Snapshot::id));
    }

    static Tag newTag(String name, Snapshot snapshot, @Nullable Duration retained) {
        return new Tag(name, snapshot, retained == null ? null : DataFile.now(), retained);
    }

    /** False if the name is taken. */
    static boolean publish(TableHandle store, Tag tag) {
        if (!store.tags().publish(tag)) {
            return false;
        }
        if (!isHeldByOthers(store, tag)) {
            store.tags().delete(tag.name());
            throw expiredMeanwhile(tag);
        }
        return true;
    }

    /** Puts the tag in the place of the one with its name, and deletes the files that only that held. */
    static void move(TableHandle store, Tag tag, TaskContext context) {
        TableSchema schema = store.schemas().latest();
        Features.checkWritable(schema);
        Optional<Tag> old = store.tags().find(tag.name());
        if (old.map(Tag::snapshot).equals(Optional.of(tag.snapshot()))) {
            store.tags().replace(tag);
            return;
        }
        store.tags().replace(tag);
        if (!isHeldByOthers(store, tag)) {
            old.ifPresentOrElse(store.tags()::replace, () -> store.tags().delete(tag.name()));
            throw expiredMeanwhile(tag);
        }
        old.ifPresent(replaced -> release(store, schema, replaced, context));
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

    private static Snapshot snapshotToTag(TableHandle store, @Nullable Long id) {
        return id == null
                ? store.snapshots()
                        .latest()
                        .orElseThrow(() -> new SkiffException(
                                ErrorCode.UNKNOWN_OBJECT, "The table " + store.name() + " has no snapshot to tag yet"))
                : findHeld(store, id, "").orElseGet(() -> store.snapshots().byId(id));
    }

    private static void checkName(
            TableHandle store, TableOptions options, String name, Snapshot snapshot, String leaving) {
        AutomaticTags.of(options).ifPresent(automatic -> automatic.checkNew(store.tags(), name, snapshot, leaving));
    }

    /** If so once the tag is stored, no expiry can have missed both. */
    private static boolean isHeldByOthers(TableHandle store, Tag tag) {
        return findHeld(store, tag.snapshot().id(), tag.name()).equals(Optional.of(tag.snapshot()));
    }

    private static long createdMillis(TableHandle store, Tag tag) {
        LocalDateTime created = tag.createTime();
        return created != null
                ? created.atZone(ZoneId.systemDefault()).toInstant().toEpochMilli()
                : store.io()
                        .status(store.paths().tags().file(tag.name()))
                        .map(FileStatus::modifiedMillis)
                        .orElse(Long.MAX_VALUE);
    }

    private static Freed release(TableHandle store, TableSchema schema, Tag gone, TaskContext context) {
        if (store.history().upkeep().isEmpty()
                || store.snapshots().find(gone.snapshot().id()).equals(Optional.of(gone.snapshot()))) {
            return Freed.NOTHING;
        }
        try {
            Candidates released = new Candidates(store, schema, context);
            released.addAll(gone.snapshot());
            return released.deleteUnusedAndCount();
        } catch (SkiffException e) {
            context.warn("The tag '" + gone.name() + "' has let go of snapshot "
                    + gone.snapshot().id() + ", but not all of its files were deleted: " + e.getMessage());
            return Freed.NOTHING;
        }
    }

    private static SkiffException taken(String name) {
        return new SkiffException(ErrorCode.ALREADY_EXISTS, "The tag '" + name + "' already exists");
    }

    private static SkiffException expiredMeanwhile(Tag tag) {
        return new SkiffException(
                ErrorCode.CONFLICT,
                "Snapshot " + tag.snapshot().id() + " expired while it was being tagged '" + tag.name() + "'");
    }
}
