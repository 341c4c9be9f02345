package dev.skiff.storage.maintain;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.snapshot.Revisions;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A server rolls back and fast-forwards in Paimon's way, which deletes at once and spares neither branches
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

    /** Why the server must not put the branch's history, which starts at the given snapshot, in the place of the table's. */
    static Optional<SkiffException> againstFastForward(TableHandle target, TableHandle source, Snapshot start) {
        String cannot = "Cannot fast-forward " + target.key() + " to the branch '"
                + source.paths().branch() + "': ";
        Map<String, Snapshot> brought =
                source.tags().all().stream().collect(Collectors.toMap(Tag::name, Tag::snapshot));
        List<String> lost = target.tags().all().stream()
                .filter(tag -> (tag.snapshot().id() >= start.id() || brought.containsKey(tag.name()))
                        && !tag.snapshot().equals(brought.get(tag.name())))
                .map(Tag::name)
                .toList();
        if (!lost.isEmpty()) {
            return Optional.of(new SkiffException(
                    ErrorCode.NOT_EMPTY, cannot + "its catalog would remove the tags " + lost + ". Delete them first"));
        }
        // The table's older snapshots would stay, behind a gap or before files that they do not lead to.
        if (target.snapshots().earliestId().orElse(start.id()) < start.id()
                && !target.snapshots().find(start.id()).equals(Optional.of(start))) {
            return Optional.of(
                    new SkiffException(
                            ErrorCode.UNSUPPORTED,
                            cannot
                                    + "it has another schema, and the snapshot at which they parted has expired from it, so its"
                                    + " catalog cannot join the two. Copy its rows with CREATE OR REPLACE TABLE ... AS SELECT"));
        }
        return Optional.empty();
    }
}
