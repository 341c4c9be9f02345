package dev.skiff.storage.transaction;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.MergeEngine;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.StreamingJob;
import dev.skiff.storage.snapshot.StreamingJobs;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.ChangelogProducer;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.Renumbering;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Which of a transaction's changes are safe beside the running jobs, and how. Of each bucket that it has open, a job keeps the
 * next sequence number, the files, the deletion vectors and the hash index in memory. {@code docs/flink-jobs.md} has the rules as a table.
 */
final class JobRules {
    /** A job that writes a bucket often commits to it within this time. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final Duration POLL = Duration.ofMillis(100);

    private final TableSchema schema;
    private final Set<String> warnings = new LinkedHashSet<>();
    private boolean renumbered;

    /** A refusal that the job's next commit may lift. */
    private static final class NoRoom extends SkiffException {
        private static final long serialVersionUID = 1L;
        private final long nextSnapshot;

        NoRoom(SkiffException refusal, long nextSnapshot) {
            super(refusal.code(), refusal.getMessage());
            this.nextSnapshot = nextSnapshot;
        }
    }

    JobRules(TableSchema schema) {
        this.schema = schema;
    }

    /** Whether the transaction's records have numbers that are no higher than those of stored ones. */
    boolean hasRenumbered() {
        return renumbered;
    }

    /** What the user is to be told once the commit has landed. */
    Set<String> warnings() {
        return warnings;
    }

    /** Runs work that may call {@link #admit}, and again for a short time while a key has its bucket's highest number. */
    static <T> T patiently(TableHandle store, Supplier<T> work, TaskContext context) {
        @Nullable Long deadline = null;
        while (true) {
            try {
                return work.get();
            } catch (NoRoom e) {
                deadline = deadline == null ? System.nanoTime() + PATIENCE.toNanos() : deadline;
                do {
                    if (System.nanoTime() - deadline > 0) {
                        throw e;
                    }
                    context.cancellation().sleep(POLL);
                } while (!store.snapshots().exists(e.nextSnapshot));
            }
        }
    }

    /**
     * Refuses changes that no numbering makes safe.
     *
     * @param lifts whether the commit is to be followed by a compaction that brings its rows into view
     */
    void check(List<JobPresence> jobs, FileChanges changes, boolean lifts, TaskContext context) {
        for (JobPresence job : jobs) {
            FileChanges held = changes.onlyIn(job);
            if (held.isEmpty()) {
                continue;
            }
            if (schema.hasPrimaryKey()) {
                checkKeyed(job, held, lifts, context);
            } else if (job.compacts()
                    && (!held.removed().isEmpty() || !held.addedIndex().isEmpty())) {
                checkAppend(job, context);
            }
        }
    }

    /** The draft, which is on the latest state, with numbers that the jobs' later rows will pass. */
    Draft admit(List<JobPresence> jobs, Draft draft, TaskContext context) {
        Draft admitted = draft;
        for (JobPresence job : jobs) {
            if (schema.hasPrimaryKey() && !job.job().onlyCompacts() && !SnapshotOrder.rules(schema)) {
                admitted = renumber(job, admitted, context);
            }
        }
        return admitted;
    }

    /** Notes the jobs that the rules were not applied to, since they have long been silent. */
    void noteSilent(StreamingJobs jobs, TaskContext context) {
        boolean countsRecords = schema.hasPrimaryKey() && schema.bucketMode() != BucketMode.POSTPONE;
        for (StreamingJob job : countsRecords ? jobs.unfinished() : List.<StreamingJob>of()) {
            if (!StreamingJob.isLately(job.millis())) {
                warnings.add("Skiff took " + job.describe(context.settings().zone())
                        + " for stopped. If it is only idle, restart it, or its next rows may be lost. "
                        + job.howToRelease());
            }
        }
    }

