package dev.skiff.sql.transfer.convert;

import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.util.List;

/** The columns that one statement fills, with their conversions. All its files share those, and so one order of day and month. */
public record Destination(RowType table, List<ColumnConversion> columns) {
    public static Destination of(RowType table, FileOptions options, TaskContext context) {
        return new Destination(
                table,
                table.fields().stream()
                        .map(column -> new ColumnConversion(
                                column,
                                new Spellings(options),
                                context.settings().zone()))
                        .toList());
    }
}
