package dev.skiff.storage.transaction;

import dev.skiff.storage.commit.Conflicts;
import dev.skiff.storage.compact.Compacted;
import dev.skiff.storage.compact.Compactor;
import dev.skiff.storage.compact.Effort;
import dev.skiff.storage.compact.Level0;
import dev.skiff.storage.compact.MergeCheck;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.FileFilter;
import dev.skiff.storage.scan.PendingFiles;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.NamedPartitions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Places the rows that wait in {@link PendingFiles}: writes them into real buckets as if they were new. They then beat all that
 * was written there before, so a statement that reads rows to change them must first place those that it finds waiting.
 */
final class PendingRows {

    private PendingRows() {}

    /**
     * Places the pending ones among the files, and then compacts the buckets of all, for one commit.
     *
     * @param files all that some partitions have
     */
    static Compacted placeAndCompact(
            TableState state,
            List<ManifestEntry> files,
            Function<TableState, Compactor> compactors,
            TaskContext context) {
        List<ManifestEntry> pending = PendingFiles.in(files);
        if (pending.isEmpty()) {
            return compactors.apply(state).compactAndExpire(files);
        }
        Draft placed = SnapshotOrder.stamp(new Replay(Draft.on(state), 0, context).place(pending), context);
        MergeCheck.check(state, placed.changes(), context);
        Set<BucketId> buckets = new HashSet<>(Level0.buckets(files));
        buckets.addAll(placed.changes().buckets());
        TableState after = placed.state();
        Compacted compacted = compactors.apply(after).compactAndExpire(after.liveFiles(buckets, context));
        return new Compacted(placed.changes().then(compacted.changes()), compacted.expiredRecords());
    }

    /** Commits the placing of all that wait in the partitions where the given state has any; false if it has none. */
    static boolean placeCommitted(TableHandle store, TableState seen, TaskContext context) {
        List<ManifestEntry> waiting = PendingFiles.in(seen.liveFiles(context));
        if (waiting.isEmpty()) {
            return false;
        }
        NamedPartitions partitions = NamedPartitions.holding(seen.schema(), Level0.buckets(waiting));
        new Compaction(store, Map.of(), context).run((state, jobs) -> {
            List<ManifestEntry> files = partitions.liveFiles(state, context);
            for (JobPresence job : jobs) {
                if (!job.files(files).isEmpty()) {
                    throw job.refusal("change", "rows wait for their buckets, in which it counts on from its memory");
                }
            }
            return new Compaction.Work(
                    files,
                    () -> placeAndCompact(
                            state, files, placed -> Compactor.of(placed, Effort.AFTER_WRITE, context), context));
        });
        return true;
    }

    /** The draft with the rows that it has left pending itself in their buckets. */
    static Draft placeOwn(Draft draft, TaskContext context) {
        List<ManifestEntry> own = PendingFiles.in(draft.changes().added());
        return own.isEmpty() ? draft : new Replay(draft, 0, context).place(own);
    }

    /** Whether changes that place rows still fit: their buckets and numbers were chosen by the partitions' real files. */
    static boolean stillFit(FileChanges changes, TableState base, TableState latest, TaskContext context) {
        NamedPartitions partitions =
                NamedPartitions.holding(base.schema(), Level0.buckets(PendingFiles.in(changes.removed())));
        return realFiles(partitions, base, context).equals(realFiles(partitions, latest, context));
    }

    static Set<ManifestEntry.Identity> realFiles(NamedPartitions partitions, TableState state, TaskContext context) {
        return PendingFiles.without(partitions.liveFiles(state, context)).stream()
                .map(ManifestEntry::identity)
                .collect(Collectors.toSet());
    }

    /** Throws CONFLICT if rows that one of the scans could return have been placed, which looks like a mere compaction. */
    static void checkNonePlaced(
            TableState base, TableState latest, Conflicts conflicts, List<Predicate> scans, TaskContext context) {
        if (base.schema().bucketMode() != BucketMode.POSTPONE || scans.isEmpty() || conflicts.isSameSnapshot()) {
            return;
        }
        Predicate read = Predicate.or(scans);
        List<ManifestEntry> waited = new ArrayList<>(conflicts.changedFiles());
        try {
            waited.addAll(base.liveFiles(read, context));
        } catch (SkiffException e) {
            throw e.code() == ErrorCode.FILE_NOT_FOUND ? Conflicts.expired(latest) : e;
        }
        Set<ManifestEntry.Identity> live = latest.liveFiles(read, context).stream()
                .map(ManifestEntry::identity)
                .collect(Collectors.toSet());
        FileFilter filter = new FileFilter(base, read);
        if (PendingFiles.in(waited).stream()
                .anyMatch(file -> filter.mayMatch(file) && !live.contains(file.identity()))) {
            throw Conflicts.conflict(
                    latest, "rows that had waited for their buckets came among those that this one read");
        }
    }

    /** What the writer of inserted rows must know: that they do not show yet, or that older ones are going to beat them. */
    static Optional<String> warning(Draft draft, TaskContext context) {
        TableState base = draft.base();
        if (base.schema().bucketMode() != BucketMode.POSTPONE) {
            return Optional.empty();
        }
        List<ManifestEntry> added = draft.changes().added();
        if (added.stream().anyMatch(PendingFiles::isPending)) {
            return base.schema().mergesPendingOnRead()
                    ? Optional.empty()
                    : Optional.of("The new rows of " + base.store().name()
                            + " wait for their buckets, and show after sys.compact");
        }
        List<BinaryRow> partitions =
                added.stream().map(ManifestEntry::partition).toList();
        return PendingFiles.of(draft.state(), partitions, context).isEmpty()
                ? Optional.empty()
                : Optional.of("Other rows of " + base.store().name()
                        + " wait for their buckets, and will count as newer than these. To insert after them, call"
                        + " sys.compact first");
    }
}
