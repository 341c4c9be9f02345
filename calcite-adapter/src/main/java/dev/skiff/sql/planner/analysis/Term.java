package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import org.apache.calcite.sql.SqlNode;

/** An expression whose names and operators have been resolved. */
sealed interface Term {
    /** One that reads nothing of its own SELECT's rows: only constants, parameters and outer references. */
    record Known(Expression value) implements Term {}

    /** One that Calcite has to type and to place before or after the grouping. */
    record Open(SqlNode node) implements Term {}
}
