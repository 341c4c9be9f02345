package dev.skiff.storage.maintain;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Features;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableStore;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.task.TaskContext;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Creates, deletes and adopts branches. A branch has its own schemas, snapshots and tags, and shares all other files. */
public final class Branches {
    private Branches() {}

    /** Starts a branch at a tag of the given one or, without a tag, with its schema and no rows. */
    public static void create(TableStore source, String name, @Nullable String tagName) {
        Names.checkNew("branch", name);
        if (name.equals(TablePaths.MAIN_BRANCH)
                || name.contains("$")
                || name.chars().allMatch(Character::isDigit)) {
            throw Names.illegal("branch", name, "it cannot be 'main' or a number, or have a '$'");
        }
        Tag tag = tagName == null ? null : source.tags().byName(tagName);
        TableStore branch = source.onBranch(name);
        if (branch.schemas().exists()) {
            throw taken(name);
        }
        // Whatever lies there without a schema is from an attempt that failed, and is no branch.
        source.io().deleteTree(branch.paths().branchRoot());
        if (tag != null && !(branch.tags().publish(tag) && branch.snapshots().store(tag.snapshot()))) {
            throw taken(name);
        }
        if (tag != null && source.tags().find(tag.name()).isEmpty()) {
            source.io().deleteTree(branch.paths().branchRoot());
            throw new SkiffException(ErrorCode.CONFLICT, "The tag '" + tag.name() + "' was deleted meanwhile");
        }
        // The first schema makes the branch exist, so that is the one that it is read with.
        List<Long> schemaIds = source.schemas().ids();
        for (int i = schemaIds.size() - 1; i >= 0; i--) {
            long id = schemaIds.get(i);
            if ((tag == null || id <= tag.snapshot().schemaId()) && !copySchema(source, branch, id)) {
                throw taken(name);
            }
        }
    }

    /** The files that only the branch had are left for the removal of orphans. */
    public static void delete(TableStore table, String name) {
        if (name.equals(TablePaths.MAIN_BRANCH)) {
            throw new SkiffException(ErrorCode.INVALID_ARGUMENT, "The branch 'main' cannot be deleted");
        }
        Location folder = table.existingBranch(name).paths().branchRoot();
        table.io().discard(folder, folder.parent().resolve(".dropped-" + UUID.randomUUID()));
    }

    /**
     * Gives the target the history of the named branch. It is a rollback to the last snapshot that both have, and then a
     * replay; if it is interrupted, running it again completes it.
     */
    public static void fastForward(TableStore target, String name, TaskContext context) {
        TableStore source = target.existingBranch(name);
        if (source.paths().isMain() || name.equals(target.paths().branch())) {
            throw new SkiffException(ErrorCode.INVALID_ARGUMENT, "Cannot fast-forward to the branch '" + name + "'");
        }
        Features.checkWritable(target.schemas().latest());
        List<Snapshot> history = source.snapshots().all();
        if (history.isEmpty()) {
            throw new SkiffException(
                    ErrorCode.UNKNOWN_OBJECT, "The branch '" + name + "' has no snapshot to fast-forward to");
        }
        Snapshot first = history.get(0);
        if (target.snapshots().earliestId().orElse(0) > first.id()
                && Tags.findHeld(target, first.id(), "").equals(Optional.of(first))) {
            // The snapshot at which the two parted has expired. Bringing it back keeps the table from being seen empty.
            Rollback.to(target, first);
        }
        int shared = 0;
        while (shared < history.size() && has(target, history.get(shared))) {
            shared++;
        }
        Rollback.removeAfter(target, first.id() + shared - 1);
        if (shared == 0) {
            // The older ones may be of another line, and their expiry would delete files that this line still has.
            target.snapshots().dropLatestHint();
            target.snapshots().ids().forEach(target.snapshots()::delete);
            target.changelogs().ids().forEach(target.changelogs()::delete);
        }
        adoptSchemas(source, target);
        for (Snapshot snapshot : history.subList(shared, history.size())) {
            if (!target.snapshots().publish(snapshot)) {
                throw overtaken(target);
            }
        }
        target.snapshots().earliestId().ifPresent(target.snapshots()::hintEarliest);
        for (Tag tag : source.tags().all()) {
            if (!target.tags().publish(tag)
                    && !target.tags().byName(tag.name()).snapshot().equals(tag.snapshot())) {
                context.warn(
                        "The tag '" + tag.name() + "' of the branch was not copied: the table has one of that name");
            }
        }
    }

    private static boolean has(TableStore branch, Snapshot snapshot) {
        return branch.snapshots().find(snapshot.id()).equals(Optional.of(snapshot));
    }

    private static void adoptSchemas(TableStore source, TableStore target) {
        List<TableSchema> wanted = source.schemas().all();
        List<TableSchema> present = target.schemas().all();
        int shared = 0;
        while (shared < Math.min(wanted.size(), present.size())
                && wanted.get(shared).equals(present.get(shared))) {
            shared++;
        }
        for (int i = present.size() - 1; i >= shared; i--) {
            long id = present.get(i).id();
            // Under another schema with its id, such a tag would be misread.
            target.tags().all().stream()
                    .filter(tag -> tag.snapshot().schemaId() == id)
                    .forEach(tag -> target.tags().delete(tag.name()));
            target.io().delete(target.paths().schemas().file(id));
        }
        for (TableSchema schema : wanted.subList(shared, wanted.size())) {
            if (!copySchema(source, target, schema.id())) {
                throw overtaken(target);
            }
        }
    }

    private static boolean copySchema(TableStore from, TableStore to, long id) {
        return to.io()
                .createIfAbsent(
                        to.paths().schemas().file(id),
                        from.io().read(from.paths().schemas().file(id)));
    }

    private static SkiffException overtaken(TableStore target) {
        return new SkiffException(
                ErrorCode.CONFLICT,
                "Another writer changed " + target.name() + " during the fast-forward: run it again");
    }

    private static SkiffException taken(String name) {
        return new SkiffException(ErrorCode.ALREADY_EXISTS, "The branch '" + name + "' already exists");
    }
}
