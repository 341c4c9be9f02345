package dev.skiff.storage.snapshot;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a branch's history, up to some snapshot, shows of engines other than Skiff. Each snapshot of Skiff's carries it in
 * its {@link SnapshotNotes}, so that nobody has to read further back than to the last of those.
 *
 * @param lastCommitMillis the time of their newest snapshot, or 0
 */
public record OtherWriters(List<StreamingJob> jobs, long lastCommitMillis) {
    static final OtherWriters NONE = new OtherWriters(List.of(), 0);

    /** These and the next snapshot, which is not Skiff's. */
    OtherWriters after(Snapshot snapshot) {
        Map<String, StreamingJob> byUser = new LinkedHashMap<>();
        jobs.forEach(job -> byUser.put(job.user(), job));
        byUser.compute(
                snapshot.commitUser(),
                (user, before) -> StreamingJob.made(snapshot) ? StreamingJob.after(before, snapshot) : null);
        return new OtherWriters(List.copyOf(byUser.values()), Math.max(lastCommitMillis, snapshot.timeMillis()));
    }

    /** Without the jobs that have long been silent and can no longer be restored, since their snapshots are gone. */
    public OtherWriters withoutLostJobs(SnapshotStore snapshots) {
        return new OtherWriters(
                jobs.stream()
                        .filter(job -> StreamingJob.isLately(job.millis()) || snapshots.exists(job.snapshotId()))
                        .toList(),
                lastCommitMillis);
    }
}
