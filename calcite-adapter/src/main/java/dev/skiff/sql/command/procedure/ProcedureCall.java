package dev.skiff.sql.command.procedure;

import dev.skiff.sql.command.Cells;
import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.KeptPlans;
import dev.skiff.sql.command.Sources;
import dev.skiff.sql.command.Transaction;
import dev.skiff.sql.command.ddl.CatalogChanges;
import dev.skiff.sql.command.dml.TargetTable;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.SqlParser;
import dev.skiff.sql.parser.Statement.Assignment;
import dev.skiff.sql.parser.Statement.IfExists;
import dev.skiff.sql.parser.Statement.Target;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.storage.commit.Intents;
import dev.skiff.storage.compact.CompactionRequest;
import dev.skiff.storage.compact.CompactionRequest.Strategy;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.maintain.Branches;
import dev.skiff.storage.maintain.FastForward;
import dev.skiff.storage.maintain.OrphanFiles;
import dev.skiff.storage.maintain.Retention;
import dev.skiff.storage.maintain.Rollback;
import dev.skiff.storage.maintain.SnapshotExpiry;
import dev.skiff.storage.maintain.Tags;
import dev.skiff.storage.option.Use;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.task.Turn;
import dev.skiff.storage.transaction.CompactionJob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/** One call of a procedure: reads its arguments, and hands the work to the storage engine. */
final class ProcedureCall {
    private static final List<String> SUCCESS = List.of("Success");

    private final Execution execution;
    private final TaskContext context;
    /** The arguments as text, which gives them the typed getters and messages of options. */
    private final TableOptions arguments;

    private final QualifiedName name;

    ProcedureCall(Execution execution, Map<String, Object> values) {
        this.execution = execution;
        context = execution.context();
        Map<String, String> text = new HashMap<>();
        values.forEach((key, value) -> text.put(key, value.toString()));
        arguments = new TableOptions(text);
        name = tableName(arguments.string("table", ""));
    }

    /** The name may be quoted as in SQL or, as in Flink, just be cut at its first dot. */
    private static QualifiedName tableName(String text) {
        if (text.contains("`") || text.contains("\"")) {
            return SqlParser.parseName(text);
        }
        int dot = text.indexOf('.');
        return new QualifiedName(dot < 0 ? null : text.substring(0, dot), text.substring(dot + 1));
    }

    /** Returns the values of {@link Procedure#results}. */
    List<?> run(Procedure procedure) {
        if (procedure == Procedure.REMOVE_ORPHAN_FILES) {
            return removeOrphanFiles();
        }
        if (procedure == Procedure.REPAIR) {
            return repair();
        }
        Table table = execution.tableToAlter(name);
        TableHandle store = table.store();
        switch (procedure) {
            case EXPIRE_SNAPSHOTS -> {
                return expireSnapshots(table);
            }
            case ROLLBACK_TO -> {
                return rollBack(store);
            }
            case COMPACT -> compact(table);
            case CREATE_TAG -> {
                Intents.settle(store, context);
                Tags.create(
                        store,
                        required("tag"),
                        arguments.longInteger("snapshot_id").orElse(null),
                        arguments.duration("time_retained").orElse(null));
            }
            case DELETE_TAG -> arguments.list("tag").forEach(tag -> Tags.delete(store, tag, context));
            case CREATE_BRANCH ->
                CatalogChanges.create(
                        arguments.flag("ignoreIfExists") ? IfExists.SKIP : IfExists.FAIL,
                        () -> Branches.create(
                                store,
                                required("branch"),
                                arguments.string("tag").orElse(null)));
            case DELETE_BRANCH -> arguments.list("branch").forEach(branch -> Branches.delete(store, branch, context));
            case FAST_FORWARD -> {
                FastForward.run(store, required("branch"), context);
                tellCatalog(store);
            }
            default -> resetConsumer(store);
        }
        return SUCCESS;
    }

