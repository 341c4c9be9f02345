package dev.skiff.storage.maintain;

import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.scan.BranchOptions;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.snapshot.Revisions;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.StreamingJobs;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.task.TaskContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates and deletes branches. A branch has its own schemas, snapshots and tags, and shares all other files. */
public final class Branches {
    private Branches() {}

    /** Starts a branch at a tag of the given one or, without a tag, with its schema and no rows. */
    public static void create(TableHandle source, String name, @Nullable String tagName) {
        Optional<Revisions> server = source.history().revisions();
        if (server.isEmpty()) {
            source.checkMayRewrite("make a branch of");
        }
        checkNew(name);
        Tag tag = tagName == null ? null : source.tags().byName(tagName);
        TableHandle branch = source.onBranch(name);
        if (branch.schemas().exists()) {
            throw taken(name);
        }
        if (server.isPresent()) {
            server.get().createBranch(name, tagName);
            return;
        }
        // Whatever lies there without a schema is from an attempt that failed, and is no branch.
        source.io().deleteTree(branch.paths().branchRoot());
        if (tag != null
                && !(branch.tags().publish(tag) && branch.files().snapshots().store(tag.snapshot()))) {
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

    /** The files that only the branch had go later: see {@link Dropped}. */
    public static void delete(TableHandle table, String name, TaskContext context) {
        if (name.equals(TablePaths.MAIN_BRANCH)) {
            throw new SkiffException(ErrorCode.INVALID_ARGUMENT, "The branch 'main' cannot be deleted");
        }
        BranchOptions.checkUnnamed(table, name, "delete");
        Optional<Revisions> server = table.history().revisions();
        if (server.isPresent()) {
            table.existingBranch(name);
            server.get().deleteBranch(name);
            return;
        }
        table.checkMayRewrite("delete a branch of");
        TableHandle branch = table.existingBranch(name);
        Intents.settle(branch, context);
        new Dropped(table).discard(branch);
    }

    /** Moves the branch's folder, and so is refused where that is not one step. */
    public static void rename(TableHandle table, String name, String newName, TaskContext context) {
        String action = "rename a branch of";
        if (name.equals(TablePaths.MAIN_BRANCH)) {
            throw new SkiffException(ErrorCode.INVALID_ARGUMENT, "The branch 'main' cannot be renamed");
        }
        table.checkMayRewrite(action);
        TableHandle branch = table.existingBranch(name);
        checkNew(newName);
        BranchOptions.checkUnnamed(table, name, "rename");
        if (!table.io().movesAtOnce(branch.paths().branchRoot())) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot " + action + " " + table.name() + " on an object store, which would move it file by file");
        }
        Intents.settle(branch, context);
        StreamingJobs.of(branch, context).refuseIfRunning(action, "it would go on writing under the old name");
        TableHandle renamed = table.onBranch(newName);
        if (renamed.schemas().exists()) {
            throw taken(newName);
        }
        table.io().rename(branch.paths().branchRoot(), renamed.paths().branchRoot());
    }

    private static void checkNew(String name) {
        Names.checkNew("branch", name);
        if (name.equals(TablePaths.MAIN_BRANCH)
                || name.contains("$")
                || name.chars().allMatch(Character::isDigit)) {
            throw Names.illegal("branch", name, "it cannot be 'main' or a number, or have a '$'");
        }
    }

    /** Main, and then the other branches of the table. */
    static List<TableHandle> all(TableHandle table) {
        return Stream.concat(Stream.of(TablePaths.MAIN_BRANCH), table.branchNames().stream())
                .map(table::onBranch)
                .toList();
    }

    /** The branch's kept changelogs, its snapshots, and those of its tags. */
    static Stream<Snapshot> contents(TableHandle branch) {
        return Stream.concat(
                Stream.of(branch.changelogs(), branch.snapshots()).flatMap(run -> run.all().stream()),
                branch.tags().all().stream().map(Tag::snapshot));
    }

    private static boolean copySchema(TableHandle from, TableHandle to, long id) {
        return to.io()
                .createIfAbsent(
                        to.paths().schemas().file(id),
                        from.io().read(from.paths().schemas().file(id)));
    }

    private static SkiffException taken(String name) {
        return new SkiffException(ErrorCode.ALREADY_EXISTS, "The branch '" + name + "' already exists");
    }
}
