package dev.skiff.sql.planner.logical;

import dev.skiff.sql.expression.Expression.Column;
import java.util.List;

/** A WITH query without outer references, which may run once for all that refer to it. Identity tells two apart. */
public final class SharedQuery {
    private final Plan plan;
    private final List<Column> columns;

    /** The columns must be distinct. */
    public SharedQuery(Plan plan, List<Column> columns) {
        this.plan = plan;
        this.columns = List.copyOf(columns);
    }

    public Plan plan() {
        return plan;
    }

    public List<Column> columns() {
        return columns;
    }
}
