package dev.skiff.sql.function.nested;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.text.StringFunction;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.RowVector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions of maps and rows. A map's keys are never NULL, and the last of equal keys counts. */
public enum MapFunction implements ScalarFunction {
    MAP(
            "map(keyOrValue ANY?...) MAP",
            "`MAP[key, value, ...]`. Keys may not be NULL, and the last of equal keys counts. As in Spark, `map(a, b)` of two array columns has one pair; DuckDB's is `map_from_arrays`.",
            "MAP['a', 1, 'b', 2] => {a=1, b=2}"),
    MAP_KEYS("map_keys(pairs MAP) ARRAY", "The keys.", "map_keys(MAP['a', 1]) => [a]"),
    MAP_VALUES("map_values(pairs MAP) ARRAY", "The values.", "map_values(MAP['a', 1]) => [1]"),
    MAP_ENTRIES(
            "map_entries(pairs MAP) ARRAY",
            "The pairs, as rows of `key` and `value`.",
            "map_entries(MAP['a', 1]) => [(a, 1)]"),
    MAP_CONTAINS_KEY(
            "map_contains_key, map_contains(pairs MAP, key ANY) BOOLEAN",
            "Whether the map has the key.",
            "map_contains_key(MAP['a', 1], 'b') => false"),
    MAP_FROM_ARRAYS(
            "map_from_arrays(keys ARRAY, values ARRAY) MAP",
            "A map from two arrays of one length. Also `map([key, ...], [value, ...])`.",
            "map_from_arrays(ARRAY['a'], ARRAY[1]) => {a=1}"),
    MAP_FROM_ENTRIES(
            "map_from_entries(entries ARRAY) MAP",
            "A map from rows of two fields.",
            "map_from_entries(ARRAY[ROW('a', 1)]) => {a=1}"),
    MAP_CONCAT(
            "map_concat, map_union(pairs MAP...) MAP",
            "The pairs of all the maps.",
            "map_concat(MAP['a', 1], MAP['a', 2]) => {a=2}"),
    STR_TO_MAP(
            "str_to_map(text STRING, pairSeparator STRING?, keySeparator STRING?) MAP<STRING, STRING>",
            "Splits a text into pairs, by default at `,` and `=`.",
            "str_to_map('a=1,b=2') => {a=1, b=2}"),
    ROW("row, struct(field ANY...) ROW", "`ROW(field, ...)`.", "ROW('Lyon', 69001) => (Lyon, 69001)"),
    NAMED_STRUCT(
            "named_struct(nameOrField ANY...) ROW",
            "A row from names, which are literals, and values in turn.",
            "to_json(named_struct('a', 1)) => {\"a\":1}");

    private final Declaration declaration;

    MapFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.MAP, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        return switch (this) {
            case MAP -> construct(call);
            case MAP_KEYS -> side(call, 0);
            case MAP_VALUES -> side(call, 1);
            case MAP_ENTRIES ->
                call.returns(new ArrayType(((MapType) call.type(0)).entryType()))
                        .kernel(invocation -> NestedKernels.withEntries(invocation, entries -> entries));
            case MAP_CONTAINS_KEY ->
                NestedKernels.bindKey(call, (MapType) call.type(0))
                        .kernel(invocation -> NestedKernels.found(
                                invocation,
                                NestedKernels.findEntries(invocation, ((ListVector) invocation.argument(0)).keys())));
            case MAP_FROM_ARRAYS ->
                call.returns(new MapType(((ArrayType) call.type(0)).element(), ((ArrayType) call.type(1)).element()))
                        .eachRow(MapFunction::zip);
            case MAP_FROM_ENTRIES -> fromEntries(call);
            case MAP_CONCAT -> concatenate(call);
            case STR_TO_MAP -> call.eachRow(row -> parse(row.string(0), row.string(1, ","), row.string(2, "=")));
            case ROW -> row(call, 1);
            case NAMED_STRUCT -> row(call, 2);
        };
    }

    /** A pair without the key separator has the value NULL. */
    public static Map<String, @Nullable String> parse(String text, String pairSeparator, String keySeparator) {
        Map<String, @Nullable String> pairs = new LinkedHashMap<>();
        for (String pair : text.isEmpty() ? List.<String>of() : StringFunction.split(text, pairSeparator)) {
            int border = pair.indexOf(keySeparator);
            pairs.put(
                    border < 0 ? pair : pair.substring(0, border),
                    border < 0 ? null : pair.substring(border + keySeparator.length()));
        }
        return pairs;
    }

    public static void requirePairs(Binding call) {
        if (call.count() % 2 != 0) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "Keys and values come in pairs, but there are " + call.count() + " arguments");
        }
    }

    private static BoundFunction construct(Binding call) {
        requirePairs(call);
        DataType key = call.unify(
                IntStream.range(0, call.count() / 2).mapToObj(i -> 2 * i).toList());
        DataType value = call.unify(
                IntStream.range(0, call.count() / 2).mapToObj(i -> 2 * i + 1).toList());
        return call.returns(new MapType(key, value)).seesNulls().kernel(NestedKernels::map);
    }

    private static BoundFunction side(Binding call, int field) {
        return call.returns(new ArrayType(
                        ((MapType) call.type(0)).entryType().field(field).type()))
                .kernel(invocation ->
                        NestedKernels.withEntries(invocation, entries -> ((RowVector) entries).field(field)));
    }

    private static Object zip(Row row) {
        List<@Nullable Object> keys = row.list(0);
        List<@Nullable Object> values = row.list(1);
        if (keys.size() != values.size()) {
            throw row.invalid("the arrays differ in length");
        }
        Map<Object, @Nullable Object> pairs = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            pairs.put(NestedKernels.requireKey(keys.get(i), row), values.get(i));
        }
        return pairs;
    }

    private static BoundFunction fromEntries(Binding call) {
        DataType element = ((ArrayType) call.type(0)).element();
        if (element.kind() == TypeKind.NULL) {
            element = new MapType(element, element).entryType();
            call.cast(0, new ArrayType(element));
        }
        if (!(element instanceof RowType entry) || entry.size() != 2) {
            throw call.mismatch();
        }
        return call.returns(new MapType(entry.field(0).type(), entry.field(1).type()))
                .eachRow(row -> {
                    Map<Object, @Nullable Object> pairs = new LinkedHashMap<>();
                    for (Object each : row.list(0)) {
                        List<?> pair = (List<?>) NestedKernels.requireKey(each, row);
                        pairs.put(NestedKernels.requireKey(pair.get(0), row), pair.get(1));
                    }
                    return pairs;
                });
    }

    private static BoundFunction concatenate(Binding call) {
        DataType type = call.unify(IntStream.range(0, call.count()).boxed().toList());
        DataType result = type.kind() == TypeKind.NULL ? new MapType(type, type) : type;
        return call.castAll(result).returns(result).eachRow(row -> {
            Map<@Nullable Object, @Nullable Object> pairs = new LinkedHashMap<>();
            IntStream.range(0, row.count()).forEach(i -> pairs.putAll(row.pairs(i)));
            return pairs;
        });
    }

    /** With a step of two, each field's name comes before it. */
    private static BoundFunction row(Binding call, int step) {
        if (step == 2) {
            requirePairs(call);
        }
        List<Field> fields = new ArrayList<>();
        for (int i = step - 1; i < call.count(); i += step) {
            fields.add(new Field(step == 2 ? call.literalText(i - 1) : "f" + i, call.type(i)));
        }
        return call.returns(new RowType(fields))
                .seesNulls()
                .kernel(invocation -> NestedKernels.row(invocation, step - 1, step));
    }
}
