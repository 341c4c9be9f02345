package dev.skiff.sql.parser;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * A WHEN clause of MERGE.
 *
 * @param columns the path of each column or field that gets a value, as it is written; null for all columns
 * @param values one for each column, where a null stands for DEFAULT; null to take the source's columns of those names
 */
public record MergeClause(
        Match match,
        @Nullable SqlNode condition,
        Action action,
        @Nullable List<List<String>> columns,
        @Nullable List<@Nullable SqlNode> values) {

    /** Which rows the clause is about. */
    public enum Match {
        BOTH,
        ONLY_SOURCE,
        ONLY_TARGET
    }

    /** What happens to them. */
    public enum Action {
        INSERT,
        UPDATE,
        DELETE,
        NOTHING
    }
}
