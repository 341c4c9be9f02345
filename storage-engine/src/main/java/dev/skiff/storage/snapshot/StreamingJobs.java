package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The streaming jobs of one branch as of one snapshot, without those that the user has called stopped. A job loads each
 * bucket once and then trusts its memory, so much that is safe beside other writers is not safe beside one.
 *
 * <p>Asking costs no request if Skiff made the snapshot, and else one for each snapshot since the last that Skiff made.
 */
public final class StreamingJobs {
    public static final String SETTING = "stoppedJobs";

    private final TableHandle store;
    private final List<StreamingJob> unfinished;
    private final ZoneId zone;

    private StreamingJobs(TableHandle store, List<StreamingJob> unfinished, ZoneId zone) {
        this.store = store;
        this.unfinished = unfinished;
        this.zone = zone;
    }

    /** As of the latest snapshot. */
    public static StreamingJobs of(TableHandle store, TaskContext context) {
        return at(store, store.snapshots().latest().orElse(null), context);
    }

    public static StreamingJobs at(TableHandle store, @Nullable Snapshot snapshot, TaskContext context) {
        Set<String> stopped = context.settings().stoppedJobs();
        List<StreamingJob> jobs = store.otherWriters(snapshot, context).jobs().stream()
                .filter(job -> !stopped.contains(job.user()) && !stopped.contains(job.stoppedName()))
                .toList();
        return new StreamingJobs(store, jobs, context.settings().zone());
    }

    /** All of them, however old, since any may be restored from a savepoint. Paimon may have expired one's snapshot. */
    public List<StreamingJob> unfinished() {
        return unfinished;
    }

    /** Those that have committed lately. */
    public List<StreamingJob> running() {
        return unfinished.stream()
                .filter(job -> StreamingJob.isLately(job.millis()))
                .toList();
    }

    /** Throws the {@link #refusal} if a job is running. */
    public void refuseIfRunning(String action, String reason) {
        running().stream().findFirst().ifPresent(job -> {
            throw refusal(job, action, reason);
        });
    }

    /**
     * The error for something that is not safe beside the job.
     *
     * @param action what cannot be done, to stand before the table's name, such as "roll back"
     * @param reason what would come of it
     */
    public SkiffException refusal(StreamingJob job, String action, String reason) {
        return new SkiffException(
                ErrorCode.IN_USE,
                "Cannot " + action + " " + store.name() + " beside " + job.describe(zone) + ": " + reason
                        + ". Nothing was changed. " + job.howToRelease());
    }
}