    private void compact(Table table) {
        Map<String, String> options = options(table, Use.WRITE);
        Duration idleTime = arguments.duration("partition_idle_time").orElse(null);
        List<String> orderBy = arguments.list("order_by");
        String order = arguments.choice("order_strategy", List.of("none", "order", "zorder"));
        if (orderBy.isEmpty() != order.equals("none")) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "compact takes order_strategy and order_by only together");
        }
        String extent = arguments.choice("compact_strategy", List.of("full", "minor"));
        if (extent.equals("minor") && !orderBy.isEmpty()) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "compact sorts whole partitions, so order_by cannot go with 'minor'");
        }
        Strategy strategy = Strategy.valueOf((orderBy.isEmpty() ? extent : order).toUpperCase(Locale.ROOT));
        if (arguments.has("partitions") && arguments.has("where")) {
            throw new SkiffException(ErrorCode.INVALID_ARGUMENT, "compact takes partitions or where, but not both");
        }
        Execution own = execution.withTransaction(Transaction.forReading());
        List<Map<String, @Nullable Object>> partitions =
                arguments.has("where") ? partitionsWhere(own, table) : namedPartitions(own);
        if (!partitions.isEmpty() || !arguments.has("where")) {
            context.awaitTurn(Turn.Size.LONG);
            CompactionJob.run(
                    table.store(), new CompactionRequest(strategy, partitions, orderBy, idleTime), options, context);
        }
    }

    /** Reads {@code a=1,b=x;a=2}. */
    private List<Map<String, @Nullable Object>> namedPartitions(Execution own) {
        TargetTable table = new TargetTable(own, new Target(name, Map.of(), name.name()));
        String nullName = table.schema().options().string("partition.default-name", "__DEFAULT_PARTITION__");
        return Arrays.stream(arguments.string("partitions", "").split(";", -1))
                .filter(partition -> !partition.isBlank())
                .map(partition -> pairs("partitions", partition).entrySet().stream()
                        .map(pair -> new Assignment(
                                pair.getKey(),
                                pair.getValue().equals(nullName) ? null : Nodes.string(pair.getValue(), Nodes.NOWHERE)))
                        .toList())
                .map(partition -> table.partitionValues(partition, Cells.NO_PARAMETERS))
                .toList();
    }

    /** The condition is evaluated on the distinct partitions, so it can name only their columns. */
    private List<Map<String, @Nullable Object>> partitionsWhere(Execution own, Table table) {
        List<String> keys = table.schema().partitionKeys();
        if (keys.isEmpty()) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "'where' chooses partitions, and " + name + " has none");
        }
        List<SqlNode> columns = keys.stream().<SqlNode>map(Nodes::name).toList();
        SqlSelect distinct = Nodes.select(columns, Nodes.name(own.databaseOf(name), name.name()), null);
        distinct.setGroupBy(new SqlNodeList(columns, Nodes.NOWHERE));
        SqlNode query =
                Nodes.select(columns, Nodes.alias(distinct, name.name()), SqlParser.parseExpression(required("where")));
        List<Map<String, @Nullable Object>> partitions = new ArrayList<>();
        new KeptPlans()
                .bind(own, query, null, Cells.NO_PARAMETERS)
                .forEachBatch(batch -> batch.rows().forEach(row -> {
                    Map<String, @Nullable Object> partition = new HashMap<>();
                    keys.forEach(key -> partition.put(key, row.get(keys.indexOf(key))));
                    partitions.add(partition);
                }));
        return partitions;
    }

    private List<Long> expireSnapshots(Table table) {
        Map<String, String> options = options(table, Use.EXPIRY);
        Retention retention = Retention.ofSnapshots(
                        table.schema().withOptions(options).options())
                .with(
                        arguments.integer("retain_min").orElse(null),
                        arguments.integer("retain_max").orElse(null),
                        olderThan(),
                        arguments.integer("max_deletes").orElse(null));
        return List.of((long) SnapshotExpiry.run(table.store(), options, retention, context));
    }

    /** Flink's {@code parallelism} and {@code mode} say how a cluster is to share the work, and change nothing here. */
    private List<Long> removeOrphanFiles() {
        arguments.choice("mode", List.of("distributed", "local"));
        arguments.positive("parallelism", 1);
        long cutoff = OrphanFiles.cutoff(olderThan());
        boolean dryRun = arguments.flag("dry_run");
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
                    OrphanFiles.remove(execution.tableToAlter(table).store(), cutoff, dryRun, context);
            files += removed.files();
            bytes += removed.bytes();
        }
        if (!dryRun) {
            execution.catalog().sweep(database, cutoff, context);
        }
        return List.of(files, bytes);
    }

    private List<Long> rollBack(TableHandle store) {
        if (arguments.has("tag") == arguments.has("snapshot_id")) {
            throw new SkiffException(ErrorCode.INVALID_ARGUMENT, "rollback_to takes either a tag or a snapshot_id");
        }
        // Flink has a form with the snapshot's id in second place, where this one has the tag.
        String tag = arguments.string("tag", "");
        boolean byId = tag.isEmpty()
                || (tag.matches("\\d{1,18}") && store.tags().find(tag).isEmpty());
        Rollback.Result result = byId
                ? Rollback.toSnapshot(store, arguments.longInteger(tag.isEmpty() ? "snapshot_id" : "tag", 0), context)
                : Rollback.toTag(store, tag, context);
        tellCatalog(store);
        return List.of(result.previousId(), result.currentId());
    }

    /** As in Flink, a name without a dot is a database's. */
    private List<String> repair() {
        if (name.database() != null) {
            execution.catalog().repair(name.database(), name.name(), context);
        } else {
            execution.catalog().repair(name.name().isEmpty() ? null : name.name(), null, context);
        }
        return SUCCESS;
    }

    /** After a change of history, which may have changed the table's columns and partitions. */
    private void tellCatalog(TableHandle store) {
        try {
            execution.catalog().repair(store.name().database(), store.name().table(), context);
        } catch (SkiffException e) {
            context.warn("The catalog may describe " + store.name() + " wrongly until you call sys.repair. "
                    + e.getMessage());
        }
    }

    private void resetConsumer(TableHandle store) {
        String consumer = required("consumer_id");
        Long next = arguments.longInteger("next_snapshot_id").orElse(null);
        if (next == null) {
            store.consumers().delete(consumer);
            return;
        }
        long latest = store.snapshots().latest().map(Snapshot::id).orElse(0L);
        if (next != latest + 1 && store.snapshots().find(next).isEmpty()) {
            throw new SkiffException(
                    ErrorCode.UNKNOWN_OBJECT, "The table " + store.name() + " has no snapshot " + next);
        }
        store.consumers().save(consumer, next);
    }

    private @Nullable Long olderThan() {
        return arguments
                .string("older_than")
                .map(time -> Sources.instant(time, execution).toEpochMilli())
                .orElse(null);
    }

    private Map<String, String> options(Table table, Use use) {
        Map<String, String> options = arguments.has("options") ? pairs("options", required("options")) : Map.of();
        execution.checkHints(table.schema(), options, use);
        return options;
    }

    /** Reads {@code a=1,b=x}. */
    private Map<String, String> pairs(String parameter, String text) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String pair : text.split(",", -1)) {
            int equals = pair.indexOf('=');
            if (equals <= 0) {
                throw arguments.invalid(parameter, "pairs such as a=1,b=2");
            }
            String key = pair.substring(0, equals).strip();
            if (pairs.put(key, pair.substring(equals + 1).strip()) != null) {
                throw arguments.invalid(parameter, "pairs in which '" + key + "' comes only once");
            }
        }
        return pairs;
    }

    private String required(String parameter) {
        return arguments.string(parameter).orElseThrow();
    }
}
