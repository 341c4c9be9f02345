package dev.skiff.sql.command.procedure;

import dev.skiff.storage.compact.CompactionRequest;
import dev.skiff.storage.compact.CompactionRequest.Strategy;
import dev.skiff.storage.option.Use;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.Turn;
import dev.skiff.storage.transaction.CompactionJob;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The procedures that merge files. */
final class CompactionProcedures {
    static final List<Procedure> ALL = List.of(Procedure.onTable(
                    "compact",
                    "Merges a table's files, in all or some partitions; with order_by it sorts an append table.")
            .optional("partitions")
            .optional("order_strategy")
            .optional("order_by")
            .optional("options")
            .optional("where")
            .optional("partition_idle_time")
            .optional("compact_strategy")
            .does(CompactionProcedures::compact));

    private CompactionProcedures() {}

    private static void compact(ProcedureCall call) {
        Table table = call.table();
        TableOptions arguments = call.arguments();
        Map<String, String> options = call.options(table, Use.WRITE);
        Duration idleTime = arguments.duration("partition_idle_time").orElse(null);
        List<String> orderBy = arguments.list("order_by");
        String order = arguments.choice("order_strategy", List.of("none", "order", "zorder", "hilbert"));
        if (orderBy.isEmpty() != order.equals("none")) {
            throw call.invalid("takes order_strategy and order_by only together");
        }
        // As in Paimon, incremental clustering by default sorts only the runs that are due.
        boolean incremental = orderBy.isEmpty()
                && table.schema().withOptions(options).options().flag("clustering.incremental");
        String extent =
                arguments.choice("compact_strategy", incremental ? List.of("minor", "full") : List.of("full", "minor"));
        if (extent.equals("minor") && !orderBy.isEmpty()) {
            throw call.invalid("sorts whole partitions, so order_by cannot go with 'minor'");
        }
        Strategy strategy = Strategy.valueOf((orderBy.isEmpty() ? extent : order).toUpperCase(Locale.ROOT));
        if (arguments.has("partitions") && arguments.has("where")) {
            throw call.invalid("takes partitions or where, but not both");
        }
        List<Map<String, @Nullable Object>> partitions = arguments.has("where")
                ? PartitionArguments.where(call, table)
                : PartitionArguments.named(call, "partitions");
        if (!partitions.isEmpty() || !arguments.has("where")) {
            call.context().awaitTurn(Turn.Size.LONG);
            CompactionJob.run(
                    table.store(),
                    new CompactionRequest(strategy, partitions, orderBy, idleTime),
                    options,
                    call.context());
        }
    }
}
