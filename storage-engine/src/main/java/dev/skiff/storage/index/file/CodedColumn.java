package dev.skiff.storage.index.file;

import dev.skiff.storage.type.Scalars;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A column as its distinct keys and a small number for each row, from which both kinds of bitmap are made. */
final class CodedColumn {
    /** A map's entry with its two boxes, and their places in the sorted list and in the finished index. */
    private static final int BYTES_PER_KEY = 160;

    /** A row's code, its place among the sorted rows, and its bits. */
    private static final int BYTES_PER_ROW = 12;

    private static final int NULL = -1;

    private final IndexKeys keys;
    private final Map<Object, Integer> codes = new HashMap<>();
    private int[] codeOfRow = new int[16];
    private int rows;
    private long keyBytes;

    /** Sorted keys, each with its rows, which ascend. */
    record Grouped(List<Object> keys, int[] starts, int[] rows) {
        /** The rows of the key at this place; NULL's come one place before the first key's. */
        RoaringBitmap rowsOf(int key) {
            RoaringBitmap bitmap = new RoaringBitmap();
            bitmap.addN(rows, starts[key + 1], starts[key + 2] - starts[key + 1]);
            return bitmap;
        }

        RoaringBitmap nulls() {
            return rowsOf(NULL);
        }
    }

    CodedColumn(IndexKeys keys) {
        this.keys = keys;
    }

    void add(@Nullable Object key) {
        if (rows == codeOfRow.length) {
            codeOfRow = Arrays.copyOf(codeOfRow, 2 * rows);
        }
        Integer code = key == null ? Integer.valueOf(NULL) : codes.putIfAbsent(key, codes.size());
        if (code == null) {
            code = codes.size() - 1;
            keyBytes += BYTES_PER_KEY + 3L * keys.sizeOf(Objects.requireNonNull(key));
        }
        codeOfRow[rows++] = code;
    }

    long heapBytes() {
        return keyBytes + (long) BYTES_PER_ROW * codeOfRow.length;
    }

    /** Ends the column. Each row's code becomes the place of its key in the order, and stays -1 for NULL. */
    List<Object> sortKeys() {
        List<Object> sorted = codes.keySet().stream().sorted(Scalars.ORDER).toList();
        int[] places = new int[sorted.size()];
        for (int place = 0; place < places.length; place++) {
            places[Objects.requireNonNull(codes.get(sorted.get(place)))] = place;
        }
        for (int row = 0; row < rows; row++) {
            codeOfRow[row] = codeOfRow[row] == NULL ? NULL : places[codeOfRow[row]];
        }
        return sorted;
    }

    int rowCount() {
        return rows;
    }

    int codeOf(int row) {
        return codeOfRow[row];
    }

    /** Ends the column. */
    Grouped group() {
        List<Object> sorted = sortKeys();
        int[] starts = new int[sorted.size() + 2];
        for (int row = 0; row < rows; row++) {
            starts[codeOfRow[row] + 2]++;
        }
        for (int key = 1; key < starts.length; key++) {
            starts[key] += starts[key - 1];
        }
        int[] next = starts.clone();
        int[] grouped = new int[rows];
        for (int row = 0; row < rows; row++) {
            grouped[next[codeOfRow[row] + 1]++] = row;
        }
        return new Grouped(sorted, starts, grouped);
    }
}
