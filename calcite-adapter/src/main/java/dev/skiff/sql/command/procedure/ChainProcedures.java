package dev.skiff.sql.command.procedure;

import dev.skiff.storage.table.ChainCompaction;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.Turn;
import dev.skiff.storage.type.SimpleType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The procedures of chain tables. */
final class ChainProcedures {
    static final List<Procedure> ALL = List.of(Procedure.onTable(
                    "compact_chain_table",
                    "Merges a partition of a chain table with those that it rests on, and stores it as a full one.")
            .required("partition")
            .optional("overwrite", SimpleType.BOOLEAN)
            .does(ChainProcedures::compact));

    private ChainProcedures() {}

    private static void compact(ProcedureCall call) {
        Table table = call.table();
        List<Map<String, @Nullable Object>> partitions = PartitionArguments.named(call, "partition");
        if (partitions.size() != 1) {
            throw call.invalid("takes one partition, as in a=1,b=x");
        }
        call.context().awaitTurn(Turn.Size.LONG);
        ChainCompaction.Result done =
                ChainCompaction.run(table, partitions.get(0), call.arguments().flag("overwrite"), call.context());
        call.report(
                "Stored " + done.rows() + " rows of " + table.name() + " in " + done.partitions() + " full partitions"
                        + (done.skipped() == 0 ? "" : ", and kept " + done.skipped() + " that were full already"));
    }
}
