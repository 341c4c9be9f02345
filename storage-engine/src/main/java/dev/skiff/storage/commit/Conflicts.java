package dev.skiff.storage.commit;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.RowRanges;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestStore;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.scan.ColumnChanges;
import dev.skiff.storage.scan.FileFilter;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.SnapshotNotes;
import dev.skiff.storage.snapshot.SnapshotStore;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.write.BucketTest;
import dev.skiff.storage.write.FileChanges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the state that a change was worked out on with the latest one. Each check throws CONFLICT or passes. */
public final class Conflicts {
    private final TableState base;
    private final TableState latest;
    private final TaskContext context;
    private @Nullable Commits commits;

    /**
     * What was committed between the two states.
     *
     * @param files those whose rows came, went or were masked
     * @param onlyAdded whether they all came
     * @param blind whether they all came from commits that had read nothing of the table
     */
    private record Commits(List<ManifestEntry> files, boolean onlyAdded, boolean blind) {}

    public Conflicts(TableState base, TableState latest, TaskContext context) {
        this.base = base;
        this.latest = latest;
        this.context = context;
    }

    public static SkiffException conflict(TableState state, String reason) {
        return new SkiffException(
                ErrorCode.CONFLICT,
                "Cannot commit to " + state.store().name() + ": meanwhile " + reason
                        + ". Nothing was changed; try again");
    }

    public static SkiffException expired(TableState state) {
        return conflict(state, "the snapshot that this transaction read has expired or was rolled back");
    }

    public boolean isSameSnapshot() {
        return Objects.equals(base.snapshot(), latest.snapshot());
    }

    /** Checks that no other writer has changed a row that one of the scans, given by their predicates, could return. */
    public void checkReads(List<Predicate> scans) {
        checkHiddenRows(scans);
        if (hasChanged(scans)) {
            throw changedRows();
        }
    }

    /** Rows on a hidden level 0 were committed before the scans, which could not see them yet. */
    public void checkHiddenRows(List<Predicate> scans) {
        if (mayHaveMissed(scans)) {
            throw changedRows();
        }
    }

    /** Whether the base has rows on a hidden level 0 that one of the scans could return once they show. */
    public boolean mayHaveMissed(List<Predicate> scans) {
        return !scans.isEmpty()
                && base.schema().hidesLevel0()
                && mayMatch(scans, unlessExpired(() -> base.level0Files(context)));
    }

    /** Whether other writers have changed a row that one of the scans could return. */
    public boolean hasChanged(List<Predicate> scans) {
        if (scans.isEmpty() || !mayMatch(scans, changedFiles())) {
            return false;
        }
        // Under data evolution, statistics count only where the files are all that their rows have.
        TableState view = latest.withSchema(base.schema());
        return !commits().onlyAdded()
                || scans.stream()
                        .anyMatch(scan -> !new FileFilter(view, scan)
                                .matching(changedFiles())
                                .isEmpty());
    }

    /** Checks that the others' commits would have been the same after these changes: plain inserts, of other keys. */
    public void checkCouldHaveGoneFirst(FileChanges changes) {
        if (!commits().blind() || sharesKeys(changes)) {
            throw changedRows();
        }
    }

    /** Whether other writers have written a key that the changes write. It reads the keys of their files. */
    public boolean sharesKeys(FileChanges changes) {
        if (!base.schema().hasPrimaryKey()) {
            return false;
        }
        BucketMode mode = base.schema().bucketMode();
        BucketReader reader = new BucketReader(latest, context);
        Map<BucketId, List<ManifestEntry>> ours = FileScan.byBucket(changes.added());
        return unlessExpired(() -> FileScan.byBucket(changedFiles()).entrySet().stream()
                .anyMatch(theirs -> {
                    BucketId bucket = theirs.getKey();
                    List<List<ManifestEntry>> candidates = ours.entrySet().stream()
                            .filter(own -> mode == BucketMode.CROSS_PARTITION
                                    || own.getKey().equals(bucket)
                                    || (mode == BucketMode.DYNAMIC
                                            && own.getKey().partition().equals(bucket.partition())))
                            .map(Map.Entry::getValue)
                            .toList();
                    return !candidates.isEmpty() && hasKeyOf(theirs.getValue(), candidates, reader);
                }));
    }

    /** The files that other writers have added, if that and compacting is all that they did. */
    public Optional<List<ManifestEntry>> onlyAdditions() {
        return commits().onlyAdded() ? Optional.of(changedFiles()) : Optional.empty();
    }

