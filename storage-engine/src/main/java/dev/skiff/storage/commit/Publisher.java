package dev.skiff.storage.commit;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.NotAttemptedException;
import dev.skiff.storage.snapshot.CommitOutcome;
import dev.skiff.storage.snapshot.CommitOutcome.Known;
import dev.skiff.storage.snapshot.Delta;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotFiles;
import dev.skiff.storage.snapshot.SnapshotNotes;
import dev.skiff.storage.snapshot.StreamingJob;
import dev.skiff.storage.snapshot.TableHandle;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The commit point of a {@link FileHistory}, and finding out what came of it.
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

    private final TableHandle store;
    private final SnapshotFiles snapshots;
    private final @Nullable Snapshot parent;
    private final Snapshot snapshot;
    private final Delta delta;

    Publisher(TableHandle store, SnapshotFiles snapshots, @Nullable Snapshot parent, Snapshot snapshot, Delta delta) {
        this.store = store;
        this.snapshots = snapshots;
        this.parent = parent;
        this.snapshot = snapshot;
        this.delta = delta;
    }

    CommitOutcome publish() {
        if (snapshots.exists(snapshot.id()) || !(parent == null ? isSameTable() : hasParent())) {
            return Known.LOST;
        }
        boolean created = false;
        SkiffException failure = null;
        try {
            created = snapshots.store(snapshot);
        } catch (NotAttemptedException e) {
            throw e;
        } catch (SkiffException e) {
            failure = e;
        }
        CommitOutcome outcome = inquire(created, failure);
        if (outcome == Known.COMMITTED) {
            snapshots.hintLatest(snapshot.id());
        } else if (outcome == Known.LOST && failure != null && !snapshots.exists(snapshot.id())) {
            throw failure;
        }
        return outcome;
    }

    private CommitOutcome inquire(boolean created, @Nullable SkiffException failure) {
        for (int inquiry = 1; ; inquiry++) {
            try {
                return hasLanded(created, failure) ? Known.COMMITTED : Known.LOST;
            } catch (SkiffException e) {
                if (inquiry == INQUIRIES) {
                    return new CommitOutcome.Unknown(e);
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
            return snapshots
                    .find(snapshot.id() + 1)
                    .filter(delta::isInheritedBy)
                    .isPresent();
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
        if (delta.showsIn(snapshots.byId(later.get(0)))) {
            return true;
        }
        // Expiry goes from old to new, so it cannot have taken the successor and left this one.
        if (later.get(0) == snapshot.id() + 1 || isOursThere()) {
            return false;
        }
        throw new SkiffException(ErrorCode.COMMIT_UNKNOWN, "The snapshots that would tell have expired");
    }

    private List<Long> laterIds(List<Long> ids) {
        return ids.stream().filter(id -> id > snapshot.id()).toList();
    }

    private boolean hasParent() {
        return parent != null && snapshots.find(parent.id()).equals(Optional.of(parent));
    }

    private boolean isSameTable() {
        return store.schemas().isSameTable(delta.parentSchema());
    }

    private boolean isOursThere() {
        return snapshots.find(snapshot.id()).filter(this::isOurs).isPresent();
    }

    private boolean isOurs(Snapshot found) {
        return found.commitUser().equals(snapshot.commitUser());
    }
}
