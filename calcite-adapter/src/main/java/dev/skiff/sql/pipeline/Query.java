package dev.skiff.sql.pipeline;

import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.task.Turn;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.ConstantVector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs plans. */
public final class Query {
    private Query() {}

    /**
     * The plan's rows. Work begins with the first {@code next}. What it holds is freed at the end of the rows, on a
     * failure, and on closing, which any thread may do.
     */
    public static BatchReader open(PlanNode plan, List<ConstantVector> parameters, TaskContext context) {
        return run(plan, RunScope.of(parameters, new Profile(List.of(), context), context));
    }

    /** As {@link #open}, for rows that go to a client. They take over the statement's turn, if it has one, and end it. */
    public static BatchReader openResult(PlanNode plan, List<ConstantVector> parameters, TaskContext context) {
        Turn turn = context.turn();
        if (turn == null) {
            return open(plan, parameters, context);
        }
        PlanFacts.checkStreams(plan);
        RunScope scope = RunScope.of(parameters, new Profile(List.of(), context), context);
        return new OpenResult(scope.read(scope.open(plan)), scope, turn, context);
    }

    /** One line for each node. It plans the scans, but reads no data file. */
    public static List<String> explain(PlanNode plan, List<ConstantVector> parameters, TaskContext context) {
        PlanFacts.checkStreams(plan);
        try (RunScope scope = RunScope.of(parameters, new Profile(List.of(), context), context)) {
            return Explanation.of(plan, scope);
        }
    }

    /** Runs the plan, drops its rows, and tells what each node did. A node's time is its own, summed over all threads. */
    public static List<String> explainAnalyze(PlanNode plan, List<ConstantVector> parameters, TaskContext context) {
        PlanFacts.checkStreams(new PlanNode.Materialize(plan));
        TaskContext counting = context.withTally(context.tally().newPart());
        RunScope scope = RunScope.of(parameters, new Profile(PlanFacts.nodes(plan), counting), counting);
        long start = System.nanoTime();
        long rows = 0;
        try (BatchReader reader = run(plan, scope)) {
            for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                rows += batch.size();
            }
        }
        long elapsed = System.nanoTime() - start;
        List<String> lines = new ArrayList<>(Explanation.of(plan, scope));
        Tally tally = counting.tally();
        lines.add("Total: rows=" + rows + ", time=" + Explanation.time(elapsed)
                + ", files opened=" + tally.get(Tally.Counter.DATA_FILES_OPENED)
                + ", bytes read=" + Explanation.bytes(tally.get(Tally.Counter.BYTES_READ))
                + ", bytes spilled=" + Explanation.bytes(tally.get(Tally.Counter.BYTES_SPILLED)));
        return lines;
    }

    private static BatchReader run(PlanNode plan, RunScope scope) {
        PlanFacts.checkStreams(plan);
        BatchReader rows = scope.read(scope.open(plan));
        return new BatchReader() {
            private volatile boolean closed;

            @Override
            public @Nullable Batch next() {
                Batch batch = null;
                try {
                    batch = closed ? null : rows.next();
                    return batch;
                } finally {
                    if (batch == null) {
                        close();
                    }
                }
            }

            @Override
            public void close() {
                closed = true;
                scope.close();
            }
        };
    }
}
