package dev.skiff.sql.command.procedure;

import dev.skiff.sql.command.Cells;
import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.KeptPlans;
import dev.skiff.sql.command.Transaction;
import dev.skiff.sql.command.dml.TargetTable;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.SqlParser;
import dev.skiff.sql.parser.Statement.Assignment;
import dev.skiff.sql.parser.Statement.Target;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.table.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/** Reads the arguments that choose partitions of a call's table. A partition is its values by column, perhaps not for all. */
final class PartitionArguments {
    private PartitionArguments() {}

    /** Reads {@code a=1,b=x;a=2}; none if the argument is left out. */
    static List<Map<String, @Nullable Object>> named(ProcedureCall call, String parameter) {
        QualifiedName name = call.tableName();
        TargetTable table = new TargetTable(reading(call), new Target(name));
        return asWritten(call, parameter, table.schema()).stream()
                .map(partition -> table.partitionValues(partition, Cells.NO_PARAMETERS))
                .toList();
    }

    /** As {@link #named}, in the form of a statement's PARTITION clauses. */
    static List<List<Assignment>> asWritten(ProcedureCall call, String parameter, TableSchema schema) {
        String nullName = schema.defaultPartitionName();
        return Arrays.stream(call.arguments().string(parameter, "").split(";", -1))
                .filter(partition -> !partition.isBlank())
                .map(partition -> call.pairs(parameter, partition).entrySet().stream()
                        .map(pair -> new Assignment(
                                pair.getKey(),
                                pair.getValue().equals(nullName) ? null : Nodes.string(pair.getValue(), Nodes.NOWHERE)))
                        .toList())
                .toList();
    }

    /** The argument {@code where} is evaluated on the distinct partitions, so it can name only their columns. */
    static List<Map<String, @Nullable Object>> where(ProcedureCall call, Table table) {
        QualifiedName name = call.tableName();
        Execution own = reading(call);
        List<String> keys = table.schema().partitionKeys();
        if (keys.isEmpty()) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "'where' chooses partitions, and " + name + " has none");
        }
        List<SqlNode> columns = keys.stream().<SqlNode>map(Nodes::name).toList();
        SqlSelect distinct = Nodes.select(columns, Nodes.name(own.databaseOf(name), name.name()), null);
        distinct.setGroupBy(new SqlNodeList(columns, Nodes.NOWHERE));
        SqlNode query = Nodes.select(
                columns,
                Nodes.alias(distinct, name.name()),
                SqlParser.parseExpression(call.text("where"), own.dialect()));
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

    private static Execution reading(ProcedureCall call) {
        return call.execution().withTransaction(Transaction.forReading());
    }
}
