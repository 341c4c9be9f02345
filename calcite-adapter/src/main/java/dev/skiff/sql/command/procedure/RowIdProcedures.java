package dev.skiff.sql.command.procedure;

import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.maintain.RowIdReassignment;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.util.List;

/** The procedures for tables with data evolution. */
final class RowIdProcedures {
    static final List<Procedure> ALL = List.of(
            Procedure.named(
                            "data_evolution_merge_into",
                            "Updates the rows that match a source, and writes only the columns that it sets.")
                    .required("target_table")
                    .optional("target_alias")
                    .optional("source_sqls")
                    .required("source_table")
                    .required("merge_condition")
                    .required("matched_update_set")
                    .optional("sink_parallelism", SimpleType.INT)
                    .changesRows()
                    .does(RowIdProcedures::merge),
            Procedure.onTable(
                            "reassign_row_id",
                            "Gives the rows of each partition adjacent ids, so that compaction can join their files.")
                    .optional("partitions")
                    .returns("result", StringType.STRING)
                    .row(call -> List.of(reassign(call))));

    private RowIdProcedures() {}

    private static void merge(ProcedureCall call) {
        QualifiedName target = ProcedureCall.tableName(call.text("target_table"));
        if (call.execution()
                .findTable(target)
                .filter(table -> !RowTracking.spreadsRows(table.schema()))
                .isPresent()) {
            throw call.invalid(
                    "needs a table with the option '" + RowTracking.EVOLUTION + "'; MERGE INTO serves any table");
        }
        StatementProcedures.merge(call, List.of("WHEN MATCHED THEN UPDATE SET " + call.text("matched_update_set")));
    }

    /** The result has the words of Paimon's, which scripts may look for. */
    private static String reassign(ProcedureCall call) {
        Table table = call.table();
        RowIdReassignment.Result done =
                RowIdReassignment.run(table.store(), PartitionArguments.named(call, "partitions"), call.context());
        call.report("Renumbered " + Amounts.of(done.ids().length(), "row") + " in " + Amounts.of(done.files(), "file")
                + " of " + table.name()
                + (done.droppedIndexFiles() == 0
                        ? ""
                        : ", and dropped " + Amounts.of(done.droppedIndexFiles(), "global index file")));
        if (done.files() == 0) {
            return "Skipped. Row IDs for table '" + call.text("table") + "' were not reassigned because "
                    + (table.schema().partitionKeys().isEmpty()
                            ? "table is not partitioned"
                            : "no partition requires row-id reassignment")
                    + ": snapshot " + done.snapshotId() + " unchanged, nextRowId="
                    + done.ids().start() + ".";
        }
        return "Success. Reassigned row IDs for table '" + call.text("table") + "': snapshot " + done.snapshotId()
                + " -> " + (done.snapshotId() + 1)
                + ", nextRowId " + done.ids().start() + " -> " + done.ids().end() + ", files=" + done.files()
                + ", rows=" + done.ids().length()
                + ", indexFiles=" + done.indexFiles() + ".";
    }
}
