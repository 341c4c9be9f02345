package dev.skiff.sql.command.ddl;

import dev.skiff.sql.command.Command;
import dev.skiff.sql.command.Consumption;
import dev.skiff.sql.command.Defaults;
import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.KeptPlans;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.command.Transaction;
import dev.skiff.sql.command.dml.Load;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.IfExists;
import dev.skiff.sql.parser.Statement.Like;
import dev.skiff.sql.parser.Statement.Target;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.sql.transfer.scan.GuessedTypes;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.maintain.AutomaticTags;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.FlinkColumns;
import dev.skiff.storage.schema.evolution.StorableTypes;
import dev.skiff.storage.schema.rules.BlobPacks;
import dev.skiff.storage.schema.rules.IcebergRules;
import dev.skiff.storage.snapshot.Operation;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.transaction.TableTransaction;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Batch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** CREATE TABLE, from declared columns, another table's definition, or a query. */
public final class CreateTable implements Command {
    /** How often OR REPLACE starts over because another connection made or altered the table meanwhile. */
    private static final int MOST_ATTEMPTS = 50;

    private static final Set<ErrorCode> LOST_RACES = Set.of(ErrorCode.ALREADY_EXISTS, ErrorCode.CONFLICT);

    private final Statement.CreateTable statement;
    private final KeptPlans plans = new KeptPlans();

    public CreateTable(Statement.CreateTable statement) {
        this.statement = statement;
    }

    @Override
    public Outcome execute(Execution execution, Batch parameters) {
        return statement.query() != null && statement.withData()
                ? GuessedTypes.tryFirst(
                        execution.context(), guesses -> create(execution.withGuesses(guesses), parameters))
                : create(execution, parameters);
    }

