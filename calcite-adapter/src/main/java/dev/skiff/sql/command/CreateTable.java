package dev.skiff.sql.command;

import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.IfExists;
import dev.skiff.sql.parser.Statement.Like;
import dev.skiff.sql.parser.Statement.Target;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** CREATE TABLE, from declared columns, another table's definition, or a query. */
final class CreateTable implements Command {
    private final Statement.CreateTable statement;
    private final Plans plans = new Plans();

    CreateTable(Statement.CreateTable statement) {
        this.statement = statement;
    }

    @Override
    public Outcome execute(Execution execution, Batch parameters) {
        TableName name = execution.newName(statement.name());
        boolean taken = execution.find(statement.name()).isPresent();
        if (taken && statement.ifExists() == IfExists.SKIP) {
            return new Outcome.Count(0);
        }
        if (!taken || statement.ifExists() != IfExists.REPLACE) {
            return create(execution, name, parameters);
        }
        // The old table goes only once its successor, which may be made from it, is complete under another name.
        TableName old = execution.tableName(statement.name());
        TableName draft = new TableName(name.database(), "replacement_" + UUID.randomUUID());
        Outcome count = create(execution, draft, parameters);
        orDrop(execution, draft, () -> {
            execution.warehouse().dropTable(old);
            return old;
        });
        execution.transaction().discard(old);
        execution.warehouse().renameTable(draft, name);
        return count;
    }

    private Outcome create(Execution execution, TableName name, Batch parameters) {
        SqlNode query = statement.query();
        Plans.Bound source = query == null ? null : plans.bind(execution, query, null, parameters);
        TableDefinition definition = definition(execution, source);
        if (!CatalogChanges.create(
                statement.ifExists(), () -> execution.warehouse().createTable(name, definition))) {
            return new Outcome.Count(0);
        }
        // The transaction may have read an earlier table of this name, which another connection has dropped.
        execution.transaction().discard(name);
        return source == null || !statement.withData() ? new Outcome.Count(0) : fill(execution, name, source);
    }

    @Override
    public void inferParameters(Execution execution, DataType[] types) {
        if (statement.query() != null) {
            plans.inferParameters(execution, statement.query(), null, types);
        }
    }

    private TableDefinition definition(Execution execution, Plans.@Nullable Bound source) {
        List<Field> columns = new ArrayList<>();
        List<String> primaryKey = statement.primaryKey();
        List<String> partitionKeys = statement.partitionKeys();
        Map<String, String> options = new LinkedHashMap<>();
        Like like = statement.like();
        if (like != null) {
            TableSchema model = execution
                    .warehouse()
                    .table(execution.tableName(like.name()))
                    .schema();
            columns.addAll(model.rowType().fields());
            boolean ownKey = !primaryKey.isEmpty() || statement.options().containsKey("primary-key");
            boolean ownPartitions =
                    !partitionKeys.isEmpty() || statement.options().containsKey("partition");
            primaryKey = like.key() && !ownKey ? model.primaryKeys() : primaryKey;
            partitionKeys = like.partitions() && !ownPartitions ? model.partitionKeys() : partitionKeys;
            options.putAll(like.options() ? copiedOptions(model) : Map.of());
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
    static Map<String, String> copiedOptions(TableSchema schema) {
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
            columns.add(
                    new Field(names.isEmpty() ? column.label() : names.get(columns.size()), storable(column.type())));
        }
        return columns;
    }

    private static SkiffException wrongCount(int declared, List<ResultColumn> result) {
        return new SkiffException(
                ErrorCode.INVALID_DEFINITION,
                "The statement names " + declared + " columns, and its query has " + result.size());
    }

    /** Everything may be NULL in the new table, and a bare NULL, which has no type, makes a STRING. */
    private static DataType storable(DataType type) {
        if (type instanceof ArrayType array) {
            return new ArrayType(storable(array.element()));
        } else if (type instanceof MapType map) {
            return new MapType(storable(map.key()), storable(map.value()));
        } else if (type instanceof RowType row) {
            return new RowType(row.fields().stream()
                    .map(field -> new Field(field.name(), storable(field.type())))
                    .toList());
        }
        return type == SimpleType.NULL ? StringType.STRING : type;
    }

    /** The rows land with the table, outside any open transaction. */
    private static Outcome fill(Execution execution, TableName name, Plans.Bound source) {
        Target target = new Target(new QualifiedName(name.database(), name.table()), Map.of(), name.table());
        return orDrop(execution, name, () -> {
            Transaction own = Transaction.forWriting();
            try {
                Outcome count = new Load(target, null, type -> source.open()).run(execution.withTransaction(own));
                own.commit(execution.context());
                return count;
            } finally {
                own.rollback();
            }
        });
    }

    /** Runs a step after which, if it fails, the new table must not be left. */
    private static <T> T orDrop(Execution execution, TableName name, Supplier<T> step) {
        try {
            return step.get();
        } catch (RuntimeException | Error e) {
            try {
                execution.warehouse().dropTable(name);
            } catch (SkiffException dropFailure) {
                execution
                        .context()
                        .warn("The unfinished table " + name + " could not be dropped: " + dropFailure.getMessage());
            }
            throw e;
        }
    }
}
