package dev.skiff.storage.table;

import dev.skiff.storage.auth.Guard;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.merge.MergeEngine;
import dev.skiff.storage.read.TableRelations;
import dev.skiff.storage.read.change.BinlogRelation;
import dev.skiff.storage.scan.BranchOptions;
import dev.skiff.storage.scan.Chain;
import dev.skiff.storage.scan.Levels;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.scan.TimeTravel;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.FlinkColumns;
import dev.skiff.storage.schema.evolution.SchemaChange;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.schema.rules.NewSchemas;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.stream.ChangeStream;
import dev.skiff.storage.stream.NetChanges;
import dev.skiff.storage.table.load.LoadMemory;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.write.WriteOptions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One branch of a table, with the schema that it had when it was opened. Opening checks no feature, so a table that
 * cannot be read can still be listed and described. Upkeep takes its {@link #store}.
 */
public final class Table {
    /** What may follow the dollar sign in the name of a system table. */
    public static final List<String> SYSTEM_TABLES = List.of(
            "aggregation_fields",
            "audit_log",
            "binlog",
            "branches",
            "buckets",
            "consumers",
            "file_key_ranges",
            "files",
            "load_errors",
            "loads",
            "manifests",
            "options",
            "partitions",
            "ro",
            "row_tracking",
            "schemas",
            "snapshots",
            "statistics",
            "table_indexes",
            "tags");

    private static final String BRANCH_HINT = "branch";

    private final TableHandle store;
    private final TableSchema schema;

    private final Function<Table, TableState> otherBranches;

    private Table(TableHandle store, TableSchema schema) {
        this(store, schema, branch -> TableState.latest(branch.store));
    }

    private Table(TableHandle store, TableSchema schema, Function<Table, TableState> otherBranches) {
        this.store = store;
        this.schema = schema;
        this.otherBranches = otherBranches;
    }

    public static Table open(TableHandle store) {
        return new Table(store, store.schemas().latest());
    }

    /** For a catalog that has the current schema at hand. */
    public static Table of(TableHandle store, TableSchema schema) {
        return new Table(store, schema);
    }

    /** As {@link #open}; none if the table does not exist. */
    public static Optional<Table> find(TableHandle store) {
        return store.schemas().findLatest().map(schema -> new Table(store, schema));
    }

    /** The schema that a new table gets, checked by every part that will use it. */
    public static TableSchema firstSchema(TableDefinition definition) {
        TableSchema first = NewSchemas.create(definition);
        FlinkColumns.check(first);
        checkUsable(first);
        BranchOptions.checkSet(TableOptions.NONE, first.options(), List::of);
        return first;
    }

    public TableName name() {
        return store.name();
    }

    public TableHandle store() {
        return store;
    }

    public TableSchema schema() {
        return schema;
    }

    /** What stands between the user and the table, if its catalog may hide rows and values. */
    public Guard guard() {
        return Guard.of(store, schema);
    }

    /** The branch that the hint {@code branch} names; without that hint, this table. */
    public Table onBranch(Map<String, String> hints) {
        String branch = hints.getOrDefault(BRANCH_HINT, store.paths().branch());
        return branch.equals(store.paths().branch()) ? this : open(store.existingBranch(branch));
    }

    /** The table for a transaction, which gives the state of each branch that its options take partitions from. */
    public Table readingBranchesBy(Function<Table, TableState> reader) {
        return new Table(store, schema, reader);
    }

    /** Applies the changes to the current schema, all or none, and returns the table with the result. */
    public Table alter(List<SchemaChange> changes, TaskContext context) {
        return new Table(store, new SchemaUpdate(store, changes, context).run());
    }

    /** The table's rows at the snapshot that the hints choose, by default the latest. */
    public Relation relation(Map<String, String> hints) {
        Table branch = onBranch(hints);
        return branch.relation(branch.latest(), hints);
    }

    /** The rows of a state of this branch, such as a transaction's, unless the hints choose another. */
    public Relation relation(TableState state, Map<String, String> hints) {
        return rows(state, hints, TableRelations::of);
    }

    /** The rows of a state as UPDATE and DELETE need them; see {@link TableRelations#forChanging}. */
    public Relation relationForChanging(TableState state, Map<String, String> hints) {
        TableState hinted = revealed(state, hints, "change the rows of");
        Relation own = TableRelations.forChanging(hinted);
        return BranchOptions.readsOthers(store, hinted.schema())
                ? branches(hinted, hints)
                        .relation(Levels.VISIBLE, TableRelations::of)
                        .forChanging(own)
                : own;
    }

    /** The states that a query with these hints takes partitions from, the preferred one first. Most tables have one. */
    public List<TableState> statesRead(TableState state, Map<String, String> hints, String action) {
        TableState hinted = revealed(state, hints, action);
        return BranchOptions.readsOthers(store, hinted.schema())
                ? branches(hinted, hints).all()
                : List.of(TimeTravel.resolve(hinted));
    }

    /** The table's changes, as one endless split with the column {@code rowkind} first. */
    public Relation stream(Map<String, String> hints) {
        Table branch = onBranch(hints);
        if (Chain.isEnabled(branch.schema) && BranchOptions.readsOthers(branch.store, branch.schema)) {
            throw BranchStates.refusal(branch.latest(), "stream");
        }
        return Guard.of(branch.store, branch.schema)
                .enforce(branch.readable(branch.schema, hints), cleared -> ChangeStream.of(branch.store, cleared));
    }

    /** The {@link NetChanges} from a snapshot, or from the empty table, to a committed state of this branch. */
    public Relation changes(@Nullable Snapshot before, TableState after, TaskContext context) {
        TableSchema stored = readable(after.schema(), Map.of());
        if (BranchOptions.readsOthers(store, stored)) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot read the changes of " + store.key()
                            + ", which takes partitions from other branches; read those of each branch");
        }
        return Guard.of(after)
                .enforce(
                        stored,
                        cleared -> NetChanges.between(before, under(after, cleared.withoutPendingRows()), context));
    }

    /**
     * A system table by the name after the dollar sign, such as {@code files}, in any case. Those that show rows or files
     * show the given state's.
     */
    public Relation systemTable(String name, TableState state, Map<String, String> hints) {
        String fullName = name() + "$" + name;
        String action = "read $" + name + " of";
        Supplier<SnapshotTables> files =
                () -> new SnapshotTables(fullName, TimeTravel.resolve(revealed(state, hints, action)));
        Supplier<TableHandle> counted = () -> {
            Guard.of(state).checkMayManage(action);
            return store;
        };
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "aggregation_fields" -> HistoryTables.aggregationFields(fullName, schema);
            case "audit_log" -> rows(state, hints, TableRelations::auditLog);
            case "binlog" ->
                new BinlogRelation(
                        rows(state, hints, TableRelations::auditLog),
                        isIncremental(state.schema().options().with(hints)));
            case "branches" -> HistoryTables.branches(fullName, store);
            case "buckets" -> files.get().buckets();
            case "consumers" -> HistoryTables.consumers(fullName, store);
            case "file_key_ranges" -> files.get().keyRanges();
            case "files" -> files.get().files();
            case "load_errors" -> LoadMemory.errors(fullName, TimeTravel.resolve(revealed(state, hints, action)));
            case "loads" -> LoadMemory.loads(fullName, TimeTravel.resolve(revealed(state, hints, action)));
            case "manifests" -> files.get().manifests();
            case "options" -> HistoryTables.options(fullName, schema);
            case "partitions" -> files.get().partitions(statesRead(state, hints, action));
            case "ro" ->
                guarded(
                        state,
                        hints,
                        hinted -> BranchOptions.readsOthers(store, hinted.schema())
                                ? branches(hinted, hints).relation(Levels.TOP, TableRelations::of)
                                : TableRelations.readOptimized(hinted));
            case "row_tracking" -> rows(state, hints, TableRelations::rowTracking);
            case "schemas" -> HistoryTables.schemas(fullName, store);
            case "snapshots" -> HistoryTables.snapshots(fullName, counted.get());
            case "statistics" -> files.get().statistics();
            case "table_indexes" -> files.get().indexes();
            case "tags" -> HistoryTables.tags(fullName, counted.get());
            default ->
                throw new SkiffException(
                        ErrorCode.UNKNOWN_TABLE,
                        "There is no system table " + fullName + ": a table has $" + String.join(", $", SYSTEM_TABLES));
        };
    }

    /** The live files of each partition, in the order of the partitions. */
    List<SnapshotTables.Group> partitions(TaskContext context) {
        return SnapshotTables.partitionsOf(statesRead(latest(), Map.of(), "list the partitions of"), context);
    }

    /** Whether the options ask for the changes between two places, and not for the rows at one. */
    static boolean isIncremental(TableOptions options) {
        return TimeTravel.positionOption(options)
                .filter(key -> key.startsWith("incremental-"))
                .isPresent();
    }

    private TableState latest() {
        return new TableState(store, schema, store.snapshots().latest().orElse(null));
    }

    /** A view of the rows, which the table's options may take from several branches. */
    private Relation rows(TableState state, Map<String, String> hints, Function<TableState, Relation> view) {
        return guarded(
                state,
                hints,
                hinted -> BranchOptions.readsOthers(store, hinted.schema())
                        ? branches(hinted, hints).relation(Levels.VISIBLE, view)
                        : view.apply(hinted));
    }

    /** Another branch may be under rules of its own, which this table's guard would not apply. */
    private BranchStates branches(TableState hinted, Map<String, String> hints) {
        return BranchStates.of(
                hinted,
                hints,
                (branch, shared) -> branch.revealed(otherBranches.apply(branch), shared, "take partitions from"));
    }

    /** The rows that the catalog lets the user see of a relation. */
    private Relation guarded(TableState state, Map<String, String> hints, Function<TableState, Relation> whole) {
        return Guard.of(state).enforce(readable(state.schema(), hints), cleared -> whole.apply(under(state, cleared)));
    }

    /** The state for work that cannot apply the catalog's rules, and is refused if there are any. */
    private TableState revealed(TableState state, Map<String, String> hints, String action) {
        return under(state, Guard.of(state).reveal(readable(state.schema(), hints), action));
    }

    private static TableState under(TableState state, TableSchema schema) {
        return schema.equals(state.schema()) ? state : state.withSchema(schema);
    }

    /** The gate sees the schema with and without the hints, which must not be able to talk it round. */
    private TableSchema readable(TableSchema stored, Map<String, String> hints) {
        Features.checkStoredOptions(stored, store.paths().branch());
        Features.checkReadable(stored);
        TableSchema hinted = stored.withOptions(hints);
        if (!hints.isEmpty()) {
            Features.checkReadable(hinted);
        }
        return hinted;
    }

    static void checkUsable(TableSchema schema) {
        if (schema.hasPrimaryKey()) {
            MergeEngine.of(schema);
        }
        WriteOptions.check(schema);
        Chain.check(schema);
    }
}
