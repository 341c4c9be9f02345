package dev.skiff.storage.commit;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.ManifestStore;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.TableStore;
import dev.skiff.storage.write.FileChanges;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The commit point, and finding out what came of it.
 *
 * <p>Creating the snapshot file is not yet proof of a commit. A writer that stalls can find its id free because others
 * have used and expired it, rolled the table back, or dropped it; its file is then a stray that no reader follows. All of
 * these remove the parent, so a parent that is still there afterwards is the proof.
 */
final class Publisher {
    private static final int INQUIRIES = 5;

    private final Attempt attempt;
    private final TableStore store;
    private final SnapshotStore snapshots;
    private final Snapshot snapshot;

    Publisher(Attempt attempt) {
        this.attempt = attempt;
        this.store = attempt.parent().store();
        this.snapshots = store.snapshots();
        this.snapshot = attempt.snapshot();
    }

    /** False if another writer was first. After any exception but COMMIT_UNKNOWN the snapshot has not landed. */
    boolean publish() {
        if (snapshots.exists(snapshot.id()) || !(attempt.parent().snapshot() == null ? isSameTable() : hasParent())) {
            return false;
        }
        boolean created = false;
        SkiffException failure = null;
        try {
            created = snapshots.store(snapshot);
        } catch (SkiffException e) {
            failure = e;
        }
        boolean landed = inquire(created, failure);
        if (landed) {
            snapshots.hintLatest(snapshot.id());
        } else if (failure != null && !snapshots.exists(snapshot.id())) {
            throw failure;
        }
        return landed;
    }

    private boolean inquire(boolean created, @Nullable SkiffException failure) {
        for (int inquiry = 1; ; inquiry++) {
            try {
                return hasLanded(created, failure);
            } catch (SkiffException e) {
                if (inquiry == INQUIRIES) {
                    throw new SkiffException(
                            ErrorCode.COMMIT_UNKNOWN,
                            "The commit of snapshot " + snapshot.id() + " of " + store.name()
                                    + " may or may not have landed; look for the commit_user " + snapshot.commitUser()
                                    + " among its snapshots. " + e.getMessage(),
                            e);
                }
            }
        }
    }

    private boolean hasLanded(boolean created, @Nullable SkiffException failure) {
        if (!created) {
            // Even a refusal can be the answer to a repeated request whose first copy went through.
            Optional<Snapshot> found = snapshots.find(snapshot.id());
            if (found.isEmpty()) {
                return failure != null && hasLandedUnseen();
            }
            if (!isOurs(found.get())) {
                return false;
            }
            store.io().sync(List.of(snapshots.location(snapshot.id())));
        }
        if (hasParent() || isInHistory()) {
            return true;
        }
        if (isOursThere()) {
            snapshots.delete(snapshot.id());
        }
        return false;
    }

    /** After a failed request whose file is not there: it may have expired already or, on a remote store, still arrive. */
    private boolean hasLandedUnseen() {
        if (snapshots.location(snapshot.id()).isRemote()) {
            return hasLanded(snapshots.store(snapshot), null);
        }
        return !hasParent() && !laterIds(snapshots.ids()).isEmpty() && isInHistory();
    }

    /** Whether a snapshot without a parent is, or was, part of the table's history. */
    private boolean isInHistory() {
        List<Long> ids = snapshots.ids();
        List<Long> later = laterIds(ids);
        if (later.isEmpty()) {
            // A file that is gone went with its table or a rollback, which then came after the commit.
            return !isOursThere() || (ids.size() == 1 && isSameTable());
        }
        if (showsIn(snapshots.byId(later.get(0)))) {
            return true;
        }
        // Expiry goes from old to new, so it cannot have taken the successor and left this one.
        if (later.get(0) == snapshot.id() + 1 || isOursThere()) {
            return false;
        }
        throw new SkiffException(ErrorCode.COMMIT_UNKNOWN, "The snapshots that would tell have expired");
    }

    private boolean showsIn(Snapshot later) {
        FileChanges changes = attempt.changes();
        ManifestStore manifests = store.manifests();
        Set<ManifestEntry.Identity> named = new HashSet<>();
        Set<ManifestEntry.Identity> deleted = new HashSet<>();
        List<ManifestFile> all = later.dataManifests(manifests);
        if (all.stream().anyMatch(manifest -> attempt.manifests().contains(manifests.location(manifest.fileName())))) {
            return true;
        }
        for (ManifestFile manifest : all) {
            manifests.read(manifest).forEach(entry -> (entry.isAdd() ? named : deleted).add(entry.identity()));
        }
        if (!changes.added().isEmpty()) {
            return changes.added().stream().anyMatch(entry -> named.contains(entry.identity()));
        }
        // A commit without new data files has done its work if what it deletes is gone, whoever deleted it.
        named.removeAll(deleted);
        List<IndexEntry> index = manifests.readIndex(later.indexManifest());
        if (!index.containsAll(changes.addedIndex()) && later.commitKind() != CommitKind.APPEND) {
            throw new SkiffException(
                    ErrorCode.COMMIT_UNKNOWN, "A later commit has replaced the deletion vectors that would tell");
        }
        return index.containsAll(changes.addedIndex())
                && changes.removed().stream().noneMatch(entry -> named.contains(entry.identity()));
    }

    private List<Long> laterIds(List<Long> ids) {
        return ids.stream().filter(id -> id > snapshot.id()).toList();
    }

    private boolean hasParent() {
        Snapshot parent = attempt.parent().snapshot();
        return parent != null && snapshots.find(parent.id()).equals(Optional.of(parent));
    }

    private boolean isSameTable() {
        return SchemaCheck.isSameTable(store, attempt.parent().schema());
    }

    private boolean isOursThere() {
        return snapshots.find(snapshot.id()).filter(this::isOurs).isPresent();
    }

    private boolean isOurs(Snapshot found) {
        return found.commitUser().equals(snapshot.commitUser());
    }
}
