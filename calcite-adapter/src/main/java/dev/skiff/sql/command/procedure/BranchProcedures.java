package dev.skiff.sql.command.procedure;

import dev.skiff.sql.command.ddl.CatalogChanges;
import dev.skiff.sql.parser.Statement.IfExists;
import dev.skiff.storage.maintain.Branches;
import dev.skiff.storage.maintain.FastForward;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.type.SimpleType;
import java.util.List;

/** The procedures that make, join and remove branches. */
final class BranchProcedures {
    static final List<Procedure> ALL = List.of(
            Procedure.onTable("create_branch", "Starts a branch at a tag or, without one, with no rows.")
                    .required("branch")
                    .optional("tag")
                    .optional("ignoreIfExists", SimpleType.BOOLEAN)
                    .does(BranchProcedures::create),
            Procedure.onTable("delete_branch", "Deletes branches, with commas between them.")
                    .required("branch")
                    .does(BranchProcedures::delete),
            Procedure.onTable("fast_forward", "Gives a table the history of one of its branches.")
                    .required("branch")
                    .does(BranchProcedures::fastForward));

    private BranchProcedures() {}

    private static void create(ProcedureCall call) {
        TableHandle store = call.table().store();
        CatalogChanges.create(
                call.arguments().flag("ignoreIfExists") ? IfExists.SKIP : IfExists.FAIL,
                () -> Branches.create(
                        store,
                        call.text("branch"),
                        call.arguments().string("tag").orElse(null)));
    }

    private static void delete(ProcedureCall call) {
        TableHandle store = call.table().store();
        call.arguments().list("branch").forEach(branch -> Branches.delete(store, branch, call.context()));
    }

    private static void fastForward(ProcedureCall call) {
        TableHandle store = call.table().store();
        FastForward.run(store, call.text("branch"), call.context());
        call.tellCatalog(store);
    }
}
