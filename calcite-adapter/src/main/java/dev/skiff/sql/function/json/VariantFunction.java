package dev.skiff.sql.function.json;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.variant.Variant;
import dev.skiff.storage.type.variant.VariantBuilder;
import dev.skiff.storage.type.variant.VariantJson;
import org.jspecify.annotations.Nullable;

/** Makes VARIANT values, and looks into them. */
public enum VariantFunction implements ScalarFunction {
    PARSE_JSON(
            "parse_json(json STRING, lastKeyWins BOOLEAN?) VARIANT",
            "The value of a JSON text. A number stays exact unless it has an exponent or over 38 digits. A key that an object repeats is an error, unless the second argument is true.",
            "parse_json('{\"b\": 1.50, \"a\": null}') => {\"a\":null,\"b\":1.5}"),
    TRY_PARSE_JSON(
            "try_parse_json(json STRING, lastKeyWins BOOLEAN?) VARIANT",
            "The same, but NULL in place of an error.",
            "try_parse_json('{oops') => NULL"),
    VARIANT_GET(
            "variant_get, try_variant_get(value VARIANT, path STRING, type STRING?) VARIANT",
            "What is at the path, or NULL; also `value -> path`. Given a type's name as a literal, it casts the result to that, and the second name does so as TRY_CAST.",
            "variant_get(parse_json('{\"a\": [1, 2]}'), '$.a[1]', 'int') + 1 => 3"),
    IS_VARIANT_NULL(
            "is_variant_null(value VARIANT) BOOLEAN",
            "Whether the value is JSON's null. SQL's NULL is not.",
            "is_variant_null(parse_json('null')) => true");

    private final Declaration declaration;

    VariantFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.VARIANT, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        return switch (this) {
            case PARSE_JSON, TRY_PARSE_JSON -> call.eachRow(this::parse);
            case VARIANT_GET -> {
                // The parser has made a cast of a third argument that is a literal.
                if (call.count() > 2) {
                    throw new SkiffException(
                            ErrorCode.INVALID_ARGUMENT, "Argument 3 of VARIANT_GET must be a string literal");
                }
                yield call.kernel(VariantPaths::parts);
            }
            case IS_VARIANT_NULL ->
                call.seesNulls()
                        .eachRow(row -> row.nullable(0) instanceof Variant value && value.kind() == Variant.Kind.NULL);
        };
    }

    private @Nullable Variant parse(Row row) {
        boolean lastKeyWins = row.count() > 1 && (Boolean) row.value(1);
        try {
            return VariantJson.parse(row.string(0), lastKeyWins, row.remember(this, VariantBuilder::new));
        } catch (IllegalArgumentException e) {
            if (this == TRY_PARSE_JSON) {
                return null;
            }
            throw row.invalid(String.valueOf(e.getMessage()));
        }
    }
}
