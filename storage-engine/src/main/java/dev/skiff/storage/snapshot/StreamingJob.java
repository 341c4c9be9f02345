package dev.skiff.storage.snapshot;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * A writer that commits again and again under one name, and has not said that its input has ended. It is running, idle or
 * stopped: nothing in a table tells these apart.
 *
 * @param user its commit user
 * @param snapshotId its newest snapshot, which it looks for when it is restored
 * @param millis the time of that snapshot
 * @param wroteAt its newest snapshot that added rows, or 0
 * @param compactedMillis the time of its newest compaction, or 0
 */
public record StreamingJob(String user, long snapshotId, long millis, long wroteAt, long compactedMillis) {
    /** For this long after a commit its writer is taken to be still at work. */
    public static final Duration LATELY = Duration.ofHours(1);

    /** Whether a job made the snapshot. A batch has the highest identifier, and Paimon's merge_branch has 0. */
    static boolean made(Snapshot snapshot) {
        return snapshot.commitIdentifier() > 0 && snapshot.commitIdentifier() != Snapshot.BATCH_IDENTIFIER;
    }

    public static boolean isLately(long millis) {
        return millis > System.currentTimeMillis() - LATELY.toMillis();
    }

    /** The job after one more snapshot of its own. */
    static StreamingJob after(@Nullable StreamingJob before, Snapshot snapshot) {
        boolean compacts = snapshot.commitKind() == CommitKind.COMPACT;
        long wroteAt = before == null ? 0 : before.wroteAt;
        long compactedMillis = before == null ? 0 : before.compactedMillis;
        return new StreamingJob(
                snapshot.commitUser(),
                snapshot.id(),
                snapshot.timeMillis(),
                !compacts && snapshot.deltaRecordCount() > 0 ? snapshot.id() : wroteAt,
                compacts ? snapshot.timeMillis() : compactedMillis);
    }

    /** Whether it is the compaction job of a table that others write. */
    public boolean onlyCompacts() {
        return wroteAt == 0 && compactedMillis > 0;
    }

    /** The value of the setting that calls it stopped until it commits again. */
    public String stoppedName() {
        return user + "@" + snapshotId;
    }

    /** Its name and last commit, for the middle of a sentence. */
    public String describe(ZoneId zone) {
        LocalDateTime time = LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), zone);
        return "the streaming job '" + user + "' (last commit: snapshot " + snapshotId + " at "
                + time.truncatedTo(ChronoUnit.SECONDS).toString().replace('T', ' ') + ")";
    }

    /** The sentence that tells a user how to say that it has stopped. */
    public String howToRelease() {
        return "If the job has stopped, say so with the connection property " + StreamingJobs.SETTING + ", or SET "
                + StreamingJobs.SETTING + " = '" + stoppedName().replace("'", "''") + "'";
    }
}