    /** Checks that the files which the changes remove or mask are still there, with the same deletion vectors. */
    public void checkRemovals(FileChanges changes) {
        checkRowIds(changes);
        Set<String> needed = new HashSet<>();
        changes.addedIndex().forEach(entry -> entry.vectors().forEach(range -> needed.add(range.dataFileName())));
        if (isSameSnapshot() || (needed.isEmpty() && changes.removed().isEmpty())) {
            return;
        }
        changes.added().forEach(entry -> needed.remove(entry.file().fileName()));
        Set<ManifestEntry.Identity> missing =
                changes.removed().stream().map(ManifestEntry::identity).collect(Collectors.toSet());
        Set<BucketId> buckets = changes.buckets();
        for (ManifestEntry entry : latest.liveFiles(buckets, context)) {
            missing.remove(entry.identity());
            needed.remove(entry.file().fileName());
        }
        if (!missing.isEmpty() || !needed.isEmpty()) {
            throw conflict(latest, "another writer replaced files that this one changes");
        }
        BucketTest touched = buckets::contains;
        if (!vectorFiles(base, touched).equals(vectorFiles(latest, touched))) {
            throw conflict(latest, "another writer deleted rows from the same files");
        }
    }

    /** Under data evolution, checks that files for old rows still line up with the others, and that those rows have their ids. */
    private void checkRowIds(FileChanges changes) {
        List<ManifestEntry> placed = changes.added().stream()
                .filter(entry -> entry.file().firstRowId() != null)
                .toList();
        if (placed.isEmpty() || isSameSnapshot() || !RowTracking.spreadsRows(base.schema())) {
            return;
        }
        List<ManifestEntry> live = latest.liveFiles(FileScan.byBucket(placed).keySet(), context);
        List<ManifestEntry> after = FileChanges.ofData(live, List.of())
                .then(FileChanges.ofData(placed, changes.removed()))
                .added();
        if (!RowRanges.difference(RowSource.idsOf(placed), RowSource.idsOf(live))
                        .isEmpty()
                || !RowSource.overlapping(after).stream().allMatch(RowSource::linesUp)) {
            throw conflict(latest, "another writer regrouped or renumbered rows that this one changes");
        }
    }

    /**
     * Checks a compaction. Where it merged runs, the buckets may have gained files on level 0 and must otherwise be as
     * they were: it dropped deletes, chose its level and wrote its changelog on that footing.
     *
     * @param seen all the files that the compacted buckets had
     */
    public void checkCompaction(FileChanges changes, List<ManifestEntry> seen) {
        checkRemovals(changes);
        if (isSameSnapshot() || !base.schema().hasPrimaryKey()) {
            return;
        }
        Set<BucketId> buckets = changes.buckets();
        BucketTest touched = buckets::contains;
        List<ManifestEntry> before = touched.files(seen);
        long lifted = before.stream()
                .mapToLong(entry -> entry.file().level())
                .filter(level -> level > 0)
                .count();
        List<ManifestEntry> now = latest.liveFiles(buckets, context);
        Set<ManifestEntry.Identity> live =
                now.stream().map(ManifestEntry::identity).collect(Collectors.toSet());
        if (!before.stream().allMatch(entry -> live.contains(entry.identity()))
                || now.stream().filter(entry -> entry.file().level() > 0).count() != lifted) {
            throw conflict(latest, "another writer compacted the same bucket");
        }
    }

    /** The files whose rows came, went or were masked between the two states. */
    public List<ManifestEntry> changedFiles() {
        return commits().files();
    }

    private Commits commits() {
        if (commits == null) {
            commits = isSameSnapshot()
                    ? new Commits(List.of(), true, true)
                    : unlessExpired(() -> changedByCommits().orElseGet(() -> new Commits(difference(), false, false)));
        }
        return commits;
    }

    private <T> T unlessExpired(Supplier<T> work) {
        try {
            return work.get();
        } catch (SkiffException e) {
            throw e.code() == ErrorCode.FILE_NOT_FOUND && !isSameSnapshot() ? expired(latest) : e;
        }
    }

    private boolean mayMatch(List<Predicate> scans, List<ManifestEntry> files) {
        TableState view = latest.withSchema(base.schema());
        return !files.isEmpty()
                && scans.stream()
                        .map(scan -> new FileFilter(view, scan))
                        .anyMatch(filter -> files.stream().anyMatch(filter::mayMatch));
    }

