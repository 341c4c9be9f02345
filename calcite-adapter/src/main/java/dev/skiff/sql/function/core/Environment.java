package dev.skiff.sql.function.core;

import dev.skiff.storage.task.TaskContext;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/** What a function may depend on besides its arguments. All threads of one run of a statement share one. */
public record Environment(TaskContext context, Instant now) {
    /** The environment of a statement that starts at this moment. */
    public static Environment of(TaskContext context) {
        return new Environment(context, Instant.now().truncatedTo(ChronoUnit.MICROS));
    }

    public ZoneId zone() {
        return context.settings().zone();
    }
}
