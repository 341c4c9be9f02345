package dev.skiff.storage.transaction;

import dev.skiff.storage.commit.Commit;
import dev.skiff.storage.compact.Effort;
import dev.skiff.storage.compact.Level0;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.CommitKind;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.FileChanges;
import dev.skiff.storage.write.file.TableOutput;
import java.util.List;

/** Decides whether a draft is an APPEND or an OVERWRITE, and gives an overwrite its final shape. */
final class Overwrites {
    private Overwrites() {}

    /** The schema is the table's latest, with any hints. */
    static Commit commitOf(Draft draft, TableSchema schema, TaskContext context) {
        FileChanges changes = draft.changes();
        if (draft.cleared().isEmpty()
                && changes.removed().isEmpty()
                && changes.addedIndex().stream().noneMatch(IndexEntry::isDeletionVectors)) {
            return new Commit(CommitKind.APPEND, changes);
        }
        if (schema.hasPrimaryKey() && !changes.isEmpty()) {
            changes = changes.then(lift(draft, draft.state().withSchema(schema), context));
        }
        return new Commit(CommitKind.OVERWRITE, changes.withChangelog(List.of()));
    }

    /**
     * Where level 0 is hidden, the new rows must leave it in the same snapshot, or the table would show without both its
     * old rows and its new ones. Elsewhere, files that are all that their bucket has go straight to the top level.
     */
    private static FileChanges lift(Draft draft, TableState state, TaskContext context) {
        TableSchema schema = state.schema();
        if (draft.base().schema().hidesLevel0()) {
            return Upkeep.lifting(state, Effort.DUE, context);
        }
        if (!schema.options().flag("overwrite-upgrade", true)) {
            return FileChanges.NONE;
        }
        return Level0.upgrade(
                new TableOutput(state.store(), schema),
                draft.cleared().files(draft.changes().added()));
    }
}
