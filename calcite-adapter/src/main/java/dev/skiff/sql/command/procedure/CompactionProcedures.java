package dev.skiff.sql.command.procedure;

import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.compact.CompactionRequest;
import dev.skiff.storage.compact.CompactionRequest.Strategy;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.maintain.ManifestCompaction;
import dev.skiff.storage.option.Use;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.Turn;
import dev.skiff.storage.transaction.CompactionJob;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The procedures that merge files. */
final class CompactionProcedures {
    static final List<Procedure> ALL = List.of(
            Procedure.onTable(
                            "compact",
                            "Merges a table's files, in all or some partitions; with order_by it sorts an append table.")
                    .optional("partitions")
                    .optional("order_strategy")
                    .optional("order_by")
                    .optional("options")
                    .optional("where")
                    .optional("partition_idle_time")
                    .optional("compact_strategy")
                    .does(CompactionProcedures::compact),
            Procedure.named("compact_database", "Compacts the tables that regular expressions choose.")
                    .optional("including_databases")
                    .optional("mode")
                    .optional("including_tables")
                    .optional("excluding_tables")
                    .optional("table_options")
                    .alias("options")
                    .optional("partition_idle_time")
                    .optional("compact_strategy")
                    .does(CompactionProcedures::compactDatabase),
            Procedure.onTable("compact_manifest", "Lists a table's files in as few manifests as it can.")
                    .optional("options")
                    .optional("dry_run", SimpleType.BOOLEAN)
                    .returns("result", StringType.STRING)
                    .row(call -> List.of(compactManifests(call))));

    private CompactionProcedures() {}

    /** Flink's {@code mode} says how a cluster is to share the work, and changes nothing here. */
    private static void compactDatabase(ProcedureCall call) {
        TableOptions arguments = call.arguments();
        arguments.choice("mode", List.of("divided", "combined"));
        Map<String, String> options =
                arguments.has("table_options") ? call.pairs("table_options", call.text("table_options")) : Map.of();
        CompactionRequest request = new CompactionRequest(
                arguments.choice("compact_strategy", List.of("full", "minor")).equals("full")
                        ? Strategy.FULL
                        : Strategy.MINOR,
                List.of(),
                List.of(),
                arguments.duration("partition_idle_time").orElse(null));
        Predicate<String> wanted = call.matcher("including_tables", true)
                .and(call.matcher("excluding_tables", false).negate());
        Catalog catalog = call.execution().catalog();
        List<QualifiedName> tables = catalog.databases().stream()
                .filter(call.matcher("including_databases", true))
                .flatMap(database -> catalog.tables(database, table -> wanted.test(database + "." + table)).stream()
                        .map(table -> new QualifiedName(database, table)))
                .toList();
        if (tables.isEmpty()) {
            throw call.invalid("matches no table; the expressions for tables must match 'database.table'");
        }
        for (QualifiedName name : tables) {
            Table table = call.execution().tableToAlter(name);
            call.execution().checkHints(table.schema(), options, Use.WRITE);
            run(call, table, request, options);
        }
    }

    private static String compactManifests(ProcedureCall call) {
        Table table = call.table();
        Map<String, String> options = call.options(table, Use.WRITE);
        TableState latest = TableState.latest(table.store());
        ManifestCompaction.Census before =
                ManifestCompaction.Census.of(latest.withSchema(latest.schema().withOptions(options)));
        String found =
                "the manifests of " + table.store().key() + ", " + Amounts.files(before.manifests(), before.bytes())
                        + " with " + Amounts.of(before.deletedEntries(), "deletion");
        if (call.arguments().flag("dry_run")) {
            String plan = "Dry run: " + (before.canShrink() ? "would replace " : "would keep ") + found;
            call.report(plan);
            return plan;
        }
        call.report(ManifestCompaction.run(table.store(), options, call.context())
                .map(ManifestCompaction.Census::of)
                .map(after -> "Replaced " + found + ", by " + Amounts.files(after.manifests(), after.bytes()))
                .orElse("Kept " + found));
        return "success";
    }

    private static void run(ProcedureCall call, Table table, CompactionRequest request, Map<String, String> options) {
        call.context().awaitTurn(Turn.Size.LONG);
        report(call, table, CompactionJob.run(table.store(), request, options, call.context()));
    }

    private static void report(ProcedureCall call, Table table, Optional<TableState> committed) {
        String name = table.store().key();
        call.report(committed
                .map(state -> "Compacted " + name + ": " + Amounts.replacedBy(state))
                .orElse("Found nothing to compact in " + name));
    }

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
        if (partitions.isEmpty() && arguments.has("where")) {
            report(call, table, Optional.empty());
        } else {
            run(call, table, new CompactionRequest(strategy, partitions, orderBy, idleTime), options);
        }
    }
}
