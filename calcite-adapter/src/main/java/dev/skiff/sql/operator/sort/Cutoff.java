package dev.skiff.sql.operator.sort;

import dev.skiff.sql.function.compare.Comparisons;
import dev.skiff.sql.hash.NormalizedKeys;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatSize;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * The keys of a row up to which a top-N has enough rows. One that comes later in the input is needed only if it sorts
 * before this one. Any thread may test rows.
 */
public final class Cutoff {
    private final List<SortKey> keys;
    private volatile List<FlatVector> bound = List.of();

    Cutoff(List<SortKey> keys) {
        this.keys = keys;
    }

    void moveTo(Batch rows, int row) {
        int[] only = {row};
        bound = keys.stream()
                .map(key -> rows.column(key.column()).gather(only, 1).flatten())
                .toList();
    }

    /** The rows that may still be needed. */
    public Batch rowsBefore(Batch rows) {
        return rowsBelow(rows, 0);
    }

    /** The rows that sort before the cut-off, or equal it. */
    Batch rowsUpTo(Batch rows) {
        return rowsBelow(rows, 1);
    }

    private Batch rowsBelow(Batch rows, int comparison) {
        List<FlatVector> last = bound;
        if (last.isEmpty()) {
            return rows;
        }
        int[] passed = new int[rows.size()];
        int candidates = select(rows.column(keys.get(0).column()), last.get(0), passed);
        int count = 0;
        for (int i = 0; i < candidates; i++) {
            if (compare(rows, passed[i], last) < comparison) {
                passed[count++] = passed[i];
            }
        }
        return count == rows.size() ? rows : rows.gather(passed, count);
    }

    private int compare(Batch rows, int row, List<FlatVector> last) {
        int order = 0;
        for (int i = 0; i < last.size() && order == 0; i++) {
            Vector column = rows.column(keys.get(i).column());
            order = compare(FlatSize.values(column), FlatSize.placeOf(column, row), last.get(i), 0, keys.get(i));
        }
        return order;
    }

    /** Writes the rows that may still be needed, by their first key alone, to {@code passed}, and returns their number. */
    public int select(Vector column, int[] passed) {
        List<FlatVector> last = bound;
        if (!last.isEmpty()) {
            return select(column, last.get(0), passed);
        }
        for (int row = 0; row < column.size(); row++) {
            passed[row] = row;
        }
        return column.size();
    }

    private int select(Vector column, FlatVector last, int[] passed) {
        if (column instanceof DictionaryVector encoded && encoded.dictionary().size() < column.size() / 2) {
            return selectByEntry(encoded, last, passed);
        }
        FlatVector values = column.flatten();
        if (!last.isNull(0) && NormalizedKeys.hasWords(values.type())) {
            return selectWords(values, NormalizedKeys.orderedWords(last)[0], passed);
        }
        if (!last.isNull(0) && values instanceof BytesVector bytes && !Chars.isChar(values.type())) {
            return selectBytes(bytes, ((BytesVector) last).getBytes(0), passed);
        }
        int count = 0;
        for (int row = 0; row < values.size(); row++) {
            if (compare(values, row, last, 0, keys.get(0)) <= 0) {
                passed[count++] = row;
            }
        }
        return count;
    }

    /** Compares two values, which may be NULL, as the key orders them. */
    public static int compare(FlatVector left, int leftRow, FlatVector right, int rightRow, SortKey key) {
        if (left.isNull(leftRow) || right.isNull(rightRow)) {
            int nullsLast = Boolean.compare(left.isNull(leftRow), right.isNull(rightRow));
            return key.nullsFirst() ? -nullsLast : nullsLast;
        }
        int order = Integer.signum(Comparisons.compareRows(left, leftRow, right, rightRow));
        return key.descending() ? -order : order;
    }

    private int selectByEntry(DictionaryVector column, FlatVector last, int[] passed) {
        int[] passes = new int[column.dictionary().size()];
        for (int i = select(column.dictionary(), last, passed) - 1; i >= 0; i--) {
            passes[passed[i]] = 1;
        }
        int[] ids = column.ids();
        int count = 0;
        for (int row = 0; row < column.size(); row++) {
            passed[count] = row;
            count += passes[ids[row]];
        }
        return count;
    }

    private int selectWords(FlatVector column, long last, int[] passed) {
        long[] values = NormalizedKeys.orderedWords(column);
        long flip = keys.get(0).descending() ? -1 : 0;
        boolean nullsFirst = keys.get(0).nullsFirst();
        int count = 0;
        for (int row = 0; row < column.size(); row++) {
            if (column.isNull(row) ? nullsFirst : (values[row] ^ flip) <= (last ^ flip)) {
                passed[count++] = row;
            }
        }
        return count;
    }

    private int selectBytes(BytesVector column, byte[] last, int[] passed) {
        int sign = keys.get(0).descending() ? -1 : 1;
        boolean nullsFirst = keys.get(0).nullsFirst();
        int count = 0;
        for (int row = 0; row < column.size(); row++) {
            if (column.isNull(row)
                    ? nullsFirst
                    : sign
                                    * Arrays.compareUnsigned(
                                            column.data(), column.start(row), column.end(row), last, 0, last.length)
                            <= 0) {
                passed[count++] = row;
            }
        }
        return count;
    }
}
