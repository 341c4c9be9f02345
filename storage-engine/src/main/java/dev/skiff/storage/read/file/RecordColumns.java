package dev.skiff.storage.read.file;

import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Readers name a table's column by its position, and what else they know of a record by these numbers. */
public final class RecordColumns {
    public static final int SEQUENCE = -1;
    public static final int KIND = -2;

    /** The kind as text, such as +I. */
    public static final int KIND_TEXT = -3;

    /** The name of the data file. */
    public static final int FILE = -4;

    /** The row's number in its file. */
    public static final int POSITION = -5;

    /** The text +I, whatever the kind. */
    public static final int INSERT_TEXT = -6;
    /** Known only to a {@code ShardReader}. */
    public static final int SHARD = -7;

    /** The id of a tracked row. Its {@link #SEQUENCE} is the snapshot that last changed it. */
    public static final int ROW_ID = -8;

    private RecordColumns() {}

    /** The columns of {@link RowTracking#rewrittenType}. */
    public static List<Integer> rewritten(TableSchema schema) {
        int width = schema.rowType().size();
        return RowTracking.isStoredByRewrites(schema) ? all(width, ROW_ID, SEQUENCE) : all(width);
    }

    /** Every column of a table, and then the given ones. */
    public static List<Integer> all(int tableColumns, Integer... more) {
        List<Integer> columns =
                new ArrayList<>(IntStream.range(0, tableColumns).boxed().toList());
        columns.addAll(List.of(more));
        return columns;
    }
}
