package dev.skiff.sql.function.json;

import java.util.Locale;
import java.util.stream.Stream;

/**
 * JSON has no type of its own, so whether a string is nested in a document or quoted depends on how the call is
 * written, as in the SQL standard. The parser wraps an argument that is JSON in a ROW, which no later rewriting loses.
 */
public final class JsonNesting {
    /** The name of that ROW's only field. */
    public static final String MARK = "$json";

    private JsonNesting() {}

    /** Whether the function puts its arguments into a document. */
    public static boolean nests(String name) {
        return Stream.of(JsonFunction.JSON_OBJECT, JsonFunction.JSON_ARRAY)
                .anyMatch(function -> isNamed(function, name));
    }

    public static boolean givesJson(String name) {
        return nests(name) || isNamed(JsonFunction.JSON_EXTRACT, name) || isNamed(JsonFunction.TO_JSON, name);
    }

    private static boolean isNamed(JsonFunction function, String name) {
        return function.declaration().names().contains(name.toLowerCase(Locale.ROOT));
    }
}
