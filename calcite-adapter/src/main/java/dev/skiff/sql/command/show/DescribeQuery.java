package dev.skiff.sql.command.show;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.KeptPlans;
import dev.skiff.sql.command.ListingCommand;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** DESCRIBE of a query, a view or a system table: its columns, without running it. */
public record DescribeQuery(SqlNode query) implements ListingCommand {
    static final List<ResultColumn> COLUMNS = List.of(
            new ResultColumn("name", StringType.STRING),
            new ResultColumn("type", StringType.STRING),
            new ResultColumn("nullable", SimpleType.BOOLEAN),
            new ResultColumn("key", StringType.STRING),
            new ResultColumn("default", StringType.STRING),
            new ResultColumn("comment", StringType.STRING));

    @Override
    public List<ResultColumn> columns(Execution execution) {
        return COLUMNS;
    }

    @Override
    public List<List<@Nullable Object>> rows(Execution execution, Batch parameters) {
        return new KeptPlans()
                .describe(execution, query, null).columns().stream()
                        .map(column -> ListingCommand.row(
                                column.label(), column.type().toString(), column.nullable(), null, null, null))
                        .toList();
    }
}
