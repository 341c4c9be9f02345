package dev.skiff.storage.sort;

import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A stable sort of rows in the order of Paimon's keys, with NULL last.
 *
 * <p>A key is a series of {@link SortWords}. Rows are radix-sorted by their first word, and only rows that tie go on to
 * the next, so a single integer key takes one round.
 */
public final class RowSorter {
    /** Below this many rows, comparing them is cheaper than counting digits. */
    private static final int FEW_ROWS = 24;

    private static final int NULL_FLAG = -1;

    private final List<FlatVector> columns;
    private final int[] order;
    private final long[] firsts;
    private final Deque<Tie> ties = new ArrayDeque<>();

    /** Positions whose rows are equal in everything before the given word of the given column. */
    private record Tie(int from, int to, int column, int word) {}

    private RowSorter(List<Vector> columns, int size) {
        this.columns = columns.stream().map(Vector::flatten).toList();
        this.order = new int[size];
        this.firsts = Bits.none(size);
        Arrays.setAll(order, row -> row);
    }

    public static SortedRows sort(List<Vector> columns, int size, TaskContext context) {
        RowSorter sorter = new RowSorter(columns, size);
        boolean hasWords = columns.stream()
                .map(column -> column.type().layout())
                .noneMatch(layout -> layout == Layout.LIST || layout == Layout.ROW);
        if (size > FEW_ROWS && hasWords && context.allows(FastPath.SPECIALIZED_KEYS)) {
            sorter.sortByWords();
        } else {
            sorter.sortByComparing();
        }
        return new SortedRows(sorter.order, sorter.firsts);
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

    private void sortByComparing() {
        int[] sorted = IntStream.range(0, order.length)
                .boxed()
                .sorted((left, right) -> compare(columns, left, columns, right))
                .mapToInt(Integer::intValue)
                .toArray();
        System.arraycopy(sorted, 0, order, 0, order.length);
        markGroups(0, order.length);
    }

    private void sortByWords() {
        long[] words = new long[order.length];
        LongRadixSort radix = new LongRadixSort(words, order);
        tie(0, order.length, 0, NULL_FLAG);
        for (Tie tie = ties.poll(); tie != null; tie = ties.poll()) {
            FlatVector column = columns.get(tie.column());
            if (tie.word() == NULL_FLAG) {
                for (int i = tie.from(); i < tie.to(); i++) {
                    words[i] = column.isNull(order[i]) ? 1 : 0;
                }
            } else {
                SortWords.fill(column, tie.word(), order, tie.from(), tie.to(), words);
            }
            radix.sort(tie.from(), tie.to());
            split(tie, column, words);
        }
    }

    private void split(Tie tie, FlatVector column, long[] words) {
        int start = tie.from();
        for (int end = start + 1; end <= tie.to(); end++) {
            if (end == tie.to() || words[end] != words[start]) {
                boolean columnEnds = tie.word() == NULL_FLAG
                        ? words[start] == 1
                        : SortWords.isLast(column, tie.word(), words[start]);
                if (columnEnds) {
                    tie(start, end, tie.column() + 1, NULL_FLAG);
                } else {
                    tie(start, end, tie.column(), tie.word() + 1);
                }
                start = end;
            }
        }
    }

    private void tie(int from, int to, int column, int word) {
        if (to - from == 1 || column == columns.size()) {
            Bits.set(firsts, from);
        } else if (to - from <= FEW_ROWS) {
            insertionSort(from, to);
            markGroups(from, to);
        } else {
            boolean skipFlag = word == NULL_FLAG && !columns.get(column).mayHaveNulls();
            ties.push(new Tie(from, to, column, skipFlag ? 0 : word));
        }
    }

    private void insertionSort(int from, int to) {
        for (int i = from + 1; i < to; i++) {
            int row = order[i];
            int slot = i;
            while (slot > from && compare(columns, order[slot - 1], columns, row) > 0) {
                order[slot] = order[slot - 1];
                slot--;
            }
            order[slot] = row;
        }
    }

    private void markGroups(int from, int to) {
        for (int i = from; i < to; i++) {
            if (i == from || compare(columns, order[i - 1], columns, order[i]) != 0) {
                Bits.set(firsts, i);
            }
        }
    }
}
