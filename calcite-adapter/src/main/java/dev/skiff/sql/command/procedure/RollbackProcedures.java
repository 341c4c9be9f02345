package dev.skiff.sql.command.procedure;

import dev.skiff.storage.maintain.Rollback;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.type.SimpleType;
import java.util.List;

/** The procedures that take a table back to an earlier state. */
final class RollbackProcedures {
    static final List<Procedure> ALL = List.of(
            Procedure.onTable("rollback_to", "Takes a table back to a tag or snapshot, and removes the later ones.")
                    .optional("tag")
                    .optional("snapshot_id", SimpleType.BIGINT)
                    .returns("previous_snapshot_id", SimpleType.BIGINT)
                    .returns("current_snapshot_id", SimpleType.BIGINT)
                    .row(RollbackProcedures::rollBack));

    private RollbackProcedures() {}

    private static List<Long> rollBack(ProcedureCall call) {
        TableHandle store = call.table().store();
        TableOptions arguments = call.arguments();
        if (arguments.has("tag") == arguments.has("snapshot_id")) {
            throw call.invalid("takes either a tag or a snapshot_id");
        }
        // Flink has a form with the snapshot's id in second place, where this one has the tag.
        String tag = arguments.string("tag", "");
        boolean byId = tag.isEmpty()
                || (tag.matches("\\d{1,18}") && store.tags().find(tag).isEmpty());
        Rollback.Result result = byId
                ? Rollback.toSnapshot(
                        store, arguments.longInteger(tag.isEmpty() ? "snapshot_id" : "tag", 0), call.context())
                : Rollback.toTag(store, tag, call.context());
        call.tellCatalog(store);
        return List.of(result.previousId(), result.currentId());
    }
}
