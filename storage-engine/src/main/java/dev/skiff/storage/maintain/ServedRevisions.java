package dev.skiff.storage.maintain;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.HistoryFiles;
import dev.skiff.storage.snapshot.Revisions;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.StreamingJobs;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.task.TaskContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Asks a server for a rollback or a fast-forward. It works in Paimon's way, which deletes at once and spares neither branches
 * nor tags, so whatever would lose one of those is refused first.
 */
final class ServedRevisions {
    private ServedRevisions() {}

    static void rollBack(Revisions server, TableHandle store, Snapshot latest, Snapshot target) {
        Set<Snapshot> doomed = Branches.contents(store)
                .filter(snapshot -> snapshot.id() > target.id())
                .collect(Collectors.toSet());
        for (TableHandle other : Branches.all(store)) {
            if (!other.paths().branch().equals(store.paths().branch())
                    && Branches.contents(other).anyMatch(doomed::contains)) {
                throw new SkiffException(
                        ErrorCode.NOT_EMPTY,
                        "Cannot roll " + store.key() + " back to snapshot " + target.id() + ": the branch '"
                                + other.paths().branch()
                                + "' has a later one of its snapshots, whose files the catalog may"
                                + " delete. Delete that branch first");
            }
        }
        String tag = store.snapshots().exists(target.id())
                ? null
                : store.tags().all().stream()
                        .filter(held -> held.snapshot().id() == target.id())
                        .map(Tag::name)
                        .findFirst()
                        .orElseThrow(() -> store.snapshots().missing(target.id()));
        server.rollBack(latest, target, tag);
    }

    static void fastForward(Revisions server, TableHandle target, TableHandle source, TaskContext context) {
        String branch = source.paths().branch();
        long from = HistoryFiles.of(source)
                .snapshots()
                .earliestId()
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.UNKNOWN_OBJECT, "The branch '" + branch + "' has no snapshot to fast-forward to"));
        Features.checkWritable(target.schemas().latest());
        Features.checkWritable(source.schemas().latest());
        StreamingJobs.of(target, context)
                .refuseIfRunning("fast-forward", "the job would go on from files that the table no longer has");
        Map<String, Snapshot> brought =
                source.tags().all().stream().collect(Collectors.toMap(Tag::name, Tag::snapshot));
        List<String> lost = target.tags().all().stream()
                .filter(tag -> (tag.snapshot().id() >= from || brought.containsKey(tag.name()))
                        && !tag.snapshot().equals(brought.get(tag.name())))
                .map(Tag::name)
                .toList();
        if (!lost.isEmpty()) {
            throw new SkiffException(
                    ErrorCode.NOT_EMPTY,
                    "Cannot fast-forward " + target.key() + " to the branch '" + branch
                            + "': its catalog would remove the tags " + lost + ". Delete them first");
        }
        // Otherwise the table's older snapshots would stay, behind a gap or under files that they do not lead to.
        Optional<Snapshot> start = source.snapshots().find(from);
        if (target.snapshots().earliestId().orElse(from) < from
                && !target.snapshots().find(from).equals(start)) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot fast-forward " + target.key() + " to the branch '" + branch
                            + "': the snapshot at which they"
                            + " parted has expired from the branch, and its catalog cannot join the two. Copy the rows with INSERT OVERWRITE");
        }
        context.checkCancelled();
        server.fastForward(branch);
    }
}
