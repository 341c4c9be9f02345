package dev.skiff.sql.command.procedure;

import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.maintain.Tags;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.type.SimpleType;
import java.util.List;

/** The procedures that make, change and remove tags. */
final class TagProcedures {
    static final List<Procedure> ALL = List.of(
            Procedure.onTable("create_tag", "Names a snapshot, by default the latest, and keeps its files.")
                    .required("tag")
                    .optional("snapshot_id", SimpleType.BIGINT)
                    .alias("snapshot")
                    .optional("time_retained")
                    .does(TagProcedures::create),
            Procedure.onTable("delete_tag", "Deletes tags, with commas between them.")
                    .required("tag")
                    .does(TagProcedures::delete));

    private TagProcedures() {}

    private static void create(ProcedureCall call) {
        TableHandle store = call.table().store();
        Intents.settle(store, call.context());
        Tags.create(
                store,
                call.text("tag"),
                call.arguments().longInteger("snapshot_id").orElse(null),
                call.arguments().duration("time_retained").orElse(null));
    }

    private static void delete(ProcedureCall call) {
        TableHandle store = call.table().store();
        call.arguments().list("tag").forEach(tag -> Tags.delete(store, tag, call.context()));
    }
}
