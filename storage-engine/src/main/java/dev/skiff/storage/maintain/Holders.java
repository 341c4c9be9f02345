package dev.skiff.storage.maintain;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableStore;
import dev.skiff.storage.snapshot.Tag;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Collects the files that must stay because a snapshot, a tag or a kept changelog needs them. Unlike Paimon's expiry it
 * looks at every branch, since branches share files.
 */
final class Holders {
    private static final int MAX_ATTEMPTS = 20;

    private final FileSet needed;
    private final boolean withDataFiles;

    /** Finding the live data files means reading every manifest, so it is done only when one might be deleted. */
    Holders(FileSet needed, boolean withDataFiles) {
        this.needed = needed;
        this.withDataFiles = withDataFiles;
    }

    /** Everything that any branch of the table needs. */
    void addAll(TableStore store) {
        addHistory(store);
        addAllButHistoryOf(store);
    }

    /**
     * Everything but the snapshots and changelogs of the given branch. Every tag is read, not only the nearest: after a
     * fast-forward that one may be of another line than an older one.
     */
    void addAllButHistoryOf(TableStore store) {
        List<String> branches = new ArrayList<>(store.branchNames());
        branches.add(TablePaths.MAIN_BRANCH);
        for (String name : branches) {
            TableStore branch = store.onBranch(name);
            for (Tag tag : branch.tags().all()) {
                read(
                        () -> addState(tag.snapshot()),
                        () -> branch.tags().find(tag.name()).isPresent());
            }
            if (!name.equals(store.paths().branch())) {
                addHistory(branch);
            }
        }
    }

    private void addHistory(TableStore branch) {
        // Were the snapshots to expire under the reader, the ones that took over their files would go unseen.
        for (int attempt = 1; !addSnapshots(branch); attempt++) {
            if (attempt == MAX_ATTEMPTS) {
                throw new SkiffException(
                        ErrorCode.CONFLICT,
                        "The snapshots of " + branch.name() + " expire faster than they can be read");
            }
        }
        for (Snapshot expired : branch.changelogs().all()) {
            FileSet.unlessGone(() -> needed.addChangelog(expired));
            // Without a changelog producer, the files that a snapshot added are its changelog.
            FileSet.unlessGone(() -> {
                needed.addMetadata(expired);
                needed.addNewFiles(expired);
            });
        }
    }

    /** Returns false if the newest snapshot expired before it was read. */
    private boolean addSnapshots(TableStore branch) {
        long lastRead = -1;
        List<Long> ids = branch.snapshots().ids();
        for (long id : ids) {
            Snapshot snapshot = branch.snapshots().find(id).orElse(null);
            boolean follows = lastRead == id - 1;
            if (snapshot != null
                    && read(
                            () -> addSnapshot(snapshot, follows),
                            () -> branch.snapshots().exists(id))) {
                lastRead = id;
            }
        }
        return ids.isEmpty() || lastRead == ids.get(ids.size() - 1);
    }

    private void addSnapshot(Snapshot snapshot, boolean followsTheLast) {
        if (followsTheLast && withDataFiles) {
            needed.addMetadata(snapshot);
            needed.addNewFiles(snapshot);
        } else {
            addState(snapshot);
        }
        // A snapshot that came from a tag may have lost its changelog, which tags do not hold.
        FileSet.unlessGone(() -> needed.addChangelog(snapshot));
    }

    private void addState(Snapshot snapshot) {
        needed.addMetadata(snapshot);
        if (withDataFiles) {
            needed.addLiveFiles(snapshot);
        }
    }

    /** A holder that has gone needs nothing. One that is there and lacks a file stops the upkeep. */
    private static boolean read(Runnable step, BooleanSupplier stillThere) {
        try {
            step.run();
            return true;
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.FILE_NOT_FOUND || stillThere.getAsBoolean()) {
                throw e;
            }
            return false;
        }
    }
}
