package dev.skiff.storage.maintain;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.NamedFiles;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.snapshot.TagStore;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The snapshots that a rollback or the deletion of a branch has removed. A query may still be reading one, so its files
 * stay for a while, and a copy of it in the table's folder {@code .dropped} tells a later expiry which they are. The copy
 * holds nothing: it only names candidates. One whose rows a consumer has yet to take back stays until it has.
 */
final class Dropped {
    private static final String BRANCH_PREFIX = ".dropped-";

    private final TableHandle table;
    private final NamedFiles files;
    private final TagStore copies;

    Dropped(TableHandle table) {
        this.table = table;
        this.files = new NamedFiles(table.paths().root().resolve(".dropped"), "snapshot-");
        this.copies = new TagStore(table.io(), files);
    }

    /** Notes a snapshot that is about to be removed. */
    void add(Snapshot snapshot) {
        copies.publish(new Tag(snapshot.deltaManifestList().fileName(), snapshot, null, null));
    }

    void discard(TableHandle branch) {
        try {
            Branches.contents(branch).forEach(this::add);
        } catch (SkiffException e) {
            // A damaged branch must be deletable. Its files are then orphans.
            if (e.code() != ErrorCode.CORRUPT_FILE) {
                throw e;
            }
        }
        Location folder = branch.paths().branchRoot();
        table.io().discard(folder, folder.parent().resolve(BRANCH_PREFIX + UUID.randomUUID()));
    }

    List<Snapshot> snapshots() {
        return copies.all().stream().map(Tag::snapshot).toList();
    }

    /** Deletes the unused files of the snapshots that were dropped before a time. */
    Freed sweep(TableSchema schema, long beforeMillis, TaskContext context) {
        List<Tag> due = new ArrayList<>();
        for (FileStatus file : droppedBefore(beforeMillis)) {
            copies.find(file.location().name().substring(files.prefix().length()))
                    .ifPresent(due::add);
        }
        if (due.isEmpty()) {
            return Freed.NOTHING;
        }
        try {
            Candidates candidates = new Candidates(table, schema, context);
            candidates.mayBeRolledBack();
            due.forEach(copy -> candidates.addAll(copy.snapshot()));
            return candidates.deleteUnusedAndCount();
        } finally {
            // One that cannot be read must not fail every later expiry.
            forget(beforeMillis);
        }
    }

    /** Removes the copies from before a time, and the folders of branches whose deletion was interrupted. */
    void forget(long beforeMillis) {
        droppedBefore(beforeMillis).forEach(file -> table.io().delete(file.location()));
        Location branches = table.paths().branches().folder();
        table.io().names(branches).stream()
                .filter(name -> name.startsWith(BRANCH_PREFIX))
                .forEach(name -> table.io().deleteTree(branches.resolve(name)));
    }

    private List<FileStatus> droppedBefore(long millis) {
        List<FileStatus> old = table.io().list(files.folder()).stream()
                .filter(file ->
                        file.modifiedMillis() < millis && file.location().name().startsWith(files.prefix()))
                .toList();
        Set<Location> held = old.isEmpty()
                ? Set.of()
                : Branches.all(table).stream()
                        .flatMap(branch -> branch.consumers().held().stream())
                        .map(snapshot -> files.file(snapshot.deltaManifestList().fileName()))
                        .collect(Collectors.toSet());
        return old.stream().filter(file -> !held.contains(file.location())).toList();
    }
}
