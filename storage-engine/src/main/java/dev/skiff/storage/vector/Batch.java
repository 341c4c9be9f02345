package dev.skiff.storage.vector;

import dev.skiff.storage.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some rows, as vectors of equal size. A batch without columns still has a number of rows. */
public record Batch(List<Vector> columns, int size) {
    public Batch {
        columns = List.copyOf(columns);
        for (Vector column : columns) {
            if (column.size() != size) {
                throw new IllegalArgumentException("A column of " + column.size() + " rows in a batch of " + size);
            }
        }
    }

    /** A batch of at least one column. */
    public static Batch of(Vector... columns) {
        return new Batch(List.of(columns), columns[0].size());
    }

    /** A batch from rows of scalars, for small results such as listings. */
    public static Batch ofRows(List<DataType> types, List<? extends List<? extends @Nullable Object>> rows) {
        List<Vector> columns = new ArrayList<>();
        for (int column = 0; column < types.size(); column++) {
            VectorBuilder builder = VectorBuilder.of(types.get(column), rows.size());
            for (List<? extends @Nullable Object> row : rows) {
                builder.appendObject(row.get(column));
            }
            columns.add(builder.build());
        }
        return new Batch(columns, rows.size());
    }

    /** The rows of all the parts, in order, in flat vectors. */
    public static Batch concat(List<DataType> types, List<Batch> parts) {
        List<Vector> columns = IntStream.range(0, types.size())
                .<Vector>mapToObj(i -> Vector.concat(
                        types.get(i), parts.stream().map(part -> part.column(i)).toList()))
                .toList();
        return new Batch(columns, parts.stream().mapToInt(Batch::size).sum());
    }

    public Vector column(int index) {
        return columns.get(index);
    }

    public int columnCount() {
        return columns.size();
    }

    public List<DataType> types() {
        return columns.stream().map(Vector::type).toList();
    }

    public Batch project(List<Integer> positions) {
        List<Vector> picked = new ArrayList<>(positions.size());
        for (int position : positions) {
            picked.add(columns.get(position));
        }
        return new Batch(picked, size);
    }

    /** See {@link Vector#gather}. */
    public Batch gather(int[] rows, int count) {
        List<Vector> picked = new ArrayList<>(columns.size());
        for (Vector column : columns) {
            picked.add(column.gather(rows, count));
        }
        return new Batch(picked, count);
    }

    /** The rows that pass, in their order. The test is called once for each row. */
    public Batch where(IntPredicate test) {
        int[] rows = IntStream.range(0, size).filter(test).toArray();
        return rows.length == size ? this : gather(rows, rows.length);
    }

    public Batch slice(int from, int count) {
        return count == size
                ? this
                : new Batch(
                        columns.stream()
                                .map(column -> column.slice(from, count))
                                .toList(),
                        count);
    }

    public Batch flatten() {
        return new Batch(List.copyOf(flatColumns()), size);
    }

    public List<FlatVector> flatColumns() {
        return columns.stream().map(Vector::flatten).toList();
    }

    /** One row through {@link Vector#getObject}. */
    public List<@Nullable Object> row(int row) {
        List<@Nullable Object> values = new ArrayList<>(columns.size());
        for (Vector column : columns) {
            values.add(column.getObject(row));
        }
        return Collections.unmodifiableList(values);
    }

    /** Every row through {@link #row}. */
    public List<List<@Nullable Object>> rows() {
        return IntStream.range(0, size).mapToObj(this::row).toList();
    }

    public long retainedBytes() {
        long bytes = 0;
        for (Vector column : columns) {
            bytes += column.retainedBytes();
        }
        return bytes;
    }
}
