package dev.skiff.sql.command;

import dev.skiff.storage.vector.Batch;
import java.util.List;

/** A command that EXPLAIN can show. */
public interface Explainable extends Command {
    /** The lines of the plan. With {@code analyze} its query is run, but nothing is written. */
    List<String> explain(Execution execution, Batch parameters, boolean analyze);
}
