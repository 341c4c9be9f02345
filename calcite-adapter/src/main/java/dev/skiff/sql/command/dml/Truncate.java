package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.Explainable;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.parser.Statement;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** TRUNCATE and DROP PARTITION, which remove whole files without reading them, and so count no rows. */
public record Truncate(Statement.Truncate statement) implements Explainable {
    @Override
    public Outcome execute(Execution execution, Batch parameters) {
        TargetTable table = new TargetTable(execution, statement.target());
        return table.write(writer -> {
            if (statement.partitions().isEmpty()) {
                writer.truncate();
            } else {
                List<Map<String, @Nullable Object>> partitions = statement.partitions().stream()
                        .map(partition -> table.partitionValues(partition, parameters))
                        .toList();
                if (statement.mustExist()) {
                    table.checkPartitionsExist(partitions);
                }
                writer.dropPartitions(partitions);
            }
            return 0;
        });
    }

    @Override
    public void inferParameters(Execution execution, DataType[] types) {
        TargetTable table = new TargetTable(execution, statement.target());
        statement.partitions().forEach(partition -> table.inferParameters(partition, types));
    }

    @Override
    public List<String> explain(Execution execution, Batch parameters, boolean analyze) {
        TargetTable table = new TargetTable(execution, statement.target());
        return table.explain(
                "Truncate",
                statement.partitions().stream()
                        .map(partition -> "Partition " + table.partitionValues(partition, parameters))
                        .toList());
    }
}