    private void checkAppend(JobPresence job, TaskContext context) {
        if (schema.bucketMode() == BucketMode.UNAWARE) {
            return;
        }
        if (schema.hasDeletionVectors()) {
            throw job.refusal(
                    "change rows of",
                    "it would replace the deletion vectors with its own, and bring the old rows back");
        }
        warnings.add("Files were replaced that "
                + job.job().describe(context.settings().zone())
                + " may be about to compact. It then restarts once, and loses nothing");
    }

    private void checkKeyed(JobPresence job, FileChanges held, boolean lifts, TaskContext context) {
        boolean onlyDeletes = held.removed().isEmpty()
                && held.added().stream()
                        .map(ManifestEntry::file)
                        .allMatch(file -> Objects.equals(file.deleteRowCount(), file.rowCount()));
        MergeEngine engine = MergeEngine.of(schema);
        if (job.compacts() && !held.removed().isEmpty()) {
            throw job.refusal("overwrite or truncate", "it compacts the files that would go");
        }
        if (job.compacts() && (lifts || (schema.hidesLevel0() && !job.job().onlyCompacts()))) {
            throw job.refusal(
                    "change",
                    "it compacts the table from what it has in memory, which would bring old rows back beside the new");
        }
        if (job.job().onlyCompacts()) {
            // It learns of new files from the snapshots, in their order.
            return;
        }
        if (job.compacts()
                && !(onlyDeletes && engine.kind() == MergeEngine.Kind.DEDUPLICATE && !schema.hasDeletionVectors())) {
            throw job.refusal(
                    "change",
                    "it compacts without seeing others' rows, so rows that it deletes later could come back. "
                            + "Only a DELETE from a 'deduplicate' table is safe, unless the job was started on a 'write-only' table");
        }
        if (!held.addedIndex().stream().allMatch(IndexEntry::isDeletionVectors)
                || !held.removedIndex().stream().allMatch(IndexEntry::isDeletionVectors)
                || (schema.bucketMode() == BucketMode.CROSS_PARTITION && !onlyDeletes)) {
            throw job.refusal(
                    "change the keys of",
                    "it gives keys their buckets from an index in its memory, and would store a key twice");
        }
        if (!engine.sequenceFields().isEmpty() && engine.kind() != MergeEngine.Kind.DEDUPLICATE) {
            throw job.refusal(
                    "change", "rows with equal values in 'sequence.field' would be merged in the wrong order");
        }
        ChangelogProducer producer = ChangelogProducer.of(schema);
        if (job.compacts() && (producer == ChangelogProducer.LOOKUP || producer == ChangelogProducer.FULL_COMPACTION)) {
            warnings.add("The rows are deleted, but the changelog will show that only when "
                    + job.job().describe(context.settings().zone())
                    + " next opens their buckets, as it does when it restarts");
        }
    }

    private Draft renumber(JobPresence job, Draft draft, TaskContext context) {
        Map<BucketId, List<ManifestEntry>> ours =
                FileScan.byBucket(job.files(draft.changes().added()));
        Map<BucketId, List<ManifestEntry>> stored =
                FileScan.byBucket(draft.cleared().negate().files(draft.base().liveFiles(ours.keySet(), context)));
        Renumbering renumbering = new Renumbering(draft.base(), context);
        List<FileChanges> changes = context.map(List.copyOf(ours.entrySet()), bucket -> {
            List<ManifestEntry> theirs = stored.getOrDefault(bucket.getKey(), List.of());
            return Renumbering.highest(bucket.getValue()) <= Renumbering.highest(theirs)
                    ? FileChanges.NONE
                    : FileChanges.ofData(
                            renumbering.below(theirs, bucket.getValue()).orElseThrow(() -> noRoom(job, draft)),
                            bucket.getValue());
        });
        renumbered |= changes.stream().anyMatch(change -> !change.isEmpty());
        return draft.with(FileChanges.union(changes));
    }

    private static NoRoom noRoom(JobPresence job, Draft draft) {
        return new NoRoom(
                job.refusal(
                        "change",
                        "one of the rows is the last that was written to its bucket, and the job's next row "
                                + "for that key would lose to the change. Try again when the job has written on"),
                draft.base().nextSnapshotId());
    }
}
