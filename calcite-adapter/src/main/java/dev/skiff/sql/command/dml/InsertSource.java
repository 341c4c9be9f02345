package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.Explainable;
import dev.skiff.storage.vector.Batch;
import java.util.List;
import java.util.function.Consumer;

/** An INSERT, which can also give its rows to a statement that decides what becomes of them. */
public sealed interface InsertSource extends Explainable permits InsertValues, InsertQuery {
    /** Gives whole rows of the table, and returns the positions of the columns that the statement has values for. */
    List<Integer> feed(Execution execution, TargetTable table, Batch parameters, Consumer<Batch> rows);

    /** Whether each run gives one row, which depends on no table. */
    boolean isOneRow();
}
