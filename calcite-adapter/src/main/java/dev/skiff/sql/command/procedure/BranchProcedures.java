package dev.skiff.sql.command.procedure;

import dev.skiff.sql.command.ddl.CatalogChanges;
import dev.skiff.sql.parser.Statement.IfExists;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.maintain.BranchMerge;
import dev.skiff.storage.maintain.Branches;
import dev.skiff.storage.maintain.FastForward;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.schema.TablePaths;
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
            Procedure.onTable("rename_branch", "Gives a branch another name.")
                    .required("from_branch")
                    .required("to_branch")
                    .does(BranchProcedures::rename),
            Procedure.onTable(
                            "merge_branch", "Adds the rows that were appended to a branch to another, by default main.")
                    .required("source_branch")
                    .optional("target_branch")
                    .does(BranchProcedures::merge),
            Procedure.onTable("fast_forward", "Gives a table the history of one of its branches.")
                    .required("branch")
                    .does(BranchProcedures::fastForward));

    private BranchProcedures() {}

    private static void create(ProcedureCall call) {
        TableHandle store = call.table().store();
        boolean created = CatalogChanges.create(
                call.arguments().flag("ignoreIfExists") ? IfExists.SKIP : IfExists.FAIL,
                () -> Branches.create(
                        store,
                        call.text("branch"),
                        call.arguments().string("tag").orElse(null)));
        String branch = "the branch '" + call.text("branch") + "' of " + store.name();
        call.report(
                created
                        ? "Started " + branch
                                + call.arguments()
                                        .string("tag")
                                        .map(tag -> " at the tag '" + tag + "'")
                                        .orElse(" with no rows")
                        : "Kept " + branch + " as it was");
    }

    private static void rename(ProcedureCall call) {
        TableHandle store = call.table().store();
        Branches.rename(store, call.text("from_branch"), call.text("to_branch"), call.context());
        call.report("Renamed the branch '" + call.text("from_branch") + "' of " + store.name() + " to '"
                + call.text("to_branch") + "'");
    }

    private static void merge(ProcedureCall call) {
        TableHandle store = call.table().store();
        TableHandle source = store.existingBranch(call.text("source_branch"));
        TableHandle target = store.existingBranch(call.arguments().string("target_branch", TablePaths.MAIN_BRANCH));
        List<ManifestEntry> added = BranchMerge.run(source, target, call.context());
        call.report("Added " + Amounts.filesInPartitions(added) + " of " + source.key() + " to " + target.key());
    }

    private static void delete(ProcedureCall call) {
        TableHandle store = call.table().store();
        List<String> names = call.arguments().list("branch");
        names.forEach(branch -> Branches.delete(store, branch, call.context()));
        call.report("Deleted " + Amounts.named("branch", names) + " of " + store.name()
                + "; a later expiry takes the files");
    }

    private static void fastForward(ProcedureCall call) {
        TableHandle store = call.table().store();
        FastForward.run(store, call.text("branch"), call.context());
        call.tellCatalog(store);
        call.report("Gave " + store.key() + " the history of the branch '" + call.text("branch") + "'");
    }
}
