package dev.skiff.storage.transaction;

import dev.skiff.storage.commit.Conflicts;
import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.commit.SchemaCheck;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The predicates of a transaction's scans. Any thread may add one. */
final class ReadSet {
    /** Past this many, the whole table counts as read. */
    private static final int MOST_SCANS = 1024;

    private final Set<Predicate> scans = new HashSet<>();

    private @Nullable Draft observedDraft;
    private @Nullable TableState observed;

    /** The draft's state, whose scans are added here. It stays the same object, so that statements can keep what they know of it. */
    @SuppressWarnings("ReferenceEquality")
    TableState observe(Draft draft) {
        if (observed == null || draft != observedDraft) {
            observed = draft.state().observedBy(this::add);
            observedDraft = draft;
        }
        return observed;
    }

    synchronized void add(Predicate scan) {
        if (scans.contains(Predicate.always())) {
            return;
        }
        scans.add(scan);
        if (scans.size() > MOST_SCANS) {
            scans.clear();
            scans.add(Predicate.always());
        }
    }

    synchronized List<Predicate> scans() {
        return List.copyOf(scans);
    }

    synchronized boolean any() {
        return !scans.isEmpty();
    }

    /** Holds in every file that the scans have read. */
    Predicate scanned(TaskContext context) {
        return context.allows(FastPath.FILE_PRUNING) ? Predicate.or(scans()) : Predicate.always();
    }

    /** For a table that was only read: throws CONFLICT if others have changed what was read. It waits for nobody. */
    void checkUnchanged(TableState base, TaskContext context) {
        if (!base.store().schemas().exists()) {
            throw Conflicts.conflict(base, "it was dropped or renamed");
        }
        TableState latest = Intents.honour(TableState.latest(base.store()), false, context);
        SchemaCheck.checkSameTable(base.schema(), latest);
        Conflicts conflicts = new Conflicts(base, latest, context);
        PendingRows.checkNonePlaced(base, latest, conflicts, scans(), context);
        if (conflicts.hasChanged(scans())) {
            throw Conflicts.conflict(latest, "another writer changed rows that this one had read");
        }
    }

    /** A statement that found nothing to change commits nothing, so only this tells it that its rows may be hidden. */
    void checkSawAllRows(TableState base, TaskContext context) {
        if (new Conflicts(base, base, context).mayHaveMissed(scans())) {
            for (JobPresence job : JobPresence.at(base, context)) {
                if (job.compacts()) {
                    throw job.refusal(
                            "change",
                            "rows that the statement may be meant for stay hidden until the job has compacted them");
                }
            }
        }
    }
}
