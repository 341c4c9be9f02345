package dev.skiff.sql.command;

import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import java.util.List;

/** A statement that is ready to run, any number of times. It may keep plans between runs, but no table's state. */
public interface Command {
    /** Runs the statement with the one row of the batch as its parameters. */
    Outcome execute(Execution execution, Batch parameters);

    /**
     * Runs the statement for one or more of the first rows of parameters, with the effect of running it for each in turn,
     * and returns their counts. If it fails, none of them has changed anything.
     */
    default long[] executeFirst(Execution execution, Iterable<Batch> parameterRows) {
        return new long[] {
            ((Outcome.Count) execute(execution, parameterRows.iterator().next())).rows()
        };
    }

    /** Notes the type that each parameter's place calls for, where there is one. */
    default void inferParameters(Execution execution, DataType[] types) {}

    /** A command whose outcome is rows. */
    interface WithRows extends Command {
        List<ResultColumn> columns(Execution execution);
    }

    /** A command that can run for many rows of parameters at once, as one statement. */
    interface Columnar extends Command {
        /** False if running the rows together would differ from running them in turn. */
        boolean canExecuteAll();

        /** Returns the count of each row of parameters, which is the same for all. */
        long executeAll(Execution execution, List<Batch> parameterRows);
    }
}
