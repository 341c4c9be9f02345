package dev.skiff.sql.command;

import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.SqlParser;
import dev.skiff.sql.parser.dialect.Dialect;
import dev.skiff.sql.parser.lexer.Hints;
import dev.skiff.storage.auth.Guard;
import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.View;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.option.Use;
import dev.skiff.storage.read.TableRelations;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.scan.TimeTravel;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.table.WarehouseTables;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.vector.Vector;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Finds what a name in a query stands for, as the statement's transaction sees it. */
public final class Sources {
    /** A name and its hints, as a query has them. */
    record Reference(String database, String name, Map<String, String> hints) {}

    /** What was found. */
    sealed interface Source {
        /** Rows; the primary key is here because a plan may rely on it. */
        record Rows(
                TableName name,
                Relation relation,
                List<String> primaryKey,
                Set<String> hiddenColumns,
                @Nullable TableReading reading)
                implements Source {
            Rows(TableName name, Relation relation, List<String> primaryKey) {
                this(name, relation, primaryKey, Set.of(), null);
            }

            Rows withShard(@Nullable TableReading madeFrom) {
                Relation wider = Guard.below(relation, TableRelations::withShard);
                List<String> names = wider.rowType().names();
                return new Rows(
                        name,
                        wider,
                        primaryKey,
                        Set.copyOf(names.subList(relation.rowType().size(), names.size())),
                        madeFrom);
            }
        }

        record Stored(View view) implements Source {}
    }

    private static final String BRANCH_OPTION = "branch";

    private static final String CONSUMER_OPTION = "consumer-id";

    private Sources() {}

    static Optional<Source> find(Execution execution, Reference reference) {
        QualifiedName name = new QualifiedName(reference.database(), reference.name());
        Optional<Source> whole = execution
                .findTable(name)
                .map(table -> rows(execution, table, null, reference.hints()))
                .or(() -> execution
                        .find(name)
                        .flatMap(execution.catalog()::findView)
                        .map(view -> stored(view, reference.hints())));
        if (whole.isPresent()) {
            return whole;
        }
        if (reference.database().equalsIgnoreCase(InformationSchema.NAME)) {
            checkNoHints(reference.database() + "." + reference.name(), reference.hints());
            return InformationSchema.find(execution, reference.name())
                    .map(relation -> new Source.Rows(
                            new TableName(
                                    InformationSchema.NAME, reference.name().toLowerCase(Locale.ROOT)),
                            relation,
                            List.of()));
        }
        if (reference.database().equalsIgnoreCase(WarehouseTables.DATABASE)) {
            return ofWarehouse(execution.catalog(), reference);
        }
        int mark = reference.name().lastIndexOf('$');
        String suffix = reference.name().substring(mark + 1).toLowerCase(Locale.ROOT);
        return mark <= 0 || suffix.startsWith("branch_")
                ? Optional.empty()
                : execution
                        .findTable(new QualifiedName(
                                reference.database(), reference.name().substring(0, mark)))
                        .map(table -> rows(execution, table, suffix, reference.hints()));
    }

    private static Optional<Source> ofWarehouse(Catalog catalog, Reference reference) {
        TableName name =
                new TableName(WarehouseTables.DATABASE, reference.name().toLowerCase(Locale.ROOT));
        checkNoHints(name.toString(), reference.hints());
        Supplier<List<TableName>> all = () -> catalog.databases().stream()
                .flatMap(database -> catalog.tables(database).stream().map(table -> new TableName(database, table)))
                .toList();
        return WarehouseTables.find(name.table(), all, catalog::findTable)
                .map(relation -> new Source.Rows(name, relation, List.of()));
    }

    private static Source stored(View view, Map<String, String> hints) {
        checkNoHints(view.name().toString(), hints);
        return new Source.Stored(view);
    }

