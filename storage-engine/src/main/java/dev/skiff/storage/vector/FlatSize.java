package dev.skiff.storage.vector;

import java.util.Arrays;

/**
 * The bytes that the rows of a vector would take in a flat vector of their own. What a vector retains says little
 * about that, as vectors share their arrays.
 */
public final class FlatSize {
    private static final int SAMPLES = 32;

    private FlatSize() {}

    /** The flat vector that holds the values of one of any shape. */
    public static FlatVector values(Vector column) {
        if (column instanceof DictionaryVector encoded) {
            return encoded.dictionary();
        }
        return column instanceof ConstantVector constant ? constant.value() : (FlatVector) column;
    }

    /** Where a row's value is in {@link #values}. */
    public static int placeOf(Vector column, int row) {
        if (column instanceof DictionaryVector encoded) {
            return encoded.ids()[row];
        }
        return column instanceof ConstantVector ? 0 : row;
    }

    public static long of(Vector column) {
        FlatVector values = values(column);
        if (column instanceof FlatVector) {
            return ofRange(values, 0, column.size());
        }
        boolean varies = values instanceof BytesVector || values.type().kind().isNested();
        if (!varies || !(column instanceof DictionaryVector encoded)) {
            return column.size() == 0 ? 0 : column.size() * ofRange(values, 0, 1);
        }
        long bytes = 0;
        int[] ids = encoded.ids();
        if (values instanceof BytesVector strings) {
            for (int row = 0; row < encoded.size(); row++) {
                bytes += strings.length(ids[row]) + 4;
            }
        } else {
            for (int row = 0; row < encoded.size(); row++) {
                bytes += ofRange(values, ids[row], ids[row] + 1);
            }
        }
        return bytes;
    }

    public static long estimate(Batch batch) {
        long bytes = 0;
        for (Vector column : batch.columns()) {
            bytes += estimate(column);
        }
        return bytes;
    }

    /** As {@link #of}, but it looks at only a few rows of a dictionary. */
    public static long estimate(Vector column) {
        if (!(column instanceof DictionaryVector) || column.size() <= SAMPLES) {
            return of(column);
        }
        int[] rows = new int[SAMPLES];
        Arrays.setAll(rows, i -> (int) ((long) i * column.size() / SAMPLES));
        return of(column.gather(rows, SAMPLES)) * column.size() / SAMPLES;
    }

    private static long ofRange(FlatVector column, int from, int to) {
        long rows = (long) to - from;
        return switch (column.type().layout()) {
            case BOOLEAN -> rows;
            case INT -> 4 * rows;
            case LONG, DOUBLE -> 8 * rows;
            case INT128 -> 16 * rows;
            case BYTES -> 4 * rows + ((BytesVector) column).start(to) - ((BytesVector) column).start(from);
            case LIST -> {
                ListVector lists = (ListVector) column;
                yield 4 * rows + ofRange(lists.entries(), lists.start(from), lists.start(to));
            }
            case ROW -> {
                long bytes = 0;
                for (FlatVector field : ((RowVector) column).fields()) {
                    bytes += ofRange(field, from, to);
                }
                yield bytes;
            }
        };
    }
}
