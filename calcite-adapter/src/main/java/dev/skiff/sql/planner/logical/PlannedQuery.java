package dev.skiff.sql.planner.logical;

import dev.skiff.sql.expression.Expression.Column;
import java.util.List;

/** A plan with the columns that its SELECT lists, in order, and their labels. A column may be listed twice. */
public record PlannedQuery(Plan plan, List<Column> columns, List<String> labels) {
    public PlannedQuery withPlan(Plan newPlan) {
        return new PlannedQuery(newPlan, columns, labels);
    }
}
