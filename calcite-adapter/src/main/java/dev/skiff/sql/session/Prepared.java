package dev.skiff.sql.session;

import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parsed statement, which keeps its plan from one execution to the next. Close a result before executing again. */
public interface Prepared {
    int parameterCount();

    /** The index of each parameter that is a whole argument of a procedure, by that argument's name. */
    Map<String, Integer> namedParameters();

    boolean returnsRows();

    List<DataType> parameterTypes(TaskContext context);

    /** The columns of the result, or null if the statement gives a count. */
    @Nullable
    List<ResultColumn> resultColumns(TaskContext context);

    /**
     * Runs the statement.
     *
     * @param parameters values of one row each, of whatever type they were given in
     * @param maxRows the most rows that a result is to have, or 0 for all
     */
    Outcome execute(List<ConstantVector> parameters, long maxRows, TaskContext context);

    /** Runs the statement for each row of the batches, as a whole or not at all, and returns each row's count. */
    long[] executeBatch(List<Batch> parameterRows, TaskContext context);
}
