package dev.skiff.storage.transaction;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Conflicts;
import dev.skiff.storage.commit.SchemaCheck;
import dev.skiff.storage.compact.Compacted;
import dev.skiff.storage.compact.Compactor;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One compaction from its plan to its commit. It is planned again whenever another writer's commit spoils it. */
final class Compaction {
    private final TrackedTable workspace;
    private final Map<String, String> hints;
    private final TaskContext context;
    private @Nullable Plan plan;

    /** Chooses the work, which must leave out the buckets that the running jobs compact. */
    interface Planner {
        Work plan(TableState state, List<JobPresence> jobs);
    }

    /** Changes that were worked out on a state, with all the files that their buckets had there. */
    private record Plan(TableState base, List<ManifestEntry> seen, FileChanges changes, long expiredRecords) {}

    /** The files of the buckets to look at, and the work on them. */
    record Work(List<ManifestEntry> files, Supplier<Compacted> task) {

        Work(List<ManifestEntry> files, Compactor compactor) {
            this(files, () -> compactor.compactAndExpire(files));
        }
    }

    Compaction(TableHandle store, Map<String, String> hints, TaskContext context) {
        this.workspace = new TrackedTable(store);
        this.hints = hints;
        this.context = context;
    }

    /** Returns the state after the commit, if there was anything to do. */
    Optional<TableState> run(Planner planner) {
        try {
            Optional<TableState> committed = workspace.committer(context).commit(latest -> propose(latest, planner));
            if (committed.isPresent() && plan != null && plan.expiredRecords() > 0) {
                context.warn("Compaction dropped " + plan.expiredRecords() + " expired "
                        + (plan.expiredRecords() == 1 ? "record of " : "records of ")
                        + workspace.store().name() + ", as 'record-level.expire-time' asks");
            }
            return committed;
        } finally {
            workspace.discardAll(context::warn);
        }
    }

    private Commit propose(TableState latest, Planner planner) {
        List<JobPresence> jobs = JobPresence.at(latest, context);
        if (plan == null
                || !plan.changes().onlyIn(JobPresence.compactedBy(jobs)).isEmpty()
                || !holdsOn(plan, latest)) {
            plan = null;
            workspace.discardAll(context::warn);
            TableSchema schema = latest.schema().withOptions(hints);
            Features.checkStoredOptions(latest.schema(), latest.store().paths().branch());
            Features.checkWritable(schema);
            Work work = planner.plan(latest.withSchema(schema), jobs);
            Compacted result = work.task().get();
            plan = new Plan(latest, work.files(), result.changes(), result.expiredRecords());
        }
        return new Commit(CommitKind.COMPACT, plan.changes());
    }

    private boolean holdsOn(Plan old, TableState latest) {
        try {
            SchemaCheck.check(old.base().schema(), latest);
            new Conflicts(old.base(), latest, context).checkCompaction(old.changes(), old.seen());
            return PendingRows.stillFit(old.changes(), old.base(), latest, context);
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.CONFLICT && e.code() != ErrorCode.FILE_NOT_FOUND) {
                throw e;
            }
            return false;
        }
    }
}
