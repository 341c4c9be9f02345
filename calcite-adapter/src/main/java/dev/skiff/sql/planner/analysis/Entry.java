package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression.Column;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A column that UNNEST gives in a SELECT list. To Calcite it is a function of all the list's collections, whose entries
 * come side by side. So the rows multiply where the first entry is needed: before the grouping if that reads one, and
 * else after the grouping and the windows.
 *
 * @param all the columns of all the list's collections
 * @param unnested whether the plan has their rows yet
 */
public record Entry(Column column, List<Column> all, AtomicBoolean unnested) {
    /** The meaning of an operator that passes on a condition whose windows see the entries, as that of DISTINCT ON does. */
    public static final String AFTERWARDS = "AFTER UNNEST";
}
