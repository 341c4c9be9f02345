package dev.skiff.storage.format.parquet.read;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.parquet.meta.SchemaNode.Levels;
import dev.skiff.storage.format.parquet.read.NestedLeafReader.Entries;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.RowVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One node of a nested column. It puts its vector together from those of its children, by the levels of a leaf below. */
@FunctionalInterface
interface NestedReader {
    /** The node's values for the rows, beside the levels of one of its leaves. */
    Entries read(long firstRow, int @Nullable [] offsets, int count);

    static NestedReader ofList(Levels levels, DataType type, NestedReader entries) {
        return (firstRow, offsets, count) -> {
            Entries below = entries.read(firstRow, offsets, count);
            int[] repetitions = below.repetitions().values;
            int[] definitions = below.definitions().values;
            int[] starts = new int[below.repetitions().size + 1];
            int lists = 0;
            int elements = 0;
            for (int i = 0; i < starts.length - 1; i++) {
                starts[lists] = elements;
                lists += repetitions[i] <= levels.repetition() && definitions[i] >= levels.slot() ? 1 : 0;
                elements += repetitions[i] <= levels.repetition() + 1 && definitions[i] > levels.definition() ? 1 : 0;
            }
            starts[lists] = elements;
            Corruption.check(elements == below.values().size(), "the parts of a nested column differ in shape");
            FlatVector vector = new ListVector(type, below.values(), starts, validity(below, levels, lists), lists);
            return new Entries(below.repetitions(), below.definitions(), vector);
        };
    }

    /**
     * A ROW, whose other fields are NULL.
     *
     * @param stored the readers of the fields that the file has, by position. If it has none of them, a reader of some
     *     other field at position -1 tells which rows are NULL
     */
    static NestedReader ofRow(Levels levels, RowType type, Map<Integer, NestedReader> stored) {
        return (firstRow, offsets, count) -> {
            TreeMap<Integer, Entries> read = new TreeMap<>();
            stored.forEach((position, field) -> read.put(position, field.read(firstRow, offsets, count)));
            Entries shape = Objects.requireNonNull(read.firstEntry()).getValue();
            int size = shape.values().size();
            List<FlatVector> fields = new ArrayList<>();
            for (int position = 0; position < type.size(); position++) {
                Entries field = read.get(position);
                Corruption.check(
                        field == null || field.values().size() == size, "the parts of a nested column differ in shape");
                fields.add(
                        field == null
                                ? ConstantVector.of(type.field(position).type(), null, size)
                                        .flatten()
                                : field.values());
            }
            FlatVector vector = new RowVector(type, fields, validity(shape, levels, size), size);
            return new Entries(shape.repetitions(), shape.definitions(), vector);
        };
    }

    private static long @Nullable [] validity(Entries entries, Levels levels, int size) {
        int[] repetitions = entries.repetitions().values;
        int[] definitions = entries.definitions().values;
        long[] validity = null;
        int slot = 0;
        for (int i = 0; levels.optional() && i < entries.repetitions().size; i++) {
            if (repetitions[i] <= levels.repetition() && definitions[i] >= levels.slot()) {
                if (definitions[i] < levels.definition()) {
                    validity = validity == null ? Bits.all(size) : validity;
                    Bits.clear(validity, slot);
                }
                slot++;
            }
        }
        return validity;
    }
}
