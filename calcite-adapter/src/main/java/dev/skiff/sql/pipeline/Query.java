package dev.skiff.sql.pipeline;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.ConstantVector;
import java.util.List;

/** Runs plans. */
public final class Query {
    private Query() {}

    /** The plan's rows. Work begins with the first {@code next}; closing the reader stops it and frees what it holds. */
    public static BatchReader open(PlanNode plan, List<ConstantVector> parameters, TaskContext context) {
        throw new SkiffException(ErrorCode.UNSUPPORTED, "Plans cannot be run yet");
    }

    /** One line for each node. It plans the scans, but reads no data file. */
    public static List<String> explain(PlanNode plan, List<ConstantVector> parameters, TaskContext context) {
        throw new SkiffException(ErrorCode.UNSUPPORTED, "Plans cannot be explained yet");
    }

    /** Runs the plan, drops its rows, and tells what each node did. */
    public static List<String> explainAnalyze(PlanNode plan, List<ConstantVector> parameters, TaskContext context) {
        throw new SkiffException(ErrorCode.UNSUPPORTED, "Plans cannot be explained yet");
    }
}
