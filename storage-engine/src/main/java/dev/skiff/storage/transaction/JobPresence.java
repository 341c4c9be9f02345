package dev.skiff.storage.transaction;

import dev.skiff.storage.compact.Level0;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestStore;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.PendingFiles;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.StreamingJob;
import dev.skiff.storage.snapshot.StreamingJobs;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.BucketTest;
import dev.skiff.storage.write.NamedPartitions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one running job is doing to a table, as far as its snapshots show: whether it compacts, and which partitions it may
 * have in memory. It reads only what it is asked about. One thread uses it at a time.
 */
final class JobPresence implements BucketTest {
    /** A job closes a bucket two checkpoints after its last row, or three if its commits lag. */
    private static final int COMMITS_TO_LEAVE = 3;

    private static final int MOST_SNAPSHOTS = 256;

    private final StreamingJob job;
    private final TableState state;
    private final TaskContext context;
    /** The partitions of each of the job's commits, newest first, as far as they have been read. */
    private final List<Set<BinaryRow>> commits = new ArrayList<>();

    /** For each of those partitions, the job's newest snapshot that changed it. */
    private final Map<BinaryRow, Snapshot> lastChanges = new HashMap<>();

    private final Map<BinaryRow, Boolean> held = new HashMap<>();
    private long nextId;
    private long lastIdentifier = -1;
    private boolean hitExpired;
    private @Nullable Boolean compacts;

    JobPresence(StreamingJob job, TableState state, TaskContext context) {
        this.job = job;
        this.state = state;
        this.context = context;
        this.nextId = job.snapshotId();
    }

    StreamingJob job() {
        return job;
    }

    /** A job keeps the options that it started with, which are those of the schema that its files name. */
    boolean compacts() {
        if (compacts == null) {
            compacts = StreamingJob.isLately(job.compactedMillis())
                    || job.onlyCompacts()
                    || !state.store()
                            .snapshots()
                            .find(job.wroteAt())
                            .flatMap(snapshot -> delta(snapshot).findFirst())
                            .map(state::schemaOf)
                            .filter(TableSchema::isWriteOnly)
                            .isPresent();
        }
        return compacts;
    }

    /** Whether the job may have the bucket in memory. Rows in its buffer show nowhere, so whole partitions count. */
    @Override
    public boolean accepts(BucketId bucket) {
        TableSchema schema = state.schema();
        return schema.partitionKeys().isEmpty()
                || schema.bucketMode() == BucketMode.CROSS_PARTITION
                || job.onlyCompacts()
                || held.computeIfAbsent(bucket.partition(), this::holds);
    }

    private boolean holds(BinaryRow partition) {
        int last = -1;
        for (int commit = 0; hasCommit(commit); commit++) {
            if (commits.get(commit).contains(partition)) {
                // A job that has come back to a partition after closing it, as for late rows, may be back now.
                if (commit < COMMITS_TO_LEAVE || (last >= 0 && commit - last > COMMITS_TO_LEAVE)) {
                    return true;
                }
                last = commit;
            }
        }
        return (hitExpired && commits.size() < COMMITS_TO_LEAVE) || (last >= 0 && mayBeCompacting(partition));
    }

    /** A bucket stays open until its compaction has ended, which can take many checkpoints. */
    private boolean mayBeCompacting(BinaryRow partition) {
        TableSchema schema = state.schema();
        return schema.hasPrimaryKey()
                && compacts()
                && Level0.isCompactionDue(
                        schema,
                        NamedPartitions.of(schema, List.of(partition))
                                .liveFiles(new TableState(state.store(), schema, lastChanges.get(partition)), context));
    }

    /** Reads on until the commit with this number is complete; false if the job's last hour has no such commit. */
    private boolean hasCommit(int commit) {
        while (commits.size() <= commit + 1
                && nextId >= Snapshot.FIRST_ID
                && nextId > job.snapshotId() - MOST_SNAPSHOTS) {
            context.checkCancelled();
            Snapshot snapshot = state.store().snapshots().find(nextId--).orElse(null);
            if (snapshot == null || snapshot.timeMillis() < job.millis() - StreamingJob.LATELY.toMillis()) {
                hitExpired = snapshot == null;
                nextId = 0;
            } else if (snapshot.commitUser().equals(job.user())) {
                if (snapshot.commitIdentifier() != lastIdentifier) {
                    lastIdentifier = snapshot.commitIdentifier();
                    commits.add(new HashSet<>());
                }
                delta(snapshot).forEach(entry -> {
                    commits.get(commits.size() - 1).add(entry.partition());
                    lastChanges.putIfAbsent(entry.partition(), snapshot);
                });
            }
        }
        return commit < commits.size();
    }

    private Stream<ManifestEntry> delta(Snapshot snapshot) {
        ManifestStore manifests = state.store().manifests();
        return manifests.read(snapshot.deltaManifestList()).stream()
                .flatMap(manifest -> manifests.read(manifest).stream());
    }

    /** Whether it writes pending files. Such a job keeps nothing of the table in memory, and never compacts. */
    private boolean postpones() {
        return state.schema().bucketMode() == BucketMode.POSTPONE
                && job.compactedMillis() == 0
                && state.store()
                        .snapshots()
                        .find(job.wroteAt())
                        .flatMap(snapshot -> delta(snapshot).findFirst())
                        .map(PendingFiles::isPending)
                        .orElse(true);
    }

    /** The running jobs as of a state, but for those that no change of rows or files can disturb. */
    static List<JobPresence> at(TableState state, TaskContext context) {
        return StreamingJobs.at(state.store(), state.snapshot(), context).running().stream()
                .map(job -> new JobPresence(job, state, context))
                .filter(presence -> !presence.postpones())
                .toList();
    }

    /** The buckets that one of the jobs may be compacting. */
    static BucketTest compactedBy(List<JobPresence> jobs) {
        return bucket -> jobs.stream().anyMatch(job -> job.compacts() && job.accepts(bucket));
    }

    SkiffException refusal(String action, String reason) {
        return StreamingJobs.at(state.store(), state.snapshot(), context).refusal(job, action, reason);
    }
}
