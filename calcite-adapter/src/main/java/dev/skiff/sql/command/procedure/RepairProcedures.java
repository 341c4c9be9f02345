package dev.skiff.sql.command.procedure;

import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.maintain.Repairs;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.util.List;

/** The procedures that make metadata agree with the files that are really there. */
final class RepairProcedures {
    static final List<Procedure> ALL = List.of(
            Procedure.named(
                            "repair",
                            "Makes a JDBC or Hive catalog agree with the files of a table ('db.t'), of a database ('db'), or of all.")
                    .optional("table")
                    .alias("database_or_table")
                    .does(RepairProcedures::repair),
            Procedure.onTable("remove_unexisting_files", "Gives up the data files that are lost, and their rows.")
                    .optional("dry_run", SimpleType.BOOLEAN)
                    .optional("parallelism", SimpleType.INT)
                    .returns("result", StringType.STRING)
                    .rows(RepairProcedures::removeMissingFiles),
            Procedure.onTable(
                            "remove_unexisting_manifests",
                            "Gives up the manifests that are lost, and the files that they listed.")
                    .alias("tableId")
                    .does(RepairProcedures::removeMissingManifests),
            Procedure.onTable("repair_earliest_snapshot", "Lets a table's history start at the snapshot after a gap.")
                    .required("snapshot_id", SimpleType.BIGINT)
                    .returns("previous_earliest_snapshot_id", SimpleType.BIGINT)
                    .returns("current_earliest_snapshot_id", SimpleType.BIGINT)
                    .row(RepairProcedures::startHistory));

    private RepairProcedures() {}

    /** As in Flink, a name without a dot is a database's. */
    private static void repair(ProcedureCall call) {
        QualifiedName name = call.tableName();
        Catalog catalog = call.execution().catalog();
        if (name.database() != null) {
            catalog.repair(name.database(), name.name(), call.context());
        } else {
            catalog.repair(name.name().isEmpty() ? null : name.name(), null, call.context());
        }
        call.report("The catalog agrees with the files of " + call.arguments().string("table", "all tables"));
    }

    private static List<List<String>> removeMissingFiles(ProcedureCall call) {
        Table table = call.table();
        call.arguments().positive("parallelism", 1);
        boolean dryRun = call.arguments().flag("dry_run");
        List<ManifestEntry> missing = Repairs.removeMissingFiles(table.store(), dryRun, call.context());
        call.report((dryRun ? "Would give up " : "Gave up ") + Amounts.filesInPartitions(missing) + " of "
                + table.store().key() + ", with " + Amounts.of(Section.storedRows(missing), "record"));
        DataPaths paths = table.store().paths().data(table.schema());
        return missing.stream()
                .map(entry -> List.of(entry.location(paths).toString()))
                .toList();
    }

    private static void removeMissingManifests(ProcedureCall call) {
        TableHandle store = call.table().store();
        List<ManifestFile> missing = Repairs.removeMissingManifests(store, call.context());
        call.report(
                "Gave up "
                        + Amounts.named(
                                "manifest",
                                missing.stream().map(ManifestFile::fileName).toList()) + " of " + store.key()
                        + (missing.isEmpty()
                                ? ""
                                : ". Files that were deleted may be listed again, which sys.remove_unexisting_files mends, and the older"
                                        + " snapshots stay damaged until sys.expire_snapshots takes them with retain_max => 1"));
    }

    private static List<Long> startHistory(ProcedureCall call) {
        TableHandle store = call.table().store();
        long id = call.arguments().longInteger("snapshot_id", 0);
        long previous = Repairs.startHistoryAt(store, id);
        call.report("The history of " + store.key() + " starts at snapshot " + id + ", and started at " + previous);
        return List.of(previous, id);
    }
}
