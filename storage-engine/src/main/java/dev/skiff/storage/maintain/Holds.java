package dev.skiff.storage.maintain;

import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.StreamingJob;
import dev.skiff.storage.snapshot.StreamingJobs;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What other engines still need of the snapshots that are old enough to expire. */
final class Holds {
    private final TableHandle store;
    private final TaskContext context;
    private final List<StreamingJob> jobs;
    private final Predicate<Snapshot> awaitsTag;
    private final boolean repeatWarnings;

    /** Without {@code repeatWarnings}, each hold is told of once, for as long as the cache has the note. */
    Holds(TableHandle store, TableOptions options, boolean repeatWarnings, TaskContext context) {
        this.store = store;
        this.context = context;
        this.repeatWarnings = repeatWarnings;
        this.jobs = StreamingJobs.of(store, context).unfinished();
        this.awaitsTag = AutomaticTags.of(options)
                .map(tags -> tags.awaited(store.tags()))
                .orElse(snapshot -> false);
    }

    /** Whether the snapshot must stay, in which case the user is told why. */
    boolean keeps(Snapshot snapshot) {
        Optional<StreamingJob> job =
                jobs.stream().filter(one -> one.snapshotId() == snapshot.id()).findFirst();
        if (job.isPresent()) {
            warn(
                    snapshot,
                    "job " + job.get().user(),
                    job.get().describe(context.settings().zone()) + " could not be restored without it. "
                            + job.get().howToRelease());
            return true;
        }
        if (awaitsTag.test(snapshot)) {
            warn(
                    snapshot,
                    "tag",
                    "the table has '" + AutomaticTags.OPTION
                            + "', and the snapshot waits for its tag. sys.trigger_tag_automatic_creation makes that");
            return true;
        }
        return false;
    }

    private void warn(Snapshot snapshot, String holder, String reason) {
        Location key = store.paths().snapshots().folder().resolve("hold");
        boolean told = store.manifests().takeNote(key, String.class).equals(Optional.of(holder));
        store.manifests().keepNote(key, holder, holder.length());
        if (repeatWarnings || !told) {
            context.warn("Expiry of " + store.name() + " stops at snapshot " + snapshot.id() + ": " + reason);
        }
    }
}
