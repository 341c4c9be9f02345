package dev.skiff.storage.merge;

import dev.skiff.storage.vector.FlatVector;
import java.util.List;

/** The order of versions by their sequence columns, in which NULL is the oldest in either direction. */
record ColumnOrder(List<FlatVector> columns, boolean descending) implements Versions.RowOrder {
    @Override
    public int compare(int row, int otherRow) {
        return compare(row, columns, otherRow);
    }

    int compare(int row, List<FlatVector> others, int otherRow) {
        for (int i = 0; i < columns.size(); i++) {
            FlatVector column = columns.get(i);
            FlatVector other = others.get(i);
            if (column.isNull(row) != other.isNull(otherRow)) {
                return column.isNull(row) ? -1 : 1;
            }
            int order = column.isNull(row) ? 0 : Integer.signum(column.compare(row, other, otherRow));
            if (order != 0) {
                return descending ? -order : order;
            }
        }
        return 0;
    }

    boolean isAllNull(int row) {
        for (FlatVector column : columns) {
            if (!column.isNull(row)) {
                return false;
            }
        }
        return true;
    }
}