    private static boolean hasKeyOf(List<ManifestEntry> files, List<List<ManifestEntry>> buckets, BucketReader reader) {
        try (BatchReader keys = reader.keys(files)) {
            for (Batch batch = keys.next(); batch != null; batch = keys.next()) {
                for (List<ManifestEntry> bucket : buckets) {
                    if (reader.lookup(bucket, batch).keyRows().length > 0) {
                        return true;
                    }
                }
            }
            return false;
        }
    }

    private SkiffException changedRows() {
        return conflict(latest, "another writer changed rows that this one had read");
    }

    /** Goes through the commits in between, to leave out the compactions; none if they are not all there. */
    private Optional<Commits> changedByCommits() {
        SnapshotStore snapshots = latest.store().snapshots();
        ManifestStore manifests = latest.store().manifests();
        Snapshot previous = base.snapshot();
        Snapshot last = latest.snapshot();
        if (last == null || (previous != null && !snapshots.find(previous.id()).equals(Optional.of(previous)))) {
            return Optional.empty();
        }
        List<ManifestEntry> changed = new ArrayList<>();
        boolean onlyAdded = true;
        boolean blind = true;
        for (long id = previous == null ? Snapshot.FIRST_ID : previous.id() + 1; id <= last.id(); id++) {
            context.checkCancelled();
            Snapshot next = snapshots.find(id).orElse(null);
            if (next == null) {
                return Optional.empty();
            }
            if (next.commitKind() != CommitKind.COMPACT && next.commitKind() != CommitKind.ANALYZE) {
                manifests.read(next.deltaManifestList()).forEach(manifest -> changed.addAll(manifests.read(manifest)));
                changed.addAll(newlyMasked(at(previous), at(next)));
                onlyAdded &= next.commitKind() == CommitKind.APPEND;
                blind &= SnapshotNotes.of(next)
                        .filter(SnapshotNotes::afterReading)
                        .isEmpty();
            }
            previous = next;
        }
        onlyAdded &= changed.stream().allMatch(ManifestEntry::isAdd) && !updatesColumns(changed);
        return Optional.of(new Commits(changed, onlyAdded, onlyAdded && blind));
    }

    /** Under data evolution, an APPEND may bring new values for old rows, or for those of another APPEND. */
    private boolean updatesColumns(List<ManifestEntry> added) {
        return RowTracking.spreadsRows(base.schema())
                && (added.stream().anyMatch(entry -> ColumnChanges.hasOldRows(entry.file(), base.snapshot()))
                        || RowSource.overlapping(added).stream()
                                .anyMatch(group -> group.stream()
                                        .anyMatch(entry -> entry.file().maxSequenceNumber()
                                                != group.get(0).file().maxSequenceNumber())));
    }

    private List<ManifestEntry> difference() {
        Map<ManifestEntry.Identity, ManifestEntry> files = new HashMap<>();
        base.liveFiles(context).forEach(entry -> files.put(entry.identity(), entry));
        for (ManifestEntry entry : latest.liveFiles(context)) {
            if (files.remove(entry.identity()) == null) {
                files.put(entry.identity(), entry);
            }
        }
        return Stream.concat(files.values().stream(), newlyMasked(base, latest).stream())
                .toList();
    }

    private List<ManifestEntry> newlyMasked(TableState before, TableState after) {
        if (!after.schema().hasDeletionVectors()) {
            return List.of();
        }
        Set<IndexEntry> old = vectorFiles(before, bucket -> true);
        Set<IndexEntry> now = vectorFiles(after, bucket -> true);
        Set<BucketId> changed = Stream.concat(old.stream(), now.stream())
                .filter(entry -> old.contains(entry) != now.contains(entry))
                .map(IndexEntry::bucketId)
                .collect(Collectors.toSet());
        return after.liveFiles(changed, context).stream()
                .filter(entry -> before.deletedRows(entry) != after.deletedRows(entry))
                .toList();
    }

    private TableState at(@Nullable Snapshot snapshot) {
        return new TableState(latest.store(), latest.schema(), snapshot);
    }

    private static Set<IndexEntry> vectorFiles(TableState state, BucketTest buckets) {
        return buckets.index(state.indexEntries()).stream()
                .filter(IndexEntry::isDeletionVectors)
                .collect(Collectors.toSet());
    }
}
