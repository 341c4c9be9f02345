package dev.skiff.sql.command.query;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.Explainable;
import dev.skiff.sql.command.ListingCommand;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import java.util.List;

/** EXPLAIN: the plan, one line to a row. */
public record Explain(Explainable command, boolean analyze) implements ListingCommand {
    @Override
    public List<ResultColumn> columns(Execution execution) {
        return ListingCommand.textColumns("plan");
    }

    @Override
    public List<List<String>> rows(Execution execution, Batch parameters) {
        return command.explain(execution, parameters, analyze).stream()
                .map(List::of)
                .toList();
    }

    @Override
    public void inferParameters(Execution execution, DataType[] types) {
        command.inferParameters(execution, types);
    }
}
