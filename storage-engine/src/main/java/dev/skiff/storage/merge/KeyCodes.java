package dev.skiff.storage.merge;

import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.sort.SortWords;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Int128Vector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * Keys as numbers of 63 bits that sort as the keys do. Each column spends bits only on what differs among the given
 * rows: a number on its distance from the least, a string on what follows the common prefix. Most keys therefore fit
 * whole, and the rest need their columns compared only where two codes are equal. Keys have no NULLs.
 *
 * <p>Unlike {@link SortWords} they hold only among these rows, but merging sorted runs by them was measured to be 1.3 to 3
 * times as fast as sorting the runs by their words.
 */
public final class KeyCodes {

    private final List<FlatVector> columns;
    private final long[] codes;
    private int freeBits = Long.SIZE - 1;
    private boolean exact = true;

    private KeyCodes(List<FlatVector> columns, long[] codes) {
        this.columns = columns;
        this.codes = codes;
    }

    public static KeyCodes of(List<FlatVector> columns, int size) {
        KeyCodes result = new KeyCodes(columns, new long[size]);
        for (int i = 0; i < columns.size() && result.exact && size > 0; i++) {
            result.add(columns.get(i));
        }
        return result;
    }

    /** For keys that are one integer, given as distances from the least. The array may be longer than the rows need. */
    public static KeyCodes ofDistances(long[] distances) {
        return new KeyCodes(List.of(), distances);
    }

    /** Codes that are all equal, so that every comparison goes to the columns. */
    public static KeyCodes plain(List<FlatVector> columns, int size) {
        KeyCodes result = new KeyCodes(columns, new long[size]);
        result.exact = false;
        return result;
    }

    /** One for each row, never negative. */
    long[] codes() {
        return codes;
    }

    /** Whether equal codes mean equal keys. */
    boolean exact() {
        return exact;
    }

    int compare(int row, int otherRow) {
        int order = Long.compare(codes[row], codes[otherRow]);
        return order != 0 || exact ? order : compareColumns(row, otherRow);
    }

    int compareColumns(int row, int otherRow) {
        return RowSorter.compare(columns, row, columns, otherRow);
    }

    private void add(FlatVector column) {
        switch (column.type().layout()) {
            case LONG -> addNumbers(((LongVector) column).values());
            case INT -> addIntegers(((IntVector) column).values());
            case BYTES -> addStrings((BytesVector) column);
            case BOOLEAN -> addNumbers(row -> ((BooleanVector) column).get(row) ? 1 : 0);
            case DOUBLE -> addNumbers(row -> SortWords.ofDouble(((DoubleVector) column).get(row)));
            case INT128 -> addWide((Int128Vector) column);
            case LIST, ROW -> exact = false;
        }
    }

    private void addWide(Int128Vector column) {
        boolean narrow = true;
        for (int row = 0; row < codes.length; row++) {
            narrow &= column.fitsLong(row);
        }
        if (narrow) {
            addNumbers(column::low);
            return;
        }
        addNumbers(column::high);
        if (exact) {
            addNumbers(row -> column.low(row) + Long.MIN_VALUE);
        }
    }

    private void addIntegers(int[] values) {
        long[] widened = new long[codes.length];
        for (int row = 0; row < widened.length; row++) {
            widened[row] = values[row];
        }
        addNumbers(widened);
    }

    private void addNumbers(IntToLongFunction valueOfRow) {
        long[] values = new long[codes.length];
        Arrays.setAll(values, valueOfRow);
        addNumbers(values);
    }

    private void addNumbers(long[] values) {
        long[] target = codes;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int row = 0; row < target.length; row++) {
            min = Math.min(min, values[row]);
            max = Math.max(max, values[row]);
        }
        int needed = Long.SIZE - Long.numberOfLeadingZeros(max - min);
        int kept = Math.min(needed, freeBits);
        int dropped = needed - kept;
        exact = dropped == 0;
        freeBits -= kept;
        for (int row = 0; kept > 0 && row < target.length; row++) {
            target[row] = target[row] << kept | (values[row] - min) >>> dropped;
        }
    }

    private void addStrings(BytesVector column) {
        byte[] data = column.data();
        int[] offsets = column.offsets();
        int first = offsets[0];
        int common = column.length(0);
        int shortest = common;
        int longest = common;
        for (int row = 1; row < codes.length; row++) {
            int start = offsets[row];
            int length = offsets[row + 1] - start;
            shortest = Math.min(shortest, length);
            longest = Math.max(longest, length);
            common = Math.min(common, length);
            int mismatch = common == 0 ? 0 : Arrays.mismatch(data, first, first + common, data, start, start + common);
            common = mismatch < 0 ? common : mismatch;
        }
        int width = Math.min(Long.BYTES, longest - common);
        if (width > 0) {
            int skipped = common;
            int unused = Long.SIZE - Byte.SIZE * width;
            addNumbers(row ->
                    (SortWords.prefix(data, offsets[row] + skipped, offsets[row + 1]) >>> unused) + Long.MIN_VALUE);
        }
        exact &= width == longest - common;
        if (exact && shortest < longest) {
            // Padding looks like trailing zero bytes, and the length tells them apart.
            addNumbers(column::length);
        }
    }
}
