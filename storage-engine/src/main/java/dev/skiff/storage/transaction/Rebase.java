package dev.skiff.storage.transaction;

import dev.skiff.storage.commit.Conflicts;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.PendingFiles;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.scan.UnsortedFiles;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.BucketTest;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.NamedPartitions;
import dev.skiff.storage.write.Renumbering;
import dev.skiff.storage.write.route.BucketCounts;
import dev.skiff.storage.write.route.HashIndex;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Moves a draft onto a newer state of its table, so that committing it there has the effect of having run last. What
 * the transaction read is not its concern.
 */
final class Rebase {
    private static final int LEAST_GAP_SHIFT = 4;
    private static final int MOST_GAP_SHIFT = 20;

    private final Draft draft;
    private final TableState latest;
    private final TableSchema schema;
    private final Comparator<BinaryRow> keyOrder;
    private final Conflicts conflicts;
    private final boolean keysAreApart;
    private final int lostRaces;
    private final TaskContext context;

    /**
     * The latest state must have the draft's schema.
     *
     * @param keysAreApart whether it is known that nobody has written a key of the draft's meanwhile
     */
    Rebase(
            Draft draft,
            TableState latest,
            Conflicts conflicts,
            boolean keysAreApart,
            int lostRaces,
            TaskContext context) {
        this.draft = draft;
        this.latest = latest;
        this.schema = latest.schema();
        this.conflicts = conflicts;
        this.keysAreApart = keysAreApart;
        this.keyOrder = BinaryRow.comparator(schema.keyType().types());
        this.lostRaces = lostRaces;
        this.context = context;
    }

    Draft run() {

        NamedPartitions cleared = draft.cleared();
        FileChanges inCleared = draft.changes().onlyIn(cleared);
        FileChanges elsewhere =
                Uncompaction.adapt(draft.changes().onlyIn(cleared.negate()), draft.base(), latest, conflicts, context);
        conflicts.checkRemovals(elsewhere);
        Draft moved = new Draft(latest, cleared.removal(latest, context), cleared);
        FileChanges replacements =
                new FileChanges(inCleared.added(), List.of(), inCleared.changelog(), inCleared.addedIndex(), List.of());
        if (schema.bucketMode() == BucketMode.CROSS_PARTITION && !keysAreApart && mayKeysHaveMoved()) {
            List<ManifestEntry> files = draft.changes().added();
            return new Replay(moved, gap(files), context).deletesFirst(files);
        }
        moved = moved.with(replacements);
        if (schema.bucketMode() == BucketMode.UNAWARE || schema.bucketMode() == BucketMode.CROSS_PARTITION) {
            return moved.with(elsewhere);
        }
        Map<BucketId, List<ManifestEntry>> theirs = filesBeside(elsewhere);
        return schema.hasPrimaryKey() ? placeKeyed(moved, elsewhere, theirs) : moved.with(placeLast(elsewhere, theirs));
    }