    private Outcome create(Execution execution, Batch parameters) {
        TableName name = execution.newName(statement.name());
        QualifiedName whole = new QualifiedName(name.database(), name.table());
        if (statement.ifExists() == IfExists.SKIP && execution.find(whole).isPresent()) {
            return new Outcome.Count(0);
        }
        for (int attempt = 1; ; attempt++) {
            SqlNode query = statement.query();
            Consumption consumed = new Consumption(name, null, execution.context());
            KeptPlans.Bound source = query == null
                    ? null
                    : execution.transaction().consuming(consumed, () -> plans.bind(execution, query, null, parameters));
            TableDefinition definition = definition(execution, source);
            FirstRows rows = new FirstRows(execution, statement.withData() ? source : null, consumed);
            TableName old = statement.ifExists() == IfExists.MUST_REPLACE
                            || (statement.ifExists() == IfExists.REPLACE
                                    && execution.find(whole).isPresent())
                    ? execution.tableName(whole)
                    : null;
            TableState read = old == null || source == null ? null : stateRead(execution, old);
            try {
                if (old != null) {
                    execution.catalog().replaceTable(old, definition, rows::overwrite, read, execution.context());
                } else if (!CatalogChanges.create(
                        statement.ifExists(),
                        () -> execution
                                .catalog()
                                .createTable(
                                        name,
                                        definition,
                                        rows.source == null ? null : rows::insert,
                                        execution.context()))) {
                    return new Outcome.Count(0);
                }
                // The transaction may have read the old table, or an earlier one that another connection has dropped.
                execution.transaction().discard(old == null ? name : old);
                if (rows.source != null && definition.options().containsKey(AutomaticTags.OPTION)) {
                    AutomaticTags.afterFirstRows(
                            () -> execution
                                    .catalog()
                                    .table(old == null ? name : old)
                                    .store(),
                            execution.context());
                }
                if (IcebergRules.isPublished(new TableOptions(definition.options()))) {
                    CatalogChanges.publishToIceberg(execution, old == null ? name : old);
                }
                return rows.count;
            } catch (SkiffException e) {
                // What was made from the table itself would be made from the same state again.
                if ((old == null && statement.ifExists() != IfExists.REPLACE)
                        || !LOST_RACES.contains(e.code())
                        || read != null
                        || attempt == MOST_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private static @Nullable TableState stateRead(Execution execution, TableName name) {
        Transaction transaction = execution.transaction();
        return transaction
                .find(name)
                .map(table -> transaction.read(table, execution.context()))
                .orElse(null);
    }

    @Override
    public void inferParameters(Execution execution, DataType[] types) {
        if (statement.query() != null) {
            plans.inferParameters(execution, statement.query(), null, types);
        }
    }

    private TableDefinition definition(Execution execution, KeptPlans.@Nullable Bound source) {
        List<Field> columns = new ArrayList<>();
        List<String> primaryKey = statement.primaryKey();
        List<String> partitionKeys = statement.partitionKeys();
        Map<String, String> options = new LinkedHashMap<>();
        Like like = statement.like();
        if (like != null) {
            TableSchema model =
                    execution.catalog().table(execution.tableName(like.name())).schema();
            columns.addAll(model.rowType().fields());
            boolean ownKey = !primaryKey.isEmpty() || statement.options().containsKey("primary-key");
            boolean ownPartitions =
                    !partitionKeys.isEmpty() || statement.options().containsKey("partition");
            primaryKey = like.key() && !ownKey ? model.primaryKeys() : primaryKey;
            partitionKeys = like.partitions() && !ownPartitions ? model.partitionKeys() : partitionKeys;
            options.putAll(like.options() ? copiedOptions(model) : Map.of());
            // Flink keeps these parts of a definition among the options, and each has a clause of its own.
            options.keySet().removeIf(FlinkColumns::isOption);
            options.putAll(FlinkColumns.copied(model, like.generated(), like.metadata(), like.watermarks()));
        }
        statement.columns().forEach(column -> columns.add(Defaults.withDefault(execution, column)));
        if (source != null && columns.isEmpty()) {
            columns.addAll(columnsOf(source.columns()));
        }
        if (source != null && source.columns().size() != columns.size()) {
            throw wrongCount(columns.size(), source.columns());
        }
        options.putAll(statement.options());
        execution.checkOptions(options);
        return new TableDefinition(columns, partitionKeys, primaryKey, options, statement.comment());
    }

    /** A table's options, but for the one in which some engines note where it lies. */
    public static Map<String, String> copiedOptions(TableSchema schema) {
        Map<String, String> options = new LinkedHashMap<>(schema.options().asMap());
        options.remove("path");
        return options;
    }

    private List<Field> columnsOf(List<ResultColumn> result) {
        List<String> names = statement.columnNames();
        if (!names.isEmpty() && names.size() != result.size()) {
            throw wrongCount(names.size(), result);
        }
        List<Field> columns = new ArrayList<>();
        for (ResultColumn column : result) {
            columns.add(new Field(
                    names.isEmpty() ? column.label() : names.get(columns.size()), StorableTypes.of(column.type())));
        }
        return columns;
    }

    private static SkiffException wrongCount(int declared, List<ResultColumn> result) {
        return new SkiffException(
                ErrorCode.INVALID_DEFINITION,
                "The statement names " + declared + " columns, and its query has " + result.size());
    }

    /** Writes the query's rows, if there is one, to a table that nobody sees yet. They are no part of an open transaction. */
    private static final class FirstRows {
        private final Execution execution;
        private final KeptPlans.@Nullable Bound source;
        private final Consumption consumed;
        private Outcome count = new Outcome.Count(0);

        FirstRows(Execution execution, KeptPlans.@Nullable Bound source, Consumption consumed) {
            this.consumed = consumed;
            this.execution = execution;
            this.source = source;
        }

        void insert(Table table) {
            write(table, false);
        }

        /** An overwrite shows its rows even in a table that leaves compaction to others. */
        void overwrite(Table table) {
            write(table, true);
        }

        private void write(Table table, boolean overwrites) {
            KeptPlans.Bound rows = source;
            if (rows == null) {
                return;
            }
            BlobPacks.checkStays(table.schema(), "create from a query");
            TableName name = table.name();
            Target target = new Target(new QualifiedName(name.database(), name.table()));
            Transaction own = Transaction.forWriting(() -> true);
            try {
                // From here on, the name finds this table in that transaction.
                TableTransaction changes = own.changes(table, execution.context());
                changes.bookkeeping()
                        .note(
                                overwrites
                                        ? Operation.CREATE_OR_REPLACE_TABLE_AS_SELECT
                                        : Operation.CREATE_TABLE_AS_SELECT);
                if (overwrites) {
                    try (TableWriter writer = changes.newWriter(Map.of(), execution.context())) {
                        writer.truncate();
                        writer.finish();
                    }
                }
                count = new Load(target, null, type -> rows.open()).run(execution.withTransaction(own));
                if (execution.guesses() != null) {
                    execution.guesses().confirm(execution.context());
                }
                consumed.moveInNewTable(table, changes);
                own.commit(execution.context());
            } finally {
                own.rollback();
            }
        }
    }
}
