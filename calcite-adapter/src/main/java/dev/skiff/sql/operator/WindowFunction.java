package dev.skiff.sql.operator;

import dev.skiff.sql.function.core.Declaration;

/** The functions that only work with OVER. Every {@link AggregateFunction} works there too. */
@SuppressWarnings("ImmutableEnumChecker")
public enum WindowFunction implements GroupFunction {
    ROW_NUMBER("row_number", "", "The row's place in its partition, from 1."),
    RANK("rank", "", "The place of the row's first peer, from 1."),
    DENSE_RANK("dense_rank", "", "The place of the row's group of peers, from 1, without gaps."),
    PERCENT_RANK("percent_rank", "", "(rank - 1) / (rows - 1), or 0 for a single row."),
    CUME_DIST("cume_dist", "", "The share of the rows that are before this one or its peers."),
    NTILE("ntile", "n", "Which of n nearly equal parts the row is in, from 1."),
    LAG("lag", "x, [offset], [default]", "The value so many rows earlier, or the default if there is no such row."),
    LEAD("lead", "x, [offset], [default]", "The value so many rows later, or the default if there is no such row."),
    FIRST_VALUE("first_value", "x", "The value in the frame's first row."),
    LAST_VALUE("last_value", "x", "The value in the frame's last row."),
    NTH_VALUE("nth_value", "x, n", "The value in the frame's nth row, from 1.");

    private final Declaration declaration;

    WindowFunction(String names, String parameters, String doc) {
        declaration = Declaration.of(names, parameters, doc);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public boolean nullable() {
        return switch (this) {
            case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> false;
            default -> true;
        };
    }
}