    /** Whether others may have written a key of the draft, in any partition. */
    private boolean mayKeysHaveMoved() {
        try {
            return conflicts.changedFiles().stream()
                    .anyMatch(other -> draft.changes().added().stream().anyMatch(own -> overlap(own, other)));
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.CONFLICT) {
                throw e;
            }
            return true;
        }
    }

    /** The latest files of the partitions that the changes touch. */
    private Map<BucketId, List<ManifestEntry>> filesBeside(FileChanges changes) {
        List<ManifestEntry> files =
                NamedPartitions.holding(schema, changes.buckets()).liveFiles(latest, context);
        Map<BinaryRow, Integer> bucketCounts = new HashMap<>();
        changes.added().forEach(entry -> bucketCounts.put(entry.partition(), entry.totalBuckets()));
        if (schema.bucketMode() == BucketMode.FIXED
                && PendingFiles.without(files).stream()
                        .anyMatch(entry -> entry.totalBuckets()
                                != bucketCounts.getOrDefault(entry.partition(), entry.totalBuckets()))) {
            throw Conflicts.conflict(latest, "another writer changed the number of its buckets");
        }
        return FileScan.byBucket(files);
    }

    /** Puts an append table's new files after all others. Only its manifests hold sequence numbers. */
    private FileChanges placeLast(FileChanges changes, Map<BucketId, List<ManifestEntry>> theirs) {
        Map<BucketId, List<ManifestEntry>> removed = FileScan.byBucket(changes.removed());
        List<ManifestEntry> added = new ArrayList<>();
        FileScan.byBucket(changes.added()).forEach((bucket, files) -> {
            long next = 1 + Renumbering.highest(theirs.getOrDefault(bucket, List.of()));
            List<ManifestEntry> inOrder = new ArrayList<>(files);
            inOrder.sort(Comparator.comparingLong(entry -> entry.file().minSequenceNumber()));
            for (ManifestEntry entry : inOrder) {
                long first = entry.file().minSequenceNumber();
                boolean rewritten = entry.file().source() == DataFile.Source.COMPACT
                        && removed.getOrDefault(bucket, List.of()).stream()
                                .anyMatch(old -> old.file().minSequenceNumber() <= first
                                        && first <= old.file().maxSequenceNumber());
                added.add(
                        rewritten
                                ? entry
                                : entry.withFile(entry.file()
                                        .withSequences(next, next + entry.file().rowCount() - 1)));
                next += rewritten ? 0 : entry.file().rowCount();
            }
        });
        return new FileChanges(added, changes.removed(), List.of(), changes.addedIndex(), changes.removedIndex());
    }

    /** Keeps the buckets whose records still win and are still in the right place, and writes the others again. */
    private Draft placeKeyed(Draft moved, FileChanges changes, Map<BucketId, List<ManifestEntry>> theirs) {
        Map<BucketId, List<ManifestEntry>> ours = FileScan.byBucket(changes.added());
        Set<BucketId> stale = new HashSet<>();
        Map<BinaryRow, Integer> counts = schema.bucketMode() == BucketMode.POSTPONE
                ? BucketCounts.shownBy(
                        theirs.values().stream().flatMap(List::stream).toList())
                : Map.of();
        ours.forEach((bucket, files) -> {
            if (PendingFiles.isPending(files.get(0))) {
                return;
            }
            // Of two writers that each chose a number of buckets for a new partition, the second takes that of the
            // first.
            int count = files.get(0).totalBuckets();
            boolean recounted = counts.getOrDefault(bucket.partition(), count) != count;
            if (recounted && keysAreApart) {
                throw Conflicts.conflict(latest, "another writer chose the number of its buckets");
            }
            if (recounted || (!keysAreApart && isOutranked(files, theirs.getOrDefault(bucket, List.of())))) {
                stale.add(bucket);
            }
        });
        List<FileChanges> kept = new ArrayList<>();
        if (schema.bucketMode() == BucketMode.DYNAMIC) {
            ours.keySet().stream()
                    .collect(Collectors.groupingBy(BucketId::partition))
                    .forEach(new IndexMerge(stale, kept)::add);
        }
        BucketTest isStale = stale::contains;
        FileChanges valid = changes.onlyIn(isStale.negate());
        kept.add(FileChanges.ofData(valid.added(), List.of()).withChangelog(valid.changelog()));
        Replay replay = new Replay(moved.with(FileChanges.union(kept)), gap(isStale.files(changes.added())), context);
        return replay.inRounds(changes.onlyIn(isStale));
    }

    /** Carries the draft's hashes over into the latest index, a partition at a time. */
    private final class IndexMerge {
        private final HashIndex current = new HashIndex(latest);
        private final Set<BucketId> stale;
        private final List<FileChanges> results;
        private @Nullable HashIndex own;

        IndexMerge(Set<BucketId> stale, List<FileChanges> results) {
            this.stale = stale;
            this.results = results;
        }

        void add(BinaryRow partition, List<BucketId> buckets) {
            try {
                own = own == null ? new HashIndex(draft.state()) : own;
                current.adopt(own, partition, buckets).ifPresentOrElse(results::add, () -> stale.addAll(buckets));
            } catch (SkiffException e) {
                if (e.code() != ErrorCode.FILE_NOT_FOUND) {
                    throw e;
                }
                // The index that the draft started from has expired, but the keys can be routed afresh.
                stale.addAll(buckets);
            }
        }
    }

    /** Whether a record of theirs may have a key of ours and at least its sequence number. */
    private boolean isOutranked(List<ManifestEntry> ours, List<ManifestEntry> theirs) {
        return ours.stream()
                .anyMatch(own -> theirs.stream()
                        .anyMatch(other ->
                                other.file().maxSequenceNumber() >= own.file().minSequenceNumber()
                                        && overlap(own, other)));
    }

    private boolean overlap(ManifestEntry own, ManifestEntry other) {
        if (UnsortedFiles.isUnsorted(schema, other)) {
            return true;
        }
        return keyOrder.compare(other.file().minKey(), own.file().maxKey()) <= 0
                && keyOrder.compare(own.file().minKey(), other.file().maxKey()) <= 0;
    }

    /**
     * Room for the records that others commit while these files are rewritten. Without it a large write would never get
     * past a stream of small ones.
     */
    private long gap(List<ManifestEntry> files) {
        return Section.storedRows(files) << Math.min(MOST_GAP_SHIFT, LEAST_GAP_SHIFT + lostRaces);
    }
}
