package dev.skiff.sql.command.show;

import dev.skiff.sql.command.Cells;
import dev.skiff.sql.command.Defaults;
import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.KeptPlans;
import dev.skiff.sql.command.ListingCommand;
import dev.skiff.sql.command.Views;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.Assignment;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.catalog.View;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.PaimonText;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Batch;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.jspecify.annotations.Nullable;

/** DESCRIBE, and SHOW of one table's columns, definition, options or partitions. */
public record ShowTable(Statement.ShowTable statement) implements ListingCommand {
    @Override
    public List<ResultColumn> columns(Execution execution) {
        return switch (statement.aspect()) {
            case COLUMNS -> DescribeQuery.COLUMNS;
            case DEFINITION -> ListingCommand.textColumns("statement");
            case OPTIONS -> ListingCommand.textColumns("key", "value");
            case PARTITIONS -> ListingCommand.textColumns("partition");
            case TAGS -> ListingCommand.textColumns("tag");
        };
    }

    @Override
    public List<? extends List<? extends @Nullable Object>> rows(Execution execution, Batch parameters) {
        return switch (statement.aspect()) {
            case COLUMNS -> describe(execution);
            case DEFINITION -> List.of(List.of(definition(execution)));
            case OPTIONS ->
                new TreeMap<>(schema(execution).options().asMap())
                        .entrySet().stream()
                                .map(option -> List.of(option.getKey(), option.getValue()))
                                .toList();
            case PARTITIONS -> partitions(execution, parameters);
            case TAGS -> sorted(execution, "$tags", "tag_name");
        };
    }

    private TableSchema schema(Execution execution) {
        return execution.catalog().table(execution.tableName(statement.name())).schema();
    }

    /** A table is described from its schema alone, so that this works for one that cannot be read. */
    private List<List<@Nullable Object>> describe(Execution execution) {
        QualifiedName name = statement.name();
        if (execution.find(name).filter(execution.catalog()::hasTable).isEmpty()) {
            return new DescribeQuery(Views.selectAll(execution.databaseOf(name), name.name()))
                    .rows(execution, Cells.NO_PARAMETERS);
        }
        TableSchema schema = schema(execution);
        return schema.rowType().fields().stream()
                .map(column -> ListingCommand.row(
                        column.name(),
                        column.type().toString(),
                        column.nullable(),
                        role(schema, column),
                        Defaults.sql(column),
                        column.comment()))
                .toList();
    }

    private static @Nullable String role(TableSchema schema, Field column) {
        boolean partition = schema.partitionKeys().contains(column.name());
        if (schema.primaryKeys().contains(column.name())) {
            return partition ? "PRIMARY KEY, PARTITION" : "PRIMARY KEY";
        }
        return partition ? "PARTITION" : null;
    }

    private String definition(Execution execution) {
        Optional<View> view = execution.find(statement.name()).flatMap(execution.catalog()::findView);
        return view.isPresent()
                ? DefinitionText.of(view.get())
                : DefinitionText.of(execution.tableName(statement.name()), schema(execution));
    }

    /** Each partition as {@code a=1/b=x}, as Flink and Spark show it. */
    private List<List<@Nullable Object>> partitions(Execution execution, Batch parameters) {
        TableName table = execution.tableName(statement.name());
        TableSchema schema = schema(execution);
        if (schema.partitionKeys().isEmpty()) {
            throw new SkiffException(ErrorCode.INVALID_STATEMENT, "The table " + table + " is not partitioned");
        }
        Pattern wanted = wantedPartitions(execution, schema, parameters);
        return sorted(execution, "$partitions", "partition").stream()
                .filter(row -> wanted.matcher(String.valueOf(row.get(0))).matches())
                .toList();
    }

    private Pattern wantedPartitions(Execution execution, TableSchema schema, Batch parameters) {
        Map<String, String> patterns = new HashMap<>();
        for (Assignment given : statement.partition()) {
            Field column = schema.partitionType().fields().stream()
                    .filter(key -> key.name().equalsIgnoreCase(given.column()))
                    .findFirst()
                    .orElseThrow(() -> new SkiffException(
                            ErrorCode.UNKNOWN_COLUMN,
                            "'" + given.column() + "' is not among the partition columns " + schema.partitionKeys()));
            Object value = new Cells(Collections.singletonList(given.value()))
                    .evaluate(execution, List.of(column), parameters)
                    .get(0)
                    .getObject(0);
            String text = value == null ? "" : PaimonText.of(value, column.type());
            patterns.put(column.name(), Pattern.quote(text.isBlank() ? schema.defaultPartitionName() : text));
        }
        return Pattern.compile(
                schema.partitionKeys().stream()
                        .map(key -> Pattern.quote(key + "=") + patterns.getOrDefault(key, ".*"))
                        .collect(Collectors.joining("/")),
                Pattern.DOTALL);
    }

    /** A column of one of the table's system tables. */
    private List<List<@Nullable Object>> sorted(Execution execution, String suffix, String column) {
        TableName table = execution.tableName(statement.name());
        SqlNode query =
                Nodes.select(List.of(Nodes.name(column)), Nodes.name(table.database(), table.table() + suffix), null);
        SqlNode sorted = new SqlOrderBy(Nodes.NOWHERE, query, SqlNodeList.of(Nodes.number(1)), null, null);
        return new KeptPlans()
                .bind(execution, sorted, null, Cells.NO_PARAMETERS).open().readAll().stream()
                        .flatMap(batch -> batch.rows().stream())
                        .toList();
    }
}
