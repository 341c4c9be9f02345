package dev.skiff.sql.function.records;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.type.variant.Variant;

/**
 * Typed values from JSON and CSV text. A schema decides the result's type, and only the parser can read one: it hands
 * these functions a NULL of that type in the schema's place.
 */
public enum RecordFunction implements ScalarFunction {
    FROM_JSON(
            "from_json(json STRING, schema ANY, options MAP?) ANY",
            "The document as a value of the schema: a literal such as `'a INT, b ARRAY<STRING>'`, or `schema_of_json` of a literal. As in Spark, names match by case, and a field whose value is of another kind is NULL. A schema that is itself JSON means `json_transform`.",
            "from_json('{\"a\": 1, \"b\": \"2\"}', 'a INT, b INT') => (1, NULL)"),
    JSON_TRANSFORM(
            "json_transform(json STRING, structure ANY) ANY",
            "The same with DuckDB's structure, in which each value is converted as by TRY_CAST. Invalid JSON is an error.",
            "json_transform('{\"a\": [\"1\", \"x\"]}', '{\"a\": [\"INT\"]}') => ([1, NULL])"),
    FROM_CSV(
            "from_csv(line STRING, schema ANY, options MAP?) ANY",
            "The line as a ROW of the schema. A backslash escapes a quote.",
            "from_csv('1;x', 'a INT, b STRING', MAP['sep', ';']) => (1, x)"),
    TO_CSV(
            "to_csv(fields ANY, options MAP?) STRING",
            "A ROW as such a line, with its strings trimmed.",
            "to_csv(ROW(1, 'a,b', NULL)) => 1,\"a,b\","),
    SCHEMA_OF_JSON(
            "schema_of_json(json STRING, options MAP?) STRING",
            "A schema that fits the document.",
            "schema_of_json('{\"a\": [1, 2.5]}') => STRUCT<a: ARRAY<DOUBLE>>"),
    SCHEMA_OF_CSV(
            "schema_of_csv(line STRING, options MAP?) STRING",
            "A schema that fits the line.",
            "schema_of_csv('1,x') => STRUCT<_c0: INT, _c1: STRING>"),
    SCHEMA_OF_VARIANT(
            "schema_of_variant(value VARIANT) STRING",
            "The types in the value.",
            "schema_of_variant(parse_json('{\"a\": [1, \"x\"]}')) => OBJECT<a: ARRAY<VARIANT>>");

    /** Being a constant, this can be read without loading the class. */
    public static final String NAMES =
            " from_json json_transform from_csv to_csv schema_of_json schema_of_csv schema_of_variant ";

    private final Declaration declaration;

    RecordFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.RECORD, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        return bind(call, false);
    }

    public static BoundFunction fromJsonAsSpark(Binding call) {
        return FROM_JSON.bind(call, true);
    }

    private BoundFunction bind(Binding call, boolean rewrites) {
        int options = this == FROM_JSON || this == FROM_CSV || this == JSON_TRANSFORM ? 2 : 1;
        if (call.count() > options) {
            call.cast(options, new MapType(StringType.STRING, StringType.STRING));
        }
        return switch (this) {
            case FROM_JSON ->
                read(call, row -> new JsonDocument(row, RecordOptions.ofJson(row, options), false, rewrites).read());
            case JSON_TRANSFORM ->
                read(call, row -> new JsonDocument(row, RecordOptions.ofJson(row, options), true, false).read());
            case FROM_CSV ->
                read(requireFlatRow(call, 1), row -> csv(row, options).read());
            case TO_CSV ->
                requireFlatRow(call, 0).eachRow(row -> csv(row, options).write());
            case SCHEMA_OF_JSON ->
                call.eachRow(row -> Schemas.ofJson(
                        new JsonDocument(row, RecordOptions.ofJson(row, options), false, false).sample()));
            case SCHEMA_OF_CSV -> call.eachRow(row -> csv(row, options).schema());
            case SCHEMA_OF_VARIANT -> call.eachRow(row -> Schemas.ofVariant((Variant) row.value(0)));
        };
    }

    private BoundFunction read(Binding call, Row.Function reader) {
        DataType type = call.type(1);
        if (!type.kind().isNested()
                && type.kind() != TypeKind.VARIANT
                && (this != JSON_TRANSFORM || type.kind() == TypeKind.NULL)) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "Argument 2 of " + this
                            + " must be a string literal with the schema of a ROW, ARRAY, MAP or VARIANT");
        }
        return call.returns(type).seesNulls().eachRow(row -> row.nullable(0) == null ? null : reader.apply(row));
    }

    private Binding requireFlatRow(Binding call, int position) {
        DataType type = call.type(position);
        boolean flat = type instanceof RowType row
                && row.types().stream()
                        .map(DataType::kind)
                        .noneMatch(kind -> kind.isNested() || kind == TypeKind.VARIANT || kind == TypeKind.BLOB);
        if (!flat && type.kind() != TypeKind.NULL) {
            throw new SkiffException(ErrorCode.TYPE_MISMATCH, this + " needs a ROW of plain values, not " + type);
        }
        return call;
    }

    private static CsvLine csv(Row row, int options) {
        return new CsvLine(row, RecordOptions.ofCsv(row, options));
    }
}