    private static void checkNoHints(String view, Map<String, String> hints) {
        if (!hints.isEmpty()) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "'" + view + "' is a view; hints, time travel and SELECT STREAM work only on tables");
        }
    }

    private static Source rows(Execution execution, Table named, @Nullable String system, Map<String, String> hints) {
        Map<String, String> options = new HashMap<>(hints);
        boolean stream = options.remove(Hints.STREAM) != null;
        boolean target = options.remove(Hints.TARGET) != null;
        String asOf = options.remove(Hints.AS_OF);
        if (asOf != null) {
            Dialect written = Dialect.find(Objects.requireNonNull(options.remove(Hints.AS_OF_DIALECT)))
                    .orElseThrow();
            long millis = epochMillis(execution, SqlParser.parseExpression(asOf, written));
            options.put(TimeTravel.TIMESTAMP_MILLIS, Long.toString(millis));
        }
        Table table = onBranch(named, options);
        TableName name = Transaction.nameOf(table);
        TableState state = execution.transaction().read(table, execution.context());
        Table whole = table.readingBranchesBy(branch -> execution.transaction().read(branch, execution.context()));
        if (stream
                && execution.readOnly()
                && state.schema().options().with(options).has(CONSUMER_OPTION)) {
            throw new SkiffException(
                    ErrorCode.READ_ONLY,
                    "A stream with a '" + CONSUMER_OPTION
                            + "' saves its position, which a read-only connection cannot");
        }
        if (target) {
            PartitionChoice.checkAbsent(state.schema());
            // It has no shards: each commit deals them anew, so changing a table shard by shard would miss rows.
            return new Source.Rows(
                    name,
                    whole.relationForChanging(state, options),
                    state.schema().primaryKeys());
        }
        if (system != null && stream) {
            throw new SkiffException(ErrorCode.UNSUPPORTED, "SELECT STREAM reads a table, not its $" + system);
        }
        Use use = stream ? Use.STREAM : useOf(system);
        TableSchema hinted = execution.checkHints(state.schema(), options, use);
        Source.Rows rows = system == null
                ? new Source.Rows(
                        name,
                        stream ? table.stream(options) : whole.relation(state, options),
                        state.schema().primaryKeys())
                : new Source.Rows(
                        new TableName(name.database(), name.table() + "$" + system),
                        whole.systemTable(system, state, options),
                        List.of());
        TableReading reading = hints.isEmpty() && system == null ? TableReading.of(table, state, execution) : null;
        Supplier<List<TableState>> read = () -> stream
                ? List.of(state.withSchema(Guard.of(state).reveal(hinted, PartitionChoice.FINDING)))
                : whole.statesRead(state, options, PartitionChoice.FINDING);
        return PartitionChoice.apply(rows.withShard(reading), state, hinted, use, read, execution);
    }

    private static Use useOf(@Nullable String system) {
        return switch (system == null ? "ro" : system) {
            case "ro", "row_tracking" -> Use.QUERY;
            case "audit_log", "binlog" -> Use.AUDIT_LOG;
            case "load_errors", "loads" -> Use.FILE_LISTING;
            case "buckets", "file_key_ranges", "files", "manifests", "partitions", "statistics", "table_indexes" ->
                Use.FILE_LISTING;
            default -> Use.HISTORY_LISTING;
        };
    }

    /** The branch that the options name, which is taken out of them; otherwise the table itself. */
    public static Table onBranch(Table table, Map<String, String> options) {
        Table branch = table.onBranch(options);
        options.remove(BRANCH_OPTION);
        return branch;
    }

    /** As in Spark, a number counts seconds since 1970; a time without a zone is in the session's. */
    private static long epochMillis(Execution execution, SqlNode expression) {
        Vector text = new Cells(List.of(expression))
                .evaluate(execution, List.of(new Field("AS OF", StringType.STRING)), Cells.NO_PARAMETERS)
                .get(0);
        if (!(text.getObject(0) instanceof String value)) {
            throw new SkiffException(ErrorCode.INVALID_ARGUMENT, "The time after AS OF is NULL");
        }
        return value.matches("\\d{1,12}(\\.\\d+)?")
                ? new BigDecimal(value).movePointRight(3).longValue()
                : instant(value, execution).toEpochMilli();
    }

    public static Instant instant(String text, Execution execution) {
        TimestampType type = new TimestampType(TimestampType.MAX_PRECISION, true);
        return (Instant) Objects.requireNonNull(Casts.castScalar(text, StringType.STRING, type, execution.zone()));
    }
}
