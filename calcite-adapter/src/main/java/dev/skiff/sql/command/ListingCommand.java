package dev.skiff.sql.command;

import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A command whose result is a few rows that it computes whole. */
public interface ListingCommand extends Command.WithRows {
    List<? extends List<? extends @Nullable Object>> rows(Execution execution, Batch parameters);

    @Override
    default Outcome execute(Execution execution, Batch parameters) {
        List<ResultColumn> columns = columns(execution);
        Batch rows = Batch.ofRows(columns.stream().map(ResultColumn::type).toList(), rows(execution, parameters));
        int count = execution.maxRows() == 0 ? rows.size() : (int) Math.min(rows.size(), execution.maxRows());
        return new Outcome.Rows(columns, BatchReader.of(List.of(rows.slice(0, count))), false);
    }

    static List<ResultColumn> textColumns(String... labels) {
        return Arrays.stream(labels)
                .map(label -> new ResultColumn(label, StringType.STRING))
                .toList();
    }

    /** A row that may hold NULLs. */
    static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }
}
