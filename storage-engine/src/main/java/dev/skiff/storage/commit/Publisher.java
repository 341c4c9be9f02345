package dev.skiff.storage.commit;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.manifest.ManifestStore;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotNotes;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.snapshot.StreamingJob;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.write.FileChanges;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The commit point, and finding out what came of it.
 *
 * <p>Creating the snapshot file is not yet proof of a commit. A writer that stalls can find its id free because others
 * have used and expired it, rolled the table back, or dropped it; its file is then a stray that no reader follows. All of
 * these remove the parent, so a parent that is still there afterwards is the proof.
 *
 * <p>Paimon looks for the file and then renames its own over it, so where another engine has committed lately the snapshot is
 * read again once such a rename must have ended.
 */
final class Publisher {
    private static final int INQUIRIES = 5;
    private static final Duration LOCAL_RENAME = Duration.ofMillis(20);
    private static final Duration REMOTE_RENAME = Duration.ofSeconds(1);

    private final Attempt attempt;
    private final TableHandle store;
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
        if (mayBeReplaced() && isReplaced()) {
            // A writer that built on ours before that has either withdrawn by now, or kept our change in the history.
            awaitRename();
            return snapshots.find(snapshot.id() + 1).filter(this::inherits).isPresent();
        }
        if (hasParent() || isInHistory()) {
            return true;
        }
        if (isOursThere()) {
            snapshots.delete(snapshot.id());
        }
        return false;
    }

    /** HDFS refuses a rename onto a file. */
    private boolean mayBeReplaced() {
        return !store.paths().root().path().startsWith("hdfs:")
                && SnapshotNotes.of(snapshot)
                        .filter(notes -> StreamingJob.isLately(notes.others().lastCommitMillis()))
                        .isPresent();
    }

    private boolean isReplaced() {
        awaitRename();
        return snapshots.find(snapshot.id()).filter(found -> !isOurs(found)).isPresent();
    }

    private void awaitRename() {
        long end = System.nanoTime() + (store.paths().root().isRemote() ? REMOTE_RENAME : LOCAL_RENAME).toNanos();
        while (end - System.nanoTime() > 0) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
    }

    /** Whether the later snapshot has a manifest or a data file of this one. */
    private boolean inherits(Snapshot later) {
        ManifestStore manifests = store.manifests();
        List<ManifestFile> all = later.dataManifests(manifests);
        Set<ManifestEntry.Identity> added =
                attempt.changes().added().stream().map(ManifestEntry::identity).collect(Collectors.toSet());
        return all.stream().anyMatch(manifest -> attempt.manifests().contains(manifests.location(manifest.fileName())))
                || all.stream()
                        .flatMap(manifest -> manifests.read(manifest).stream())
                        .anyMatch(entry -> entry.isAdd() && added.contains(entry.identity()));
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
        if (inherits(later)) {
            return true;
        }
        if (!changes.added().isEmpty()) {
            return false;
        }
        ManifestStore manifests = store.manifests();
        Set<ManifestEntry.Identity> named = new HashSet<>();
        Set<ManifestEntry.Identity> deleted = new HashSet<>();
        for (ManifestFile manifest : later.dataManifests(manifests)) {
            manifests.read(manifest).forEach(entry -> (entry.isAdd() ? named : deleted).add(entry.identity()));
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
