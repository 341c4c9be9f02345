package dev.skiff.sql.planner.logical;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Refuses a LIMIT or OFFSET above rows that no later statement will be given again. */
public final class ConsumedRows {
    /** The shared queries that were visited, each with whether that was below a limit. */
    private final Set<List<?>> visited = new HashSet<>();

    private ConsumedRows() {}

    public static void check(Plan plan) {
        new ConsumedRows().visit(plan, false);
    }

    private void visit(Plan plan, boolean limited) {
        if (limited && plan instanceof Plan.Scan scan && scan.relation().isConsumed()) {
            throw new SkiffException(
                    ErrorCode.INVALID_STATEMENT,
                    "A statement that writes from a consumer moves it past all the changes of "
                            + scan.relation().name()
                            + ", so those that LIMIT or OFFSET leaves out would be lost. Remove it, or read a range of"
                            + " snapshots");
        }
        if (plan instanceof Plan.Shared shared && visited.add(List.of(shared.query(), limited))) {
            visit(shared.query().plan(), limited);
        }
        for (Plan input : plan.inputs()) {
            visit(input, limited || plan instanceof Plan.Limit);
        }
    }
}
