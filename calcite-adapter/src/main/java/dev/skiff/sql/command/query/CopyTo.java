package dev.skiff.sql.command.query;

import dev.skiff.sql.command.Command;
import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.KeptPlans;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.transfer.FileExport;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;

/** COPY of a table or query to a file. */
public final class CopyTo implements Command {
    private final Statement.CopyTo statement;
    private final KeptPlans plans = new KeptPlans();

    public CopyTo(Statement.CopyTo statement) {
        this.statement = statement;
    }

    @Override
    public Outcome execute(Execution execution, Batch parameters) {
        execution.checkFileAccess("COPY");
        KeptPlans.Bound source = plans.bind(execution, statement.query(), null, parameters);
        RowType columns = new RowType(source.columns().stream()
                .map(column -> new Field(column.label(), column.type()))
                .toList());
        try (BatchReader rows = source.open()) {
            return new Outcome.Count(FileExport.write(
                    execution.userFiles(), statement.file(), columns, rows, statement.options(), execution.context()));
        }
    }

    @Override
    public void inferParameters(Execution execution, DataType[] types) {
        plans.inferParameters(execution, statement.query(), null, types);
    }
}
