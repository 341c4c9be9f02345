package dev.skiff.sql.command.procedure;

import dev.skiff.storage.table.Table;
import dev.skiff.storage.transaction.IndexJobs;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The procedures that build and drop indexes. */
final class IndexProcedures {
    static final List<Procedure> ALL = List.of(Procedure.onTable(
                    "rewrite_file_index", "Gives old data files the indexes that the table's options ask for.")
            .optional("partitions")
            .optional("where")
            .does(IndexProcedures::rewriteFileIndexes));

    private IndexProcedures() {}

    private static void rewriteFileIndexes(ProcedureCall call) {
        Table table = call.table();
        long files = partitions(call, table)
                .map(partitions -> IndexJobs.rewriteFileIndexes(table.store(), partitions, call.context()))
                .orElse(0L);
        call.report(
                "Wrote the indexes of " + files + (files == 1 ? " data file of " : " data files of ") + table.name());
    }

    /** Those that {@code partitions} or {@code where} name, and no map for all; none if the condition leaves none. */
    private static Optional<List<Map<String, @Nullable Object>>> partitions(ProcedureCall call, Table table) {
        if (!call.arguments().has("where")) {
            return Optional.of(PartitionArguments.named(call, "partitions"));
        }
        if (call.arguments().has("partitions")) {
            throw call.invalid("takes partitions or where, but not both");
        }
        return Optional.of(PartitionArguments.where(call, table)).filter(found -> !found.isEmpty());
    }
}
