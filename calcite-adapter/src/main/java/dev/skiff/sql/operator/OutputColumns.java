package dev.skiff.sql.operator;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The ways in which operators put their output together from the columns of their input. */
public final class OutputColumns {
    /** The row number that stands for NULL in {@link #pickOrNull}. */
    public static final int NO_ROW = -1;

    private OutputColumns() {}

    /**
     * The given rows. Values of varying length are not copied, since a later operator may drop most of them; so the
     * caller must not change {@code rows} afterwards.
     */
    public static Vector pick(Vector column, int[] rows, int count) {
        Layout layout = column.type().layout();
        return layout == Layout.BYTES || layout == Layout.LIST || layout == Layout.ROW
                ? column.view(rows, count)
                : column.gather(rows, count);
    }

    public static Batch pick(Batch batch, int[] rows, int count) {
        List<Vector> columns = new ArrayList<>(batch.columnCount());
        for (Vector column : batch.columns()) {
            columns.add(pick(column, rows, count));
        }
        return new Batch(columns, count);
    }

    /** The rows {@code rows[from..from + count)}, with NULL for {@link #NO_ROW}. */
    public static FlatVector pickOrNull(Vector column, int[] rows, int from, int count) {
        VectorBuilder builder = VectorBuilder.of(column.type(), count);
        int next = from;
        while (next < from + count) {
            int start = next;
            while (next < from + count && rows[next] != NO_ROW) {
                next++;
            }
            if (next > start) {
                builder.appendRows(column, rows, start, next - start);
            } else {
                builder.appendNull();
                next++;
            }
        }
        return builder.build();
    }

    /** The columns of both. */
    public static Batch beside(Batch left, List<? extends Vector> right) {
        List<Vector> columns = new ArrayList<>(left.columns());
        columns.addAll(right);
        return new Batch(columns, left.size());
    }

    public static Batch nulls(List<DataType> types, int size) {
        return new Batch(
                types.stream()
                        .<Vector>map(type -> ConstantVector.of(type, null, size))
                        .toList(),
                size);
    }

    public static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }

    public static IntVector ofInts(int[] values, int size) {
        return new IntVector(SimpleType.INT, values, null, size);
    }

    public static LongVector ofLongs(long[] values) {
        return new LongVector(SimpleType.BIGINT, values, null, values.length);
    }

    /** The array of a column of the LONG layout. */
    public static long[] longs(Vector column) {
        return ((LongVector) column.flatten()).values();
    }
}
