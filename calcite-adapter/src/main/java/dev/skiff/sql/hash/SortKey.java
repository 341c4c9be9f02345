package dev.skiff.sql.hash;

/** A column to order by. NaN is above every number, and a NULL inside a nested value is above every value. */
public record SortKey(int column, boolean descending, boolean nullsFirst) {
    public static SortKey ascending(int column) {
        return new SortKey(column, false, false);
    }

    public SortKey withColumn(int newColumn) {
        return new SortKey(newColumn, descending, nullsFirst);
    }
}
