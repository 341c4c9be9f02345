package dev.skiff.sql.function.json;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Invocation;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.core.Shortcut;
import dev.skiff.sql.function.nested.MapFunction;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.type.VariantType;

/** Functions of JSON text. Where a document is not valid JSON, or a path leads nowhere, the result is NULL. */
public enum JsonFunction implements ScalarFunction {
    JSON_VALUE(
            "json_value(json STRING, path STRING) STRING",
            "The string, number or truth value at the path, as text. A path is like `$.a.b[0]`, `$['a b'][-1]` or `$.items[*].id`. Invalid JSON and a path that leads nowhere give NULL, and a VARIANT can stand for the text, here and below.",
            "json_value('{\"a\": [1, \"x\"]}', '$.a[1]') => x"),
    JSON_EXTRACT(
            "json_extract, json_query(json STRING, path STRING) STRING; (value VARIANT, path STRING) VARIANT",
            "Whatever is at the path, as JSON. A path without `$` is one key or index, or else a JSON pointer such as `/a/0`. Also `json -> path`.",
            "json_extract('{\"a\": [1, \"x\"]}', '$.a') => [1,\"x\"]"),
    JSON_EXTRACT_STRING(
            "json_extract_string, get_json_object(json STRING, path STRING) STRING",
            "The same, but a string loses its quotes and JSON's null becomes NULL. Also `json ->> path`.",
            "get_json_object('{\"a\": {\"b\": \"x\"}}', '$.a.b') => x"),
    JSON_EXTRACT_PATH_TEXT(
            "json_extract_path_text(json STRING, key STRING...) STRING",
            "The same for a path that is given key by key.",
            "json_extract_path_text('{\"a\": {\"b\": 1}}', 'a', 'b') => 1"),
    JSON_EXISTS(
            "json_exists(json STRING, path STRING) BOOLEAN",
            "Whether there is something at the path.",
            "json_exists('{\"a\": null}', '$.a') => true"),
    JSON_VALID("json_valid, is_json(text STRING) BOOLEAN", "Whether the text is JSON.", "json_valid('{a}') => false"),
    JSON_TYPEOF(
            "json_typeof(json STRING, path STRING?) STRING",
            "One of object, array, string, number, boolean and null.",
            "json_typeof('[1]') => array"),
    JSON_ARRAY_LENGTH(
            "json_array_length(json STRING, path STRING?) INT",
            "The number of elements of an array.",
            "json_array_length('[1, 2]') => 2"),
    JSON_KEYS(
            "json_keys, json_object_keys(json STRING, path STRING?) ARRAY<STRING>",
            "The keys of an object.",
            "json_keys('{\"a\": 1, \"b\": 2}') => [a, b]"),
    JSON_ARRAY_ELEMENTS_TEXT(
            "json_array_elements_text(json STRING, path STRING?) ARRAY<STRING>",
            "The elements of an array as text, ready for UNNEST.",
            "json_array_elements_text('[\"a\", {\"b\": 1}]') => [a, {\"b\":1}]"),
    TO_JSON(
            "to_json, json_string, json_quote(value ANY) STRING",
            "Any value as JSON. Rows and maps become objects.",
            "to_json(ARRAY['a', NULL]) => [\"a\",null]"),
    JSON_UNQUOTE(
            "json_unquote(text STRING) STRING",
            "The content of a JSON string; any other text as it is.",
            "json_unquote('\"a\"') => a"),
    JSON_OBJECT(
            "json_object, json_build_object(keyOrValue ANY?...) STRING",
            "An object from keys and values in turn. The result of another JSON function is nested as it is; other strings stay strings.",
            "json_build_object('a', 1, 'b', NULL) => {\"a\":1,\"b\":null}"),
    JSON_ARRAY(
            "json_array, json_build_array(value ANY?...) STRING",
            "An array of the values.",
            "json_build_array(1, 'a') => [1,\"a\"]"),
    JSON(
            "json(json STRING) STRING",
            "Marks a text as JSON, to be nested as it is, and drops its white space. Invalid JSON is an error.",
            "json_array(json('{\"a\": 1}')) => [{\"a\":1}]"),
    JSON_MERGE_PATCH(
            "json_merge_patch(json STRING, patch STRING...) STRING",
            "The document after each patch, by RFC 7386: objects merge, and null removes a key. Invalid JSON is an error.",
            "json_merge_patch('{\"a\": 1, \"b\": 2}', '{\"a\": null, \"c\": 3}') => {\"b\":2,\"c\":3}");

    private final Declaration declaration;

    JsonFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.JSON, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        if (this == JSON_OBJECT) {
            MapFunction.requirePairs(call);
        }
        if (this == JSON_OBJECT || this == JSON_ARRAY) {
            call.seesNulls();
        }
        if (call.count() > 0 && call.argument(0).type().kind() == TypeKind.VARIANT) {
            // As a string it would lose its quotes.
            call.cast(0, VariantType.VARIANT);
            if (this == JSON_EXTRACT || this == JSON_EXTRACT_STRING) {
                return call.kernel(this == JSON_EXTRACT ? VariantPaths::parts : VariantPaths::texts);
            }
        }
        return call.eachRow(
                this::shortcut,
                switch (this) {
                    case JSON_VALUE -> JsonDocuments::scalar;
                    case JSON_EXTRACT -> JsonDocuments::extract;
                    case JSON_EXTRACT_STRING -> JsonDocuments::extractText;
                    case JSON_EXTRACT_PATH_TEXT -> JsonDocuments::extractByKeys;
                    case JSON_EXISTS, JSON_VALID -> row -> JsonDocuments.exists(row, this == JSON_VALID);
                    case JSON_TYPEOF -> JsonDocuments::typeName;
                    case JSON_ARRAY_LENGTH -> JsonDocuments::arrayLength;
                    case JSON_KEYS -> JsonDocuments::keys;
                    case JSON_ARRAY_ELEMENTS_TEXT -> JsonDocuments::elements;
                    case JSON_UNQUOTE -> JsonDocuments::unquote;
                    case TO_JSON -> row -> JsonText.argument(row, 0);
                    case JSON -> JsonDocuments::compact;
                    case JSON_MERGE_PATCH -> JsonDocuments::mergePatches;
                    case JSON_OBJECT -> JsonText::objectOf;
                    case JSON_ARRAY -> JsonText::arrayOf;
                });
    }

    private Shortcut shortcut(Invocation call) {
        if (call.argument(0).type().kind() == TypeKind.VARIANT) {
            return Shortcut.NONE;
        }
        return switch (this) {
            case JSON_VALUE, JSON_EXTRACT, JSON_EXTRACT_STRING, JSON_EXTRACT_PATH_TEXT, JSON_EXISTS, JSON_VALID ->
                JsonShortcuts.of(this, call);
            default -> Shortcut.NONE;
        };
    }
}
