package dev.skiff.sql.function.nested;

import dev.skiff.sql.function.core.Argument;
import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Limits;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.text.StringFunction;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions of arrays. Elements are counted from 1. */
public enum ArrayFunction implements ScalarFunction {
    ARRAY("array, list_value(element T?...) ARRAY", "`ARRAY[element, ...]`.", "ARRAY[1, 2.5] => [1.0, 2.5]"),
    CARDINALITY(
            "cardinality, size, array_size, array_length(list ARRAY, dimension INT?) INT; (pairs MAP) INT; (bag MULTISET) INT",
            "The number of elements or pairs. The dimension, if given, must be 1.",
            "cardinality(ARRAY[7, 8]) => 2"),
    ELEMENT_AT(
            "element_at, try_element_at, list_extract(list ARRAY, index INT) ANY; (pairs MAP, key ANY) ANY",
            "As `list[index]` and `pairs[key]`.",
            "element_at(ARRAY[7, 8], -1) => 8"),
    ELEMENT(
            "element(list ARRAY) ANY",
            "The only element; NULL if there is none, and an error if there are more.",
            "element(ARRAY[7]) => 7"),
    ARRAY_CONTAINS(
            "array_contains, list_contains, array_has(list ARRAY, element ANY) BOOLEAN",
            "Whether an element equals this one.",
            "array_contains(ARRAY[7, 8], 8) => true"),
    ARRAY_POSITION(
            "array_position, list_position(list ARRAY, element ANY) INT",
            "Where the element first occurs; NULL if nowhere.",
            "array_position(ARRAY[7, 8], 8) => 2"),
    ARRAY_APPEND(
            "array_append, list_append(list ARRAY, element ANY) ARRAY",
            "With one more element at the end. A NULL array counts as empty.",
            "array_append(ARRAY[7], 8) => [7, 8]"),
    ARRAY_PREPEND(
            "array_prepend, list_prepend(element ANY, list ARRAY) ARRAY; (list ARRAY, element ANY) ARRAY",
            "With one more element at the start.",
            "array_prepend(6, ARRAY[7]) => [6, 7]"),
    ARRAY_CONCAT(
            "array_concat, array_cat, list_concat(list ARRAY...) ARRAY",
            "The elements of all the arrays that are not NULL.",
            "array_concat(ARRAY[7], ARRAY[8]) => [7, 8]"),
    ARRAY_REMOVE(
            "array_remove(list ARRAY, element ANY) ARRAY",
            "Without the elements that equal this one, which may be NULL.",
            "array_remove(ARRAY[7, 8, 7], 7) => [8]"),
    ARRAY_COMPACT("array_compact(list ARRAY) ARRAY", "Without NULLs.", "array_compact(ARRAY[7, NULL]) => [7]"),
    ARRAY_DISTINCT(
            "array_distinct(list ARRAY) ARRAY",
            "The first of each element.",
            "array_distinct(ARRAY[8, 7, 8]) => [8, 7]"),
    ARRAY_REVERSE(
            "array_reverse, list_reverse(list ARRAY) ARRAY",
            "In the opposite order.",
            "array_reverse(ARRAY[7, 8]) => [8, 7]"),
    ARRAY_SORT(
            "array_sort, sort_array, list_sort(list ARRAY, ascending BOOLEAN?) ARRAY",
            "In order. NULL is above every value.",
            "array_sort(ARRAY[8, NULL, 7]) => [7, 8, NULL]"),
    ARRAY_MIN(
            "array_min, list_min(list ARRAY) ANY",
            "The least element that is not NULL.",
            "array_min(ARRAY[8, 7]) => 7"),
    ARRAY_MAX(
            "array_max, list_max(list ARRAY) ANY",
            "The greatest element that is not NULL.",
            "array_max(ARRAY[8, 7]) => 8"),
    ARRAY_SLICE(
            "array_slice, list_slice(list ARRAY, first INT, last INT?) ARRAY",
            "The elements from one to another; negative places count from the end.",
            "array_slice(ARRAY[6, 7, 8], 2, -1) => [7, 8]"),
    SLICE(
            "slice(list ARRAY, first INT, count INT) ARRAY",
            "So many elements from one on.",
            "slice(ARRAY[6, 7, 8], 2, 1) => [7]"),
    ARRAY_JOIN(
            "array_join, array_to_string(list ARRAY, separator STRING, nullText STRING?) STRING",
            "The elements as text; NULLs are left out unless they are given a text.",
            "array_join(ARRAY[7, NULL, 8], '-') => 7-8"),
    ARRAY_UNION(
            "array_union(a ARRAY, b ARRAY) ARRAY",
            "The distinct elements of either.",
            "array_union(ARRAY[7, 8], ARRAY[8, 9]) => [7, 8, 9]"),
    ARRAY_INTERSECT(
            "array_intersect(a ARRAY, b ARRAY) ARRAY",
            "The distinct elements of both.",
            "array_intersect(ARRAY[7, 8], ARRAY[8, 9]) => [8]"),
    ARRAY_EXCEPT(
            "array_except(a ARRAY, b ARRAY) ARRAY",
            "The distinct elements of `a` that are not in `b`.",
            "array_except(ARRAY[7, 8], ARRAY[8, 9]) => [7]"),
    ARRAYS_OVERLAP(
            "arrays_overlap, array_has_any, list_has_any(a ARRAY, b ARRAY) BOOLEAN",
            "Whether they share an element that is not NULL.",
            "arrays_overlap(ARRAY[7, 8], ARRAY[8]) => true"),
    ARRAY_HAS_ALL(
            "array_has_all, list_has_all(list ARRAY, part ARRAY) BOOLEAN",
            "Whether the list has every element of the part that is not NULL. Also `list @> part` and `part <@ list`.",
            "array_has_all(ARRAY[7, 8], ARRAY[8]) => true"),
    FLATTEN(
            "flatten(lists ARRAY) ARRAY",
            "The elements of an array of arrays.",
            "flatten(ARRAY[ARRAY[6], ARRAY[7, 8]]) => [6, 7, 8]"),
    ARRAY_REPEAT(
            "array_repeat(element ANY, count INT) ARRAY",
            "The element so many times.",
            "array_repeat('a', 2) => [a, a]"),
    SEQUENCE(
            "sequence(first BIGINT, last BIGINT, step BIGINT?) ARRAY; (first DATETIME, last DATETIME, step INTERVAL?) ARRAY",
            "The numbers, dates or timestamps from one to another. The step is 1, or a day, unless given.",
            "sequence(1, 7, 3) => [1, 4, 7]");

