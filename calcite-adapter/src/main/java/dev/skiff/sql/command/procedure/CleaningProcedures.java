package dev.skiff.sql.command.procedure;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.maintain.OrphanFiles;
import dev.skiff.storage.maintain.Purge;
import dev.skiff.storage.maintain.Retention;
import dev.skiff.storage.maintain.SnapshotExpiry;
import dev.skiff.storage.option.Use;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.util.List;
import java.util.Map;

/** The procedures that remove history and the files that nothing needs. */
final class CleaningProcedures {
    static final List<Procedure> ALL = List.of(
            Procedure.onTable("expire_snapshots", "Removes old snapshots, and the files that only they need.")
                    .optional("retain_max", SimpleType.INT)
                    .optional("retain_min", SimpleType.INT)
                    .optional("older_than")
                    .optional("max_deletes", SimpleType.INT)
                    .optional("options")
                    .returns("expired_snapshots", SimpleType.BIGINT)
                    .row(CleaningProcedures::expireSnapshots),
            Procedure.onTable("expire_changelogs", "Removes changelogs that have outlived their snapshots.")
                    .optional("retain_max", SimpleType.INT)
                    .optional("retain_min", SimpleType.INT)
                    .optional("older_than")
                    .optional("max_deletes", SimpleType.INT)
                    .optional("delete_all", SimpleType.BOOLEAN)
                    .returns("result", StringType.STRING)
                    .row(CleaningProcedures::expireChangelogs),
            Procedure.onTable(
                            "purge_files", "Empties a table for good, with its history, branches, tags and consumers.")
                    .does(CleaningProcedures::purge),
            Procedure.onTable(
                            "remove_orphan_files",
                            "Removes the files that no snapshot, tag or branch names, if they are a day old or older than a time.")
                    .optional("older_than")
                    .optional("dry_run", SimpleType.BOOLEAN)
                    .optional("parallelism", SimpleType.INT)
                    .optional("mode")
                    .returns("files", SimpleType.BIGINT)
                    .returns("bytes", SimpleType.BIGINT)
                    .row(CleaningProcedures::removeOrphanFiles));

    private CleaningProcedures() {}

    private static List<Long> expireSnapshots(ProcedureCall call) {
        Table table = call.table();
        Map<String, String> options = call.options(table, Use.EXPIRY);
        Retention retention = withArguments(
                Retention.ofSnapshots(table.schema().withOptions(options).options()), call);
        SnapshotExpiry.Result result = SnapshotExpiry.run(table.store(), options, retention, call.context());
        call.report("Removed from " + table.store().key() + " " + result.describe());
        return List.of((long) result.snapshots());
    }

    /** As in Flink, only the arguments count, and not the table's options. */
    private static List<String> expireChangelogs(ProcedureCall call) {
        TableHandle store = call.table().store();
        boolean all = call.arguments().flag("delete_all");
        Retention keepAll = new Retention(1, Integer.MAX_VALUE, Long.MIN_VALUE, Integer.MAX_VALUE);
        SnapshotExpiry.Result result =
                SnapshotExpiry.ofChangelogs(store, all ? null : withArguments(keepAll, call), call.context());
        call.report("Removed from " + store.key() + " " + Amounts.of(result.changelogs(), "changelog") + ", with "
                + result.freed().describe());
        return List.of(all ? "Delete all separated changelogs success." : String.valueOf(result.changelogs()));
    }

    private static Retention withArguments(Retention retention, ProcedureCall call) {
        TableOptions arguments = call.arguments();
        return retention.with(
                arguments.integer("retain_min").orElse(null),
                arguments.integer("retain_max").orElse(null),
                call.olderThan(),
                arguments.integer("max_deletes").orElse(null));
    }

    private static void purge(ProcedureCall call) {
        TableHandle store = call.table().store();
        call.report("Emptied " + store.key() + ", and deleted "
                + Purge.run(store, call.context()).describe());
    }

    /** Flink's {@code parallelism} and {@code mode} say how a cluster is to share the work, and change nothing here. */
    private static List<Long> removeOrphanFiles(ProcedureCall call) {
        Execution execution = call.execution();
        call.arguments().choice("mode", List.of("distributed", "local"));
        call.arguments().positive("parallelism", 1);
        long cutoff = OrphanFiles.cutoff(call.olderThan());
        boolean dryRun = call.arguments().flag("dry_run");
        QualifiedName name = call.tableName();
        String database = Execution.existingDatabase(execution.catalog(), execution.databaseOf(name));
        List<QualifiedName> tables = List.of(name);
        if (name.name().equals("*")) {
            tables = execution.catalog().tables(database).stream()
                    .map(table -> new QualifiedName(database, table))
                    .toList();
        }
        long files = 0;
        long bytes = 0;
        for (QualifiedName table : tables) {
            OrphanFiles.Result removed =
                    OrphanFiles.remove(execution.tableToAlter(table).store(), cutoff, dryRun, call.context());
            files += removed.files();
            bytes += removed.bytes();
        }
        if (!dryRun) {
            execution.catalog().sweep(database, cutoff, call.context());
        }
        call.report((dryRun ? "Would remove " : "Removed ") + Amounts.files(files, bytes) + " from " + database + "."
                + name.name());
        return List.of(files, bytes);
    }
}
