package dev.skiff.sql.session;

import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.task.Turn;
import java.util.function.Function;

/** Gives a statement its {@link Turn}, and makes sure that it ends. */
final class Turns {
    private Turns() {}

    /** @param writes whether to wait for room at once; work that reads does so at its first scan */
    static <T> T within(TaskContext context, boolean writes, Function<TaskContext, T> work) {
        if (context.turn() != null) {
            return work.apply(context);
        }
        try (Turn turn = newTurn(context)) {
            if (writes) {
                turn.take(Turn.Size.SHORT, context.cancellation());
            }
            return work.apply(context.withTurn(turn));
        }
    }

    /** For work that returns a result, which then has to end the turn. */
    static <T> T handingOver(TaskContext context, Function<TaskContext, T> work) {
        Turn turn = newTurn(context);
        try {
            return work.apply(context.withTurn(turn));
        } catch (RuntimeException | Error e) {
            turn.close();
            throw e;
        }
    }

    private static Turn newTurn(TaskContext context) {
        return context.engine().admission().newTurn(context.memory());
    }
}
