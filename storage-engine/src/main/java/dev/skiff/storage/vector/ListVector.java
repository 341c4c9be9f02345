package dev.skiff.storage.vector;

import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.ListType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Arrays, maps or multisets: row {@code i} is {@code entries[offsets[i]..offsets[i + 1])}. The entries of a map or
 * multiset are a {@link RowVector} of key and value. The first offset need not be 0, and a NULL row may span entries.
 */
public final class ListVector extends FlatVector {
    private final FlatVector entries;
    private final int[] offsets;

    public ListVector(DataType type, FlatVector entries, int[] offsets, long @Nullable [] validity, int size) {
        super(type, Layout.LIST, size, validity);
        this.entries = entries;
        this.offsets = offsets;
    }

    public FlatVector entries() {
        return entries;
    }

    /** The keys of a map, or the elements of a multiset. */
    public FlatVector keys() {
        return ((RowVector) entries).field(0);
    }

    /** The values of a map, or the counts of a multiset. */
    public FlatVector values() {
        return ((RowVector) entries).field(1);
    }

    public int[] offsets() {
        return offsets;
    }

    public int start(int row) {
        return offsets[row];
    }

    public int end(int row) {
        return offsets[row + 1];
    }

    public int length(int row) {
        return offsets[row + 1] - offsets[row];
    }

    @Override
    public ListVector gather(int[] rows, int count) {
        Builder builder = new Builder((ListType) type(), count);
        builder.appendRows(this, rows, 0, count);
        return builder.build();
    }

    @Override
    public ListVector slice(int from, int count) {
        return new ListVector(
                type(),
                entries,
                Arrays.copyOfRange(offsets, from, from + count + 1),
                sliceValidity(from, count),
                count);
    }

    @Override
    public int compare(int row, FlatVector other, int otherRow) {
        ListVector that = (ListVector) other;
        int common = Math.min(length(row), that.length(otherRow));
        for (int i = 0; i < common; i++) {
            int order = entries.compareNullsLast(start(row) + i, that.entries, that.start(otherRow) + i);
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(length(row), that.length(otherRow));
    }

    @Override
    Object box(int row) {
        if (type() instanceof ArrayType) {
            List<@Nullable Object> elements = new ArrayList<>(length(row));
            for (int entry = start(row); entry < end(row); entry++) {
                elements.add(entries.getObject(entry));
            }
            return Collections.unmodifiableList(elements);
        }
        Map<@Nullable Object, @Nullable Object> pairs = new LinkedHashMap<>();
        for (int entry = start(row); entry < end(row); entry++) {
            pairs.put(keys().getObject(entry), values().getObject(entry));
        }
        return Collections.unmodifiableMap(pairs);
    }

    @Override
    long valueBytes() {
        return entries.retainedBytes() + 4L * offsets.length;
    }

    @Override
    FlatVector relabel(DataType newType, long @Nullable [] newValidity) {
        return new ListVector(
                newType, entries.withType(((ListType) newType).entryType()), offsets, newValidity, size());
    }

    /** See {@link VectorBuilder}. To add a row piece by piece, append to {@link #entries} and then call {@link #endValue}. */
    public static final class Builder extends VectorBuilder {
        private final VectorBuilder entries;
        private int[] offsets;

        public Builder(ListType type, int capacity) {
            super(type, capacity);
            entries = VectorBuilder.of(type.entryType(), capacity);
            offsets = new int[capacity + 1];
        }

        public VectorBuilder entries() {
            return entries;
        }

        public void endValue() {
            reserve(1);
            offsets[++size] = entries.size();
        }

        @Override
        public ListVector build() {
            return new ListVector(type, entries.build(), offsets, validity(), size);
        }

        @Override
        public long retainedBytes() {
            return entries.retainedBytes() + 4L * offsets.length;
        }

        @Override
        void resize(int newCapacity) {
            offsets = Arrays.copyOf(offsets, newCapacity + 1);
        }

        @Override
        void appendScalar(Object scalar) {
            if (scalar instanceof Map<?, ?> pairs) {
                pairs.forEach((key, value) -> entries.appendObject(Arrays.asList(key, value)));
            } else {
                ((List<?>) scalar).forEach(entries::appendObject);
            }
            endValue();
        }

        @Override
        void writeNull() {
            offsets[size + 1] = entries.size();
        }

        @Override
        void writeRange(FlatVector source, int from, int count) {
            ListVector lists = (ListVector) source;
            int start = lists.offsets[from];
            int shift = entries.size() - start;
            entries.appendRange(lists.entries, start, lists.offsets[from + count] - start);
            for (int i = 1; i <= count; i++) {
                offsets[size + i] = lists.offsets[from + i] + shift;
            }
        }

        @Override
        void writeRows(FlatVector source, int[] rows, int from, int count) {
            ListVector lists = (ListVector) source;
            for (int i = 0; i < count; i++) {
                int row = rows[from + i];
                entries.appendRange(lists.entries, lists.start(row), lists.length(row));
                offsets[size + i + 1] = entries.size();
            }
        }
    }
}
