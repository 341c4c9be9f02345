package dev.skiff.storage.sort;

import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.List;
import java.util.stream.IntStream;

/** A stable sort of rows in the order of Paimon's keys, with NULL last. */
public final class RowSorter {
    /** The memory that sorting takes for each row, besides its key. */
    public static final int BYTES_PER_ROW = 29;

    private RowSorter() {}

    /** Sorts on the caller's thread. */
    public static SortedRows sort(List<Vector> columns, int size, TaskContext context) {
        return sort(columns, size, 1, context);
    }

    /** The numbers of the rows, in the order of all their columns. Many rows are sorted in parallel. */
    public static int[] order(Batch keys, TaskContext context) {
        return sort(keys.columns(), keys.size(), context.threads(), context).order();
    }

    /** Compares a row of some columns with a row of others of the same types, in this sort's order. */
    public static int compare(List<FlatVector> left, int leftRow, List<FlatVector> right, int rightRow) {
        for (int column = 0; column < left.size(); column++) {
            int result = left.get(column).compareNullsLast(leftRow, right.get(column), rightRow);
            if (result != 0) {
                return result;
            }
        }
        return 0;
    }

    /** Many rows are sorted on up to so many threads. */
    public static SortedRows sort(List<Vector> columns, int size, int threads, TaskContext context) {
        List<FlatVector> flat = columns.stream().map(Vector::flatten).toList();
        boolean hasWords = columns.stream()
                .map(column -> column.type().layout())
                .noneMatch(layout -> layout == Layout.LIST || layout == Layout.ROW);
        return hasWords && context.allows(FastPath.SPECIALIZED_KEYS)
                ? RadixSort.sort(flat, size, threads, context)
                : sortByComparing(flat, size);
    }

    private static SortedRows sortByComparing(List<FlatVector> columns, int size) {
        int[] order = IntStream.range(0, size)
                .boxed()
                .sorted((left, right) -> compare(columns, left, columns, right))
                .mapToInt(Integer::intValue)
                .toArray();
        boolean[] repeats = new boolean[size];
        for (int i = 1; i < size; i++) {
            repeats[i] = compare(columns, order[i - 1], columns, order[i]) == 0;
        }
        return new SortedRows(order, repeats);
    }
}
