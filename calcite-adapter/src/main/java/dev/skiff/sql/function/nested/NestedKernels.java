package dev.skiff.sql.function.nested;

import dev.skiff.sql.function.compare.Comparisons;
import dev.skiff.sql.function.core.Argument;
import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Invocation;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Takes arrays, maps and rows apart and puts them together, a column at a time. */
public final class NestedKernels {
    private NestedKernels() {}

    /** {@code array[index]} and {@code map[key]}; NULL where there is no such element. */
    public static BoundFunction bindElement(Binding call) {
        DataType container =
                call.type(0) instanceof MultisetType bag ? new MapType(bag.element(), SimpleType.INT) : call.type(0);
        if (container instanceof MapType map) {
            return bindKey(call, map).returns(map.value()).kernel(invocation -> {
                int[] entries = findEntries(invocation, ((ListVector) invocation.argument(0)).keys());
                return pick(((ListVector) invocation.argument(0)).values(), entries);
            });
        }
        return bindIndex(call, false);
    }

    /** An array's element, counted either from 0, or from 1 and backwards from -1. */
    static BoundFunction bindIndex(Binding call, boolean fromZero) {
        return call.returns(((ListType) call.type(0)).entryType()).kernel(invocation -> {
            ListVector lists = (ListVector) invocation.argument(0);
            int[] indexes = invocation.ints(1);
            int[] entries = new int[invocation.size()];
            for (int row = 0; row < entries.length; row++) {
                int list = invocation.index(0, row);
                int index = indexes[row];
                long offset = fromZero ? index : index < 0 ? lists.length(list) + index : index - 1L;
                boolean present = invocation.isLive(row) && offset >= 0 && offset < lists.length(list);
                entries[row] = present ? lists.start(list) + (int) offset : -1;
            }
            return pick(lists.entries(), entries);
        });
    }

    /** Casts a map and a key, the first two arguments, so that the key can be looked up. */
    static Binding bindKey(Binding call, MapType map) {
        DataType key = TypeRules.comparisonType(new Argument(map.key()), call.argument(1));
        if (key == null) {
            throw call.mismatch();
        }
        boolean comparable = key.kind() == map.key().kind() && key.layout() == Layout.BYTES && !Chars.isChar(key);
        return call.cast(0, comparable || key.equals(map.key()) ? map : new MapType(key, map.value()))
                .cast(1, key);
    }

    /** For each row, the first entry of its list (the first argument) that equals the second argument, or -1. */
    static int[] findEntries(Invocation call, FlatVector candidates) {
        ListVector lists = (ListVector) call.argument(0);
        int[] entries = new int[call.size()];
        Arrays.fill(entries, -1);
        for (int row = 0; row < entries.length; row++) {
            int list = call.index(0, row);
            for (int entry = lists.start(list); call.isLive(row) && entry < lists.end(list); entry++) {
                if (!candidates.isNull(entry)
                        && Comparisons.compareRows(candidates, entry, call.argument(1), call.index(1, row)) == 0) {
                    entries[row] = entry;
                    break;
                }
            }
        }
        return entries;
    }

    static FlatVector found(Invocation call, int[] entries) {
        long[] bits = Bits.none(entries.length);
        for (int row = 0; row < entries.length; row++) {
            bits[row >>> 6] |= (entries[row] < 0 ? 0L : 1L) << row;
        }
        return call.truth(bits);
    }

    static FlatVector cardinality(Invocation call) {
        ListVector lists = (ListVector) call.argument(0);
        int[] sizes = new int[call.size()];
        for (int row = 0; row < sizes.length; row++) {
            int list = call.index(0, row);
            sizes[row] = lists.length(list);
            if (lists.type().kind() == TypeKind.MULTISET) {
                sizes[row] = Arrays.stream(((IntVector) lists.values()).values(), lists.start(list), lists.end(list))
                        .sum();
            }
        }
        return call.result(sizes);
    }

    /** The lists of the first argument over other entries. */
    static FlatVector withEntries(Invocation call, UnaryOperator<FlatVector> change) {
        ListVector lists = (ListVector) call.expanded(0).slice(0, call.size());
        return new ListVector(
                call.resultType(), change.apply(lists.entries()), lists.offsets(), call.validity(), call.size());
    }

    static FlatVector array(Invocation call) {
        int count = call.argumentCount();
        FlatVector elements = interleave(call, ((ArrayType) call.resultType()).element(), 0, 1);
        return new ListVector(call.resultType(), elements, evenOffsets(call.size(), count), null, call.size());
    }

    /** Of alternating keys and values. Keys may not be NULL, and the last of equal keys counts. */
    static FlatVector map(Invocation call) {
        MapType type = (MapType) call.resultType();
        int count = call.argumentCount() / 2;
        FlatVector keys = interleave(call, type.key(), 0, 2);
        for (int entry = 0; entry < keys.size(); entry++) {
            boolean irregular = keys.isNull(entry);
            for (int earlier = entry - entry % count; earlier < entry && !irregular; earlier++) {
                irregular = Comparisons.compareRows(keys, entry, keys, earlier) == 0;
            }
            if (irregular) {
                return Row.map(call, NestedKernels::mapOfArguments);
            }
        }
        FlatVector entries =
                new RowVector(type.entryType(), List.of(keys, interleave(call, type.value(), 1, 2)), null, keys.size());
        return new ListVector(type, entries, evenOffsets(call.size(), count), null, call.size());
    }

    /** Of every {@code step}th argument, from the given one on. */
    static FlatVector row(Invocation call, int first, int step) {
        List<FlatVector> fields = new ArrayList<>();
        for (int argument = first; argument < call.argumentCount(); argument += step) {
            fields.add(
                    call.isConstant(argument)
                            ? call.expanded(argument).slice(0, call.size())
                            : call.argument(argument));
        }
        return new RowVector(call.resultType(), fields, null, call.size());
    }

    public static Object requireKey(@Nullable Object key, Row row) {
        if (key == null) {
            throw row.invalid("the key of a map cannot be NULL");
        }
        return key;
    }

    private static Object mapOfArguments(Row row) {
        Map<Object, @Nullable Object> pairs = new LinkedHashMap<>();
        for (int i = 0; i < row.count(); i += 2) {
            pairs.put(requireKey(row.nullable(i), row), row.nullable(i + 1));
        }
        return pairs;
    }

    /** The given rows of a vector, with NULL for -1. */
    private static FlatVector pick(FlatVector values, int[] rows) {
        VectorBuilder results = VectorBuilder.of(values.type(), rows.length);
        for (int from = 0; from < rows.length; from++) {
            int end = from;
            while (end < rows.length && rows[end] >= 0) {
                end++;
            }
            results.appendRows(values, rows, from, end - from);
            if (end < rows.length) {
                results.appendNull();
            }
            from = end;
        }
        return results.build();
    }

    /** Row by row, the values of every {@code step}th argument from the given one on. */
    private static FlatVector interleave(Invocation call, DataType type, int first, int step) {
        int count = call.argumentCount() / step;
        VectorBuilder values = VectorBuilder.of(type, count);
        int[] order = new int[Math.multiplyExact(count, call.size())];
        for (int i = 0; i < count; i++) {
            int argument = first + i * step;
            for (int row = 0; row < call.size(); row++) {
                order[row * count + i] = values.size() + call.index(argument, row);
            }
            values.append(call.argument(argument));
        }
        return values.build().gather(order, order.length);
    }

    private static int[] evenOffsets(int size, int length) {
        int[] offsets = new int[size + 1];
        Arrays.setAll(offsets, row -> row * length);
        return offsets;
    }
}
