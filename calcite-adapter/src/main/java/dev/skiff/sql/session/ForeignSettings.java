package dev.skiff.sql.session;

import dev.skiff.sql.parser.Statement;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What becomes of the settings of Flink, Spark, Hive and DuckDB. The first line that has a name decides, and {@code *} is any text. */
final class ForeignSettings {
    /** What SET does with one. */
    sealed interface Treatment {}

    /** It changes no result. */
    record Harmless() implements Treatment {}

    /** Skiff always does what this value asks for. */
    record Only(String value, String reason) implements Treatment {}

    record SameAs(SessionSettings.Key key) implements Treatment {}

    /** The session keeps it under this name, where the statements that it bears on look. */
    record Followed(String name, List<String> values) implements Treatment {}

    record Refused(String reason) implements Treatment {}

    private record Line(Pattern names, Treatment treatment) {}

    private static final String MERGE_SCHEMA = "write.merge-schema";
    private static final List<Line> TABLE = table();

    private ForeignSettings() {}

    private static List<Line> table() {
        List<Line> lines = new ArrayList<>();
        lines.add(line(new SameAs(SessionSettings.Key.TIME_ZONE), "table.local-time-zone spark.sql.session.timeZone"));
        lines.add(line(new SameAs(SessionSettings.Key.MEMORY), "memory_limit"));
        lines.add(line(
                new Followed(Statement.Target.OVERWRITE_MODE, List.of("static", "dynamic")),
                Statement.Target.OVERWRITE_MODE));
        for (String flag : List.of(MERGE_SCHEMA, MERGE_SCHEMA + ".type-widening", MERGE_SCHEMA + ".explicit-cast")) {
            lines.add(line(new Followed(flag, List.of("true", "false")), flag + " spark.paimon." + flag));
        }
        lines.addAll(List.of(
                only("execution.runtime-mode", "batch", "every statement ends but SELECT STREAM"),
                only("table.sql-dialect", "default", "the setting dialect chooses among skiff, spark and flink"),
                only("table.dynamic-table-options.enabled", "true", "OPTIONS hints are always followed"),
                only("table.exec.sink.not-null-enforcer", "error", "leave out the rows with NULL by a WHERE"),
                only("table.exec.sink.type-length-enforcer", "error", "a value that is too long is an error"),
                only("table.exec.legacy-cast-behaviour", "disabled", "TRY_CAST gives NULL for a bad value"),
                only("spark.sql.ansi.enabled", "true", "overflow and bad casts are errors; TRY gives NULL for them"),
                only("spark.sql.storeAssignmentPolicy", "ansi", "a value that does not fit its column is an error"),
                only("spark.sql.caseSensitive", "false", "names match in any case"),
                line(
                        new Refused("it restores a Flink job; a stream goes on from its 'consumer-id'"),
                        "execution.savepoint.* execution.state-recovery.*"),
                line(new Harmless(), """
                        parallelism.default pipeline.name pipeline.max-parallelism pipeline.object-reuse
                        pipeline.operator-chaining* execution.checkpointing.* execution.batch.* execution.batch-shuffle-mode
                        execution.buffer-timeout* state.* restart-strategy* taskmanager.* jobmanager.* yarn.* kubernetes.*
                        sql-client.* table.display.* table.dml-sync table.optimizer.* table.exec.resource.*
                        table.exec.mini-batch.* table.exec.state.ttl table.exec.source.idle-timeout table.exec.async-lookup.*
                        table.exec.spill-compression.* table.exec.sink.upsert-materialize table.exec.sink.keyed-shuffle
                        """),
                line(new Harmless(), """
                        spark.app.name spark.default.parallelism spark.executor.* spark.driver.* spark.memory.* spark.shuffle.*
                        spark.dynamicAllocation.* spark.speculation* spark.sql.shuffle.partitions spark.sql.adaptive.*
                        spark.sql.autoBroadcastJoinThreshold spark.sql.broadcastTimeout spark.sql.join.preferSortMergeJoin
                        spark.sql.cbo.* spark.sql.codegen.* spark.sql.optimizer.* spark.sql.files.maxPartitionBytes
                        spark.sql.files.minPartitionNum spark.sql.files.openCostInBytes spark.sql.sources.v2.bucketing.*
                        spark.sql.variant.pushVariantIntoScan
                        """),
                line(new Harmless(), "hive.execution.engine hive.exec.parallel hive.cbo.enable mapreduce.job.* tez.*"),
                line(new Harmless(), "enable_progress_bar preserve_insertion_order"),
                line(
                        new Refused(
                                "it says where the warehouse is or how to reach it, as a connection's URL and properties do"),
                        "hive.metastore.* spark.sql.catalog.* spark.sql.warehouse.dir paimon.s3.* paimon.fs.* fs.* s3.*"),
                line(
                        new Refused(
                                "it sets an option of Paimon's tables, which goes in an OPTIONS hint after a table's name"),
                        "spark.paimon.* paimon.* scan.*"),
                line(
                        new Refused("it is not known to leave results as they are"),
                        "spark.* table.* execution.* pipeline.* hive.*")));
        return List.copyOf(lines);
    }

    private static Line only(String name, String value, String reason) {
        return line(new Only(value, reason), name);
    }

    private static Line line(Treatment treatment, String names) {
        String regex = names.strip().replace(".", "\\.").replace("*", ".*").replaceAll("\\s+", "|");
        return new Line(Pattern.compile(regex, Pattern.CASE_INSENSITIVE), treatment);
    }

    static Optional<Treatment> find(String name) {
        return TABLE.stream()
                .filter(line -> line.names().matcher(name).matches())
                .map(Line::treatment)
                .findFirst();
    }

    /**
     * Does what is to be done with one that is not {@link SameAs} a setting of Skiff's. No message has a value that may be a secret.
     *
     * @param value null to reset it
     * @param followed the session's {@link Followed} settings
     */
    static void apply(String name, Treatment treatment, @Nullable String value, Map<String, String> followed) {
        if (treatment instanceof Followed setting) {
            if (value != null && !setting.values().contains(value.toLowerCase(Locale.ROOT))) {
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "The setting " + name + " must be " + String.join(" or ", setting.values()) + ", not '" + value
                                + "'");
            }
            followed.compute(setting.name(), (key, old) -> value == null ? null : value.toLowerCase(Locale.ROOT));
        } else if (value != null
                && treatment instanceof Only only
                && !only.value().equalsIgnoreCase(value)) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The setting " + name + " can only be " + only.value() + ", not '" + value + "': " + only.reason());
        } else if (value != null && treatment instanceof Refused refused) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED, "The setting " + name + " is not supported: " + refused.reason());
        }
    }
}
