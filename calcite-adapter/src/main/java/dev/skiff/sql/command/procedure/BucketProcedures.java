package dev.skiff.sql.command.procedure;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.Turn;
import dev.skiff.storage.transaction.Rescaling;
import dev.skiff.storage.type.SimpleType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The procedure that changes a partition's buckets. */
final class BucketProcedures {

    /** Flink's two degrees of parallelism say how a cluster is to share the work, and change nothing here. */
    static final List<Procedure> ALL =
            List.of(Procedure.onTable("rescale", "Rewrites all or some partitions with another number of buckets.")
                    .optional("bucket_num", SimpleType.INT)
                    .optional("partition")
                    .alias("partitions")
                    .optional("scan_parallelism", SimpleType.INT)
                    .optional("sink_parallelism", SimpleType.INT)
                    .optional("where")
                    .does(BucketProcedures::rescale));

    private BucketProcedures() {}

    private static void rescale(ProcedureCall call) {
        Table table = call.table();
        TableOptions arguments = call.arguments();
        arguments.positive("scan_parallelism", 1);
        arguments.positive("sink_parallelism", 1);
        if (arguments.has("partition") && arguments.has("where")) {
            throw call.invalid("takes partition or where, but not both");
        }
        List<Map<String, @Nullable Object>> partitions = arguments.has("where")
                ? PartitionArguments.where(call, table)
                : PartitionArguments.named(call, "partition");
        if (partitions.isEmpty() && arguments.has("where")) {
            call.report("No partition of " + table.store().name() + " meets the condition, so none was rescaled");
            return;
        }
        call.context().awaitTurn(Turn.Size.LONG);
        Rescaling.Result result =
                Rescaling.run(table.store(), arguments.integer("bucket_num").orElse(null), partitions, call.context());

        long count = result.before().stream()
                .map(ManifestEntry::partition)
                .distinct()
                .count();
        call.report("Rescaled " + count + (count == 1 ? " partition of " : " partitions of ")
                + table.store().name() + " to " + result.buckets()
                + (result.buckets() == 1 ? " bucket: " : " buckets: ")
                + describe(result.before()) + " became " + describe(result.after()));
        int option = table.schema().bucketCount();
        if (option > 0 && option != result.buckets()) {
            call.report("The option 'bucket' is still " + option + ". What was rescaled takes writes again after"
                    + " ALTER TABLE ... SET ('bucket' = '" + result.buckets() + "')");
        }
    }

    private static String describe(List<ManifestEntry> files) {
        long bytes = files.stream().mapToLong(entry -> entry.file().fileSize()).sum();
        return files.size() + (files.size() == 1 ? " file (" : " files (") + bytes + " bytes)";
    }
}
