package dev.skiff.storage.vector;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** ROW values: one vector for each field, all of this vector's size. The fields of a NULL row hold anything. */
public final class RowVector extends FlatVector {
    private final List<FlatVector> fields;

    public RowVector(DataType type, List<FlatVector> fields, long @Nullable [] validity, int size) {
        super(type, Layout.ROW, size, validity);
        this.fields = List.copyOf(fields);
    }

    public List<FlatVector> fields() {
        return fields;
    }

    public FlatVector field(int index) {
        return fields.get(index);
    }

    /** The field as a column of its own: NULL also where the whole row is. */
    public FlatVector extract(int index) {
        FlatVector field = fields.get(index);
        return mayHaveNulls() ? field.withValidity(Bits.and(field.validity(), validity(), size())) : field;
    }

    @Override
    public RowVector gather(int[] rows, int count) {
        List<FlatVector> picked =
                fields.stream().map(field -> field.gather(rows, count)).toList();
        return new RowVector(type(), picked, gatherValidity(rows, count), count);
    }

    @Override
    public RowVector slice(int from, int count) {
        List<FlatVector> parts =
                fields.stream().map(field -> field.slice(from, count)).toList();
        return new RowVector(type(), parts, sliceValidity(from, count), count);
    }

    @Override
    public int compare(int row, FlatVector other, int otherRow) {
        for (int i = 0; i < fields.size(); i++) {
            int order = fields.get(i).compareNullsLast(row, ((RowVector) other).field(i), otherRow);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    @Override
    Object box(int row) {
        List<@Nullable Object> values = new ArrayList<>(fields.size());
        for (FlatVector field : fields) {
            values.add(field.getObject(row));
        }
        return Collections.unmodifiableList(values);
    }

    @Override
    long valueBytes() {
        return fields.stream().mapToLong(FlatVector::retainedBytes).sum();
    }

    @Override
    FlatVector relabel(DataType newType, long @Nullable [] newValidity) {
        List<FlatVector> relabelled = IntStream.range(0, fields.size())
                .mapToObj(
                        i -> fields.get(i).withType(((RowType) newType).field(i).type()))
                .toList();
        return new RowVector(newType, relabelled, newValidity, size());
    }

    /** See {@link VectorBuilder}. To add a row piece by piece, append to every {@link #field} and then call {@link #endValue}. */
    public static final class Builder extends VectorBuilder {
        private final List<VectorBuilder> fields;

        public Builder(RowType type, int capacity) {
            super(type, capacity);
            fields = type.types().stream()
                    .map(field -> VectorBuilder.of(field, capacity))
                    .toList();
        }

        public VectorBuilder field(int index) {
            return fields.get(index);
        }

        public void endValue() {
            reserve(1);
            size++;
        }

        @Override
        public RowVector build() {
            return new RowVector(type, fields.stream().map(VectorBuilder::build).toList(), validity(), size);
        }

        @Override
        public long retainedBytes() {
            return fields.stream().mapToLong(VectorBuilder::retainedBytes).sum();
        }

        @Override
        void resize(int newCapacity) {
            // The fields grow by themselves.
        }

        @Override
        void appendScalar(Object scalar) {
            for (int i = 0; i < fields.size(); i++) {
                fields.get(i).appendObject(((List<?>) scalar).get(i));
            }
            endValue();
        }

        @Override
        void writeNull() {
            fields.forEach(VectorBuilder::appendNull);
        }

        @Override
        void writeRange(FlatVector source, int from, int count) {
            for (int i = 0; i < fields.size(); i++) {
                fields.get(i).appendRange(((RowVector) source).field(i), from, count);
            }
        }

        @Override
        void writeRows(FlatVector source, int[] rows, int from, int count) {
            for (int i = 0; i < fields.size(); i++) {
                fields.get(i).appendRows(((RowVector) source).field(i), rows, from, count);
            }
        }
    }
}
