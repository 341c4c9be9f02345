package dev.skiff.storage.transaction;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.commit.Conflicts;
import dev.skiff.storage.commit.SchemaCheck;
import dev.skiff.storage.compact.Compactor;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.Features;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.snapshot.TableStore;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One compaction from its plan to its commit. It is planned again whenever another writer's commit spoils it. */
final class Compaction {
    private final Workspace workspace;
    private final Map<String, String> hints;
    private final TaskContext context;
    private @Nullable Plan plan;

    /** Chooses the buckets to look at and compacts them. */
    interface Planner {
        Plan plan(TableState state);
    }

    /** Changes that were worked out on a state, with all the files that their buckets had there. */
    record Plan(TableState base, List<ManifestEntry> seen, FileChanges changes) {
        static Plan of(TableState state, List<ManifestEntry> files, Compactor compactor) {
            return new Plan(state, files, compactor.compact(files));
        }
    }

    Compaction(TableStore store, Map<String, String> hints, TaskContext context) {
        this.workspace = Workspace.of(store);
        this.hints = hints;
        this.context = context;
    }

    /** Returns the state after the commit, if there was anything to do. */
    Optional<TableState> run(Planner planner) {
        try {
            return workspace.committer(context).commit(latest -> propose(latest, planner));
        } finally {
            workspace.discardAll(context::warn);
        }
    }

    private Commit propose(TableState latest, Planner planner) {
        if (plan == null || !holdsOn(plan, latest)) {
            plan = null;
            workspace.discardAll(context::warn);
            TableSchema schema = latest.schema().withOptions(hints);
            Features.checkStoredOptions(latest.schema(), latest.store().paths().branch());
            Features.checkWritable(schema);
            Plan made = planner.plan(latest.withSchema(schema));
            plan = new Plan(latest, made.seen(), made.changes());
        }
        return new Commit(CommitKind.COMPACT, plan.changes());
    }

    private boolean holdsOn(Plan old, TableState latest) {
        try {
            SchemaCheck.check(old.base().schema(), latest);
            new Conflicts(old.base(), latest, context).checkCompaction(old.changes(), old.seen());
            return true;
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.CONFLICT && e.code() != ErrorCode.FILE_NOT_FOUND) {
                throw e;
            }
            return false;
        }
    }
}
