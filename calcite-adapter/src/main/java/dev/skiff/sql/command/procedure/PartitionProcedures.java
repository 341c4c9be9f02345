package dev.skiff.sql.command.procedure;

import dev.skiff.sql.command.Cells;
import dev.skiff.sql.command.dml.Truncate;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.Target;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.maintain.DoneMarks;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.option.Use;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.transaction.PartitionExpiry;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.write.NamedPartitions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The procedures that drop and mark partitions. */
final class PartitionProcedures {
    /** The options that the parameters of expire_partitions stand for. */
    private static final Map<String, String> EXPIRY_OPTIONS = Map.of(
            "expiration_time", PartitionExpiry.OPTION,
            "timestamp_formatter", "partition.timestamp-formatter",
            "timestamp_pattern", "partition.timestamp-pattern",
            "expire_strategy", "partition.expiration-strategy",
            "max_expires", "partition.expiration-max-num");

    static final List<Procedure> ALL = List.of(
            Procedure.onTable("expire_partitions", "Drops the partitions that are older than a length of time.")
                    .optional("expiration_time")
                    .optional("timestamp_formatter")
                    .optional("timestamp_pattern")
                    .optional("expire_strategy")
                    .optional("max_expires", SimpleType.INT)
                    .optional("options")
                    .returns("expired_partitions", StringType.STRING)
                    .rows(PartitionProcedures::expire),
            Procedure.onTable("drop_partition", "Drops any number of partitions, each given as 'a=1,b=x'.")
                    .required("partitions")
                    .repeats()
                    .changesRows()
                    .does(PartitionProcedures::drop),
            Procedure.onTable(
                            "mark_partition_done",
                            "Writes the file _SUCCESS in partitions, given as 'a=1,b=x;a=2,b=y'.")
                    .required("partitions")
                    .does(PartitionProcedures::markDone));

    private PartitionProcedures() {}

    private static List<List<String>> expire(ProcedureCall call) {
        Table table = call.table();
        Map<String, String> hints = new HashMap<>(call.options());
        EXPIRY_OPTIONS.forEach(
                (parameter, option) -> call.arguments().string(parameter).ifPresent(value -> hints.put(option, value)));
        if (!PartitionExpiry.isAskedFor(call.execution().checkHints(table.schema(), hints, Use.WRITE))) {
            throw call.invalid("needs a table with partitions, and expiration_time or the option '"
                    + PartitionExpiry.OPTION + "'");
        }
        PartitionExpiry.Expired expired = new PartitionExpiry(table.store(), hints, call.context()).run();
        call.report("Dropped " + expired.describe() + " from " + table.store().key());
        return expired.partitions().isEmpty()
                ? List.of(List.of("No expired partitions."))
                : expired.partitions().stream().map(List::of).toList();
    }

    private static void drop(ProcedureCall call) {
        QualifiedName name = call.tableName();
        List<Map<String, @Nullable Object>> partitions = partitions(call);
        TableState before =
                TableState.latest(call.execution().findTable(name).orElseThrow().store());
        List<ManifestEntry> files =
                NamedPartitions.matching(before.schema(), partitions).liveFiles(before, call.context());
        new Truncate(new Statement.Truncate(
                        new Target(name), PartitionArguments.asWritten(call, "partitions", before.schema()), false))
                .execute(call.execution(), Cells.NO_PARAMETERS);
        call.report("Dropped " + Amounts.filesInPartitions(files) + " from "
                + before.store().key());
    }

    private static void markDone(ProcedureCall call) {
        Table table = call.table();
        RowType columns = table.schema().partitionType();
        List<BinaryRow> partitions = new ArrayList<>();
        for (Map<String, @Nullable Object> values : partitions(call)) {
            if (!values.keySet().containsAll(columns.names())) {
                throw call.invalid("needs a value for each of the partition columns " + columns.names());
            }
            partitions.add(BinaryRow.of(
                    columns.types(),
                    columns.names().stream().<@Nullable Object>map(values::get).toList()));
        }
        List<String> marked = DoneMarks.mark(table.store(), table.schema(), partitions);
        call.report("Marked " + Amounts.named("partition", marked) + " of "
                + table.store().key() + " as done");
    }

    private static List<Map<String, @Nullable Object>> partitions(ProcedureCall call) {
        List<Map<String, @Nullable Object>> partitions = PartitionArguments.named(call, "partitions");
        if (partitions.isEmpty()) {
            throw call.invalid("needs a partition, such as 'a=1,b=x'");
        }
        return partitions;
    }
}
