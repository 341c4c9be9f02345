package dev.skiff.sql.function.json;

import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * JSON has no type of its own, so whether a string is nested in a document or quoted depends on how the call is
 * written, as in the SQL standard. The parser wraps an argument that is JSON in a ROW, which no later rewriting loses.
 */
public final class JsonNesting {
    /** The name of that ROW's only field. */
    public static final String MARK = "$json";

    private static final Set<String> AGGREGATES = Set.of(
            "json_group_array", "json_agg", "json_arrayagg", "json_group_object", "json_object_agg", "json_objectagg");

    private JsonNesting() {}

    /** Whether the function puts its arguments into a document. */
    public static boolean nests(String name) {
        return AGGREGATES.contains(name.toLowerCase(Locale.ROOT))
                || isNamed(name, JsonFunction.JSON_OBJECT, JsonFunction.JSON_ARRAY);
    }

    public static boolean givesJson(String name) {
        return nests(name)
                || isNamed(
                        name,
                        JsonFunction.JSON_EXTRACT,
                        JsonFunction.TO_JSON,
                        JsonFunction.JSON,
                        JsonFunction.JSON_MERGE_PATCH);
    }

    private static boolean isNamed(String name, JsonFunction... functions) {
        return Stream.of(functions)
                .anyMatch(function -> function.declaration().names().contains(name.toLowerCase(Locale.ROOT)));
    }
}
