package dev.skiff.sql.function;

import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The functions that take a lambda. The planner makes each of the few loops that the executor has. */
@SuppressWarnings("ImmutableEnumChecker")
public enum LambdaFunction {
    TRANSFORM(
            "transform(list, (element [, index]) -> value)",
            "The values for the elements. As in Spark, the index counts from 0.",
            "transform(ARRAY[7, 8], (x, i) -> x * i) => [0, 8]"),
    LIST_TRANSFORM(
            "list_transform, array_transform, list_apply, array_apply, apply(list, (element [, index]) -> value)",
            "The same, but as in DuckDB the index counts from 1.",
            "list_transform(ARRAY[7, 8], lambda x, i: x * i) => [7, 16]"),
    FILTER(
            "filter(list, (element [, index]) -> condition)",
            "The elements for which the condition is true. The index counts from 0; but with the word `lambda`, which Spark lacks, this is DuckDB's `list_filter`.",
            "filter(ARRAY[7, 8], (x, i) -> i = 1) => [8]"),
    LIST_FILTER(
            "list_filter, array_filter(list, (element [, index]) -> condition)",
            "The same, with an index that counts from 1.",
            "list_filter(ARRAY[7, 8], lambda x, i: i = 1) => [7]"),
    EXISTS(
            "exists, any_match(list, element -> condition)",
            "Whether the condition is true for any element; NULL if it is for none, but is unknown for one.",
            "exists(ARRAY[7, 8], x -> x > 7) => true"),
    FORALL(
            "forall, all_match(list, element -> condition)",
            "Whether it is true for every element; NULL if it is false for none, but is unknown for one.",
            "forall(ARRAY[7, 8], x -> x > 7) => false"),
    AGGREGATE(
            "aggregate, reduce(list, initial, (state, element) -> state [, state -> value])",
            "Folds the elements into a state, from the first on. The state's type widens to hold what the lambda gives. With the lambda in second place, this is `list_reduce`.",
            "aggregate(ARRAY[7, 8], 0, (sum, x) -> sum + x, sum -> sum * 2) => 30"),
    LIST_REDUCE(
            "list_reduce, array_reduce(list, (state, element [, index]) -> state [, initial])",
            "The same. Without an initial state the first element is one, and an empty list gives NULL. The index counts from 1.",
            "list_reduce(ARRAY[7, 8], lambda a, b: a * 10 + b) => 78"),
    ZIP_WITH(
            "zip_with(a, b, (x, y) -> value)",
            "The values for the elements of two arrays side by side. The shorter is filled up with NULLs.",
            "zip_with(ARRAY[7, 8], ARRAY[1], (x, y) -> x + y) => [8, NULL]"),
    ARRAY_SORT(
            "array_sort(list, (a, b) -> number)",
            "In the order of a comparator, which is negative if `a` comes first and positive if `b` does. Equal elements keep their order.",
            "array_sort(ARRAY[7, 9, 8], (a, b) -> b - a) => [9, 8, 7]"),
    TRANSFORM_KEYS(
            "transform_keys(pairs, (key, value) -> key)",
            "The map with other keys. They may not be NULL, and the last of equal keys counts.",
            "transform_keys(MAP['a', 1], (k, v) -> upper(k)) => {A=1}"),
    TRANSFORM_VALUES(
            "transform_values(pairs, (key, value) -> value)",
            "The map with other values.",
            "transform_values(MAP['a', 1], (k, v) -> v + 1) => {a=2}"),
    MAP_FILTER(
            "map_filter(pairs, (key, value) -> condition)",
            "The pairs for which the condition is true.",
            "map_filter(MAP['a', 1, 'b', 2], (k, v) -> v > 1) => {b=2}"),
    MAP_ZIP_WITH(
            "map_zip_with(a, b, (key, x, y) -> value)",
            "A map with the keys of either. The value of a map that lacks the key is NULL.",
            "map_zip_with(MAP['a', 1], MAP['a', 2, 'b', 3], (k, x, y) -> x + y) => {a=3, b=NULL}");

    private final Declaration declaration;

    LambdaFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.LAMBDA, spec, doc, example);
    }

    public Declaration declaration() {
        return declaration;
    }

    /** The function with this name or alias, in any case. */
    public static Optional<LambdaFunction> find(String name) {
        String lowerCase = name.toLowerCase(Locale.ROOT);
        return Stream.of(values())
                .filter(function -> function.declaration.names().contains(lowerCase))
                .findFirst();
    }
}
