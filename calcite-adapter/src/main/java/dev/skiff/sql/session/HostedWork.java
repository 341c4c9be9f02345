package dev.skiff.sql.session;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.Transaction;
import dev.skiff.sql.pipeline.PlanNode;
import dev.skiff.sql.pipeline.Query;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.BatchReader;
import java.util.List;
import java.util.function.Function;

/** A session's rules for the scans and writes of a statement that another engine plans and runs. */
public final class HostedWork {
    private HostedWork() {}

    /** Runs work that only looks at tables, on their latest snapshots. */
    public static <T> T inspect(Session session, TaskContext context, Function<Execution, T> work) {
        return Turns.within(context, false, own -> work.apply(session.execution(Transaction.forReading(), 0, own)));
    }

    /**
     * Opens a plan's rows. A scan that feeds a write comes with the write's turn, and leaves that open.
     *
     * @param snapshots may outlast the session, so that all scans of a statement see the same
     */
    public static BatchReader scan(
            Session session, Transaction snapshots, TaskContext context, Function<Execution, PlanNode> plan) {
        Function<TaskContext, PlanNode> planned = own -> plan.apply(session.execution(snapshots, 0, own));
        return context.turn() == null
                ? Turns.handingOver(context, own -> Query.openResult(planned.apply(own), List.of(), own))
                : Query.open(planned.apply(context), List.of(), context);
    }

    /** Runs the work and commits it. It runs again if another writer got in its way. */
    public static <T> T write(Session session, TaskContext context, Function<Execution, T> work) {
        session.checkWritable();
        return Turns.within(
                context,
                true,
                own -> session.transactions()
                        .write(transaction -> work.apply(session.execution(transaction, 0, own)), own));
    }
}