    private final Declaration declaration;

    ArrayFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.ARRAY, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        switch (this) {
            case ARRAY_CONTAINS,
                    ARRAY_POSITION,
                    ARRAY_REMOVE,
                    ARRAY_DISTINCT,
                    ARRAY_SORT,
                    ARRAY_MIN,
                    ARRAY_MAX,
                    ARRAY_UNION,
                    ARRAY_INTERSECT,
                    ARRAY_EXCEPT,
                    ARRAYS_OVERLAP,
                    ARRAY_HAS_ALL -> call.compares();
            default -> {}
        }
        return switch (this) {
            case ARRAY ->
                call.returns(new ArrayType(call.count() == 0 ? SimpleType.NULL : call.type(0)))
                        .seesNulls()
                        .kernel(NestedKernels::array);
            case CARDINALITY -> cardinality(call);
            case ELEMENT_AT -> NestedKernels.bindElement(call);
            case ELEMENT -> call.returns(elementType(call, 0)).eachRow(ArrayFunction::onlyElement);
            case ARRAY_CONTAINS ->
                withSought(call)
                        .kernel(invocation -> NestedKernels.found(
                                invocation,
                                NestedKernels.findEntries(
                                        invocation, ((ListVector) invocation.argument(0)).entries())));
            case ARRAY_POSITION -> withSought(call).seesNulls().eachRow(ArrayFunction::position);
            case ARRAY_APPEND, ARRAY_PREPEND -> add(call, this == ARRAY_APPEND);
            case ARRAY_CONCAT -> concatenate(call.seesNulls());
            case ARRAY_REMOVE -> withSought(call).seesNulls().eachRow(ArrayFunction::remove);
            case ARRAY_COMPACT -> call.eachRow(row -> values(row.list(0)).toList());
            case ARRAY_DISTINCT ->
                call.eachRow(row -> new ArrayList<>(distinct(row.list(0)).values()));
            case ARRAY_REVERSE -> call.eachRow(ArrayFunction::reverse);
            case ARRAY_SORT -> call.eachRow(row -> sorted(row, row.count() == 1 || (Boolean) row.value(1)));
            case ARRAY_MIN, ARRAY_MAX ->
                call.returns(elementType(call, 0))
                        .eachRow(row -> values(sorted(row, this == ARRAY_MIN))
                                .findFirst()
                                .orElse(null));
            case ARRAY_SLICE ->
                call.eachRow(row -> range(row.list(0), place(row, row.integer(1)), place(row, row.integer(2, -1))));
            case SLICE ->
                call.eachRow(row -> range(
                        row.list(0), place(row, row.integer(1)), place(row, row.integer(1)) + row.integer(2) - 1));
            case ARRAY_JOIN -> call.cast(0, new ArrayType(StringType.STRING)).eachRow(ArrayFunction::join);
            case ARRAY_UNION, ARRAY_INTERSECT, ARRAY_EXCEPT ->
                call.returns(call.unify(List.of(0, 1))).eachRow(this::combine);
            case ARRAYS_OVERLAP ->
                call.castAll(call.unify(List.of(0, 1)))
                        .eachRow(row ->
                                values(ARRAY_INTERSECT.combine(row)).findAny().isPresent());
            case ARRAY_HAS_ALL ->
                call.castAll(call.unify(List.of(0, 1)))
                        .eachRow(row -> distinct(row.list(0))
                                .keySet()
                                .containsAll(
                                        distinct(values(row.list(1)).toList()).keySet()));
            case FLATTEN -> flatten(call);
            case ARRAY_REPEAT ->
                call.returns(new ArrayType(call.type(0)))
                        .seesNulls()
                        .eachRow(row -> row.nullable(1) == null
                                ? null
                                : Collections.nCopies(Limits.checkArray(Math.max(0, row.integer(1))), row.nullable(0)));
            case SEQUENCE -> Sequences.bind(call);
        };
    }

    public static BoundFunction concatenate(Binding call) {
        DataType type = call.unify(IntStream.range(0, call.count()).boxed().toList());
        DataType result = type.kind() == TypeKind.NULL ? new ArrayType(type) : type;
        return call.castAll(result).returns(result).eachRow(row -> {
            List<@Nullable Object> lists = new ArrayList<>();
            IntStream.range(0, row.count()).forEach(i -> lists.add(row.nullable(i)));
            return values(lists).findAny().isPresent() ? chain(lists) : null;
        });
    }

    public static List<@Nullable Object> reverse(Row row) {
        List<@Nullable Object> elements = new ArrayList<>(row.list(0));
        Collections.reverse(elements);
        return elements;
    }

    private static DataType elementType(Binding call, int list) {
        return ((ArrayType) call.type(list)).element();
    }

    /** A decimal is sought among FLOATs as the nearest of them, as {@code =} has it. */
    private static Binding withSought(Binding call) {
        return elementType(call, 0).kind() == TypeKind.FLOAT && call.kind(1) == TypeKind.DECIMAL
                ? call.cast(1, SimpleType.FLOAT)
                : withElement(call, 0, 1);
    }

    static Binding withElement(Binding call, int list, int element) {
        DataType elements = elementType(call, list);
        DataType common = TypeRules.unify(List.of(new Argument(elements), call.argument(element)), "An array");
        return call.cast(list, new ArrayType(common)).cast(element, common);
    }

    private static BoundFunction cardinality(Binding call) {
        if (call.count() == 2 && !Integer.valueOf(1).equals(call.argument(1).constant())) {
            throw new SkiffException(ErrorCode.UNSUPPORTED, "The dimension of ARRAY_LENGTH can only be 1");
        }
        return call.kernel(NestedKernels::cardinality);
    }

    private static BoundFunction add(Binding call, boolean atEnd) {
        boolean listFirst = call.kind(0) == TypeKind.ARRAY
                && (call.kind(1) != TypeKind.ARRAY
                        || atEnd
                        || elementType(call, 0).kind() == TypeKind.ARRAY);
        int list = listFirst ? 0 : 1;
        return withElement(call, list, 1 - list)
                .returns(call.type(list))
                .seesNulls()
                .eachRow(row -> {
                    List<@Nullable Object> elements =
                            new ArrayList<>(row.nullable(list) == null ? List.of() : row.list(list));
                    elements.add(atEnd ? elements.size() : 0, row.nullable(1 - list));
                    return elements;
                });
    }

    private static BoundFunction flatten(Binding call) {
        DataType inner = elementType(call, 0);
        if (inner.kind() != TypeKind.ARRAY && inner.kind() != TypeKind.NULL) {
            throw call.mismatch();
        }
        return call.returns(inner.kind() == TypeKind.NULL ? call.type(0) : inner)
                .eachRow(row -> chain(row.list(0)));
    }

    private static List<@Nullable Object> chain(List<@Nullable Object> lists) {
        List<@Nullable Object> elements = new ArrayList<>();
        values(lists).forEach(list -> elements.addAll((List<?>) list));
        Limits.checkArray(elements.size());
        return elements;
    }

    private static Stream<Object> values(List<@Nullable Object> elements) {
        return elements.stream().filter(Objects::nonNull);
    }

    /** What stands for an element where equality counts: -0.0 is 0.0. */
    private static @Nullable Object identity(@Nullable Object element) {
        if (element instanceof List<?> parts) {
            return parts.stream().map(ArrayFunction::identity).toList();
        }
        return element instanceof Double || element instanceof Float
                ? (Object) (((Number) element).doubleValue() + 0.0)
                : element;
    }

    private static Map<@Nullable Object, @Nullable Object> distinct(List<@Nullable Object> elements) {
        Map<@Nullable Object, @Nullable Object> byIdentity = new LinkedHashMap<>();
        elements.forEach(element -> byIdentity.putIfAbsent(identity(element), element));
        return byIdentity;
    }

    private List<@Nullable Object> combine(Row row) {
        Map<@Nullable Object, @Nullable Object> left = distinct(row.list(0));
        Map<@Nullable Object, @Nullable Object> right = distinct(row.list(1));
        switch (this) {
            case ARRAY_UNION -> right.forEach(left::putIfAbsent);
            case ARRAY_INTERSECT -> left.keySet().retainAll(right.keySet());
            default -> left.keySet().removeAll(right.keySet());
        }
        return new ArrayList<>(left.values());
    }

    private static @Nullable Object onlyElement(Row row) {
        if (row.list(0).size() > 1) {
            throw new SkiffException(
                    ErrorCode.TOO_MANY_ROWS,
                    "ELEMENT was given an array of " + row.list(0).size() + " elements");
        }
        return row.list(0).isEmpty() ? null : row.list(0).get(0);
    }

    private static @Nullable Object position(Row row) {
        int index = row.nullable(0) == null
                ? -1
                : row.list(0).stream().map(ArrayFunction::identity).toList().indexOf(identity(row.nullable(1)));
        return index < 0 ? null : index + 1;
    }

    private static @Nullable Object remove(Row row) {
        Object removed = identity(row.nullable(1));
        return row.nullable(0) == null
                ? null
                : row.list(0).stream()
                        .filter(element -> !Objects.equals(identity(element), removed))
                        .toList();
    }

    private static List<@Nullable Object> sorted(Row row, boolean ascending) {
        List<@Nullable Object> elements = row.list(0);
        FlatVector vector = Vector.ofList(((ArrayType) row.type(0)).element(), elements);
        Comparator<Integer> order = (a, b) -> vector.compareNullsLast(a, vector, b);
        List<@Nullable Object> sorted = new ArrayList<>();
        IntStream.range(0, elements.size())
                .boxed()
                .sorted(ascending ? order : order.reversed())
                .forEachOrdered(i -> sorted.add(elements.get(i)));
        return sorted;
    }

    private static long place(Row row, int index) {
        return index < 0 ? row.list(0).size() + index + 1L : index;
    }

    private static List<@Nullable Object> range(List<@Nullable Object> elements, long first, long last) {
        int end = (int) Math.max(0, Math.min(last, elements.size()));
        return elements.subList((int) Math.min(end, Math.max(0, first - 1)), end);
    }

    private static String join(Row row) {
        List<String> parts = new ArrayList<>();
        for (Object element : row.list(0)) {
            if (element != null || row.count() > 2) {
                parts.add(element == null ? row.string(2) : (String) element);
            }
        }
        return StringFunction.join(row.string(1), parts);
    }
}
