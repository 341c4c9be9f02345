package dev.skiff.storage.transaction;

import dev.skiff.storage.commit.Conflicts;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.write.BucketTest;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.file.RollingWriter;
import dev.skiff.storage.write.file.TableOutput;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Saves a change of an append table's rows from a compaction that has meanwhile joined some of its files with new ones. The
 * joined files go, and those of their inputs that the change does not replace are copied. Without this a long UPDATE would
 * never get past a stream of small inserts.
 */
final class Uncompaction {
    private static final long FEW_ROWS = 100_000;

    private Uncompaction() {}

    /** The changes as they apply to the latest state; the same if they need no help, or running them again costs less. */
    static FileChanges adapt(
            FileChanges changes, TableState base, TableState latest, Conflicts conflicts, TaskContext context) {
        if (changes.removed().isEmpty()
                || base.schema().bucketMode() != BucketMode.UNAWARE
                || base.schema().hasDeletionVectors()
                || RowTracking.spreadsRows(base.schema())) {
            return changes;
        }
        Set<BucketId> buckets =
                changes.removed().stream().map(ManifestEntry::bucketId).collect(Collectors.toSet());
        List<ManifestEntry> live = latest.liveFiles(buckets, context);
        if (without(changes.removed(), live).isEmpty()
                || conflicts.onlyAdditions().isEmpty()) {
            return changes;
        }
        BucketTest touched = buckets::contains;
        List<ManifestEntry> wanted = new ArrayList<>(without(base.liveFiles(buckets, context), changes.removed()));
        wanted.addAll(touched.files(conflicts.changedFiles()));
        List<ManifestEntry> joined = without(wanted, live);
        if (Section.storedRows(joined) > Math.max(Section.storedRows(changes.removed()), FEW_ROWS)) {
            return changes;
        }
        List<ManifestEntry> added = new ArrayList<>(changes.added());
        context.map(joined, file -> copy(file, latest, context)).forEach(added::addAll);
        return FileChanges.ofData(added, without(live, wanted));
    }

    /** The file itself cannot come back: Paimon's expiry would delete it for having been replaced. */
    private static List<ManifestEntry> copy(ManifestEntry file, TableState state, TaskContext context) {
        try (BatchReader rows = new BucketReader(state, context).rows(file);
                RollingWriter copies = new TableOutput(state.store(), state.schema())
                        .rewrittenFiles(file, 0, context)
                        .numberedFrom(file.file().minSequenceNumber())) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                copies.write(batch);
            }
            return copies.finish();
        }
    }

    private static List<ManifestEntry> without(List<ManifestEntry> files, List<ManifestEntry> others) {
        return FileChanges.ofData(files, List.of())
                .then(FileChanges.ofData(List.of(), others))
                .added();
    }
}
