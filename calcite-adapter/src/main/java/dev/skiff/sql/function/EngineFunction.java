package dev.skiff.sql.function;

import dev.skiff.sql.function.cast.EngineText;
import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.json.EngineJson;
import dev.skiff.sql.function.json.JsonDocuments;
import dev.skiff.sql.function.json.PlainJson;
import dev.skiff.sql.function.nested.NullsLeast;
import dev.skiff.sql.function.number.EngineDecimals;
import dev.skiff.sql.function.records.RecordFunction;
import dev.skiff.sql.function.text.EngineStrings;
import dev.skiff.sql.function.text.JavaRegexes;
import dev.skiff.sql.function.time.LenientDates;
import dev.skiff.storage.type.DataType;

/**
 * What Spark and Flink mean by names that mean something else here, where no expression of other functions says it. Only the
 * table of dialects is meant to call these, so no listing has them.
 */
enum EngineFunction implements ScalarFunction {
    REGEXP_REPLACE_ALL(
            Category.PATTERN,
            "regexp_replace_all(text STRING, regex STRING, replacement STRING, start INT?) STRING",
            "With every match from `start` on replaced, as Java does it: `$1` stands for a group, and a backslash escapes.",
            "regexp_replace_all('a1b2', '([0-9])', '<$1>') => a<1>b<2>"),
    REGEXP_PARTS(
            Category.PATTERN,
            "regexp_parts(text STRING, regex STRING, limit INT?) ARRAY<STRING>",
            "The parts between the matches, as Java splits: with a limit above 0, the last of so many parts has all the rest.",
            "regexp_parts('a1b2c', '[0-9]', 2) => [a, b2c]"),
    REGEXP_INITCAP(
            Category.PATTERN,
            "regexp_initcap(text STRING, regex STRING) STRING",
            "As `initcap`, where the words are the matches.",
            "regexp_initcap('jean-luc PICARD', '[^ ]+') => Jean-luc Picard"),
    LENIENT_DATE(
            Category.DATE_TIME,
            "lenient_date(text STRING) DATE",
            "Reads a date as Spark does: the day, or the month too, may be missing. NULL if the text is no date.",
            "lenient_date('2024-2') => 2024-02-01"),
    LENIENT_TIMESTAMP(
            Category.DATE_TIME,
            "lenient_timestamp(text STRING) TIMESTAMP",
            "Reads a timestamp in the same way.",
            "lenient_timestamp('2024-02-29 13') => 2024-02-29 13:00:00"),
    LENIENT_INSTANT(
            Category.DATE_TIME,
            "lenient_instant(text STRING) TIMESTAMP_LTZ; (value DATETIME) TIMESTAMP_LTZ",
            "Reads an instant in the same way. A wall-clock reading in an hour that repeats is the earlier instant.",
            "epoch(lenient_instant('1970-01-01 00:01:00Z')) => 60.0"),
    ROUND_AS_WRITTEN(
            Category.NUMERIC,
            "round_as_written(x DOUBLE, places INT, toEven BOOLEAN) DOUBLE",
            "Rounds the digits that `x` is written with, and not the binary fraction that it is.",
            "round_as_written(0.285e0, 2, FALSE) => 0.29"),
    JSON_WITH_DOUBLES(
            Category.JSON,
            "json_with_doubles(json STRING) STRING",
            "The first value in the text as Spark reads it: strings may be in single quotes, and a number with a fraction or an exponent is a DOUBLE. NULL if there is none. Equal keys are an error.",
            "json_with_doubles('[1.50, 1e2, ''a''] x') => [1.5,100.0,\"a\"]"),
    JSON_WITH_DECIMALS(
            Category.JSON,
            "json_with_decimals(json STRING) STRING",
            "The first value in the text as Flink reads it, with its numbers as Java writes decimals. NULL if there is none.",
            "json_with_decimals('[1.50, 1e2] x') => [1.50,1E+2]"),
    SPARK_FROM_JSON(
            Category.RECORD,
            "spark_from_json(json STRING, schema ANY, options MAP?) ANY",
            "As `from_json`, but what is read as a string and is none has the numbers of `json_with_doubles`.",
            "spark_from_json('[1.50]', CAST(NULL AS ARRAY<STRING>)) => [1.5]"),
    FULL_UPPER(
            Category.STRING,
            "full_upper(text STRING) STRING",
            "As `upper`, where a letter may become several.",
            "full_upper('Maß') => MASS"),
    FULL_LOWER(
            Category.STRING,
            "full_lower(text STRING) STRING",
            "As `lower`, where a letter may become several, and a word ends in the final sigma.",
            "full_lower('ΣΑΣ') => σας"),
    CHAR_AS_STORED(
            Category.STRING,
            "char_as_stored(text ANY) STRING",
            "A CHAR with the trailing spaces that it has, which no other function sees.",
            "length(char_as_stored(CAST('a' AS CHAR(3)))) => 3"),
    CHAR_PADDED(
            Category.STRING,
            "char_padded(text ANY) STRING",
            "A CHAR filled with spaces to the length of its type.",
            "length(char_padded(CAST('a' AS CHAR(3)))) => 3"),
    NARROW_TEXT(
            Category.STRING,
            "narrow_text(text STRING) STRING",
            "The text, which must have no character beyond U+FFFF: Java's strings hold one of those as two.",
            "narrow_text('é') => é"),
    OVERLAPPING_SUBSTRING_INDEX(
            Category.STRING,
            "overlapping_substring_index(text STRING, separator STRING, count INT) STRING",
            "As `substring_index`, where separators that overlap each count.",
            "overlapping_substring_index('a:::b', '::', -1) => b"),
    NULL_IS_LEAST(
            Category.ARRAY,
            "null_is_least(value ANY) ANY",
            "A key that orders arrays and rows with a NULL inside them as the least value.",
            "null_is_least(ARRAY[NULL]) < null_is_least(ARRAY[1]) => true"),
    VALUE_OF_KEY(
            Category.ARRAY,
            "value_of_key(key ANY) ANY",
            "The reverse of `null_is_least`.",
            "value_of_key(null_is_least(ARRAY[NULL, 1])) => [NULL, 1]"),
    JSON_SORTED(
            Category.JSON,
            "json_sorted(json STRING) STRING",
            "With the keys of each object in order, as Flink writes them.",
            "json_sorted('{\"b\":1,\"a\":2}') => {\"a\":2,\"b\":1}"),
    REGEXP_TO_MAP(
            Category.MAP,
            "regexp_to_map(text STRING, pairRegex STRING, keyRegex STRING) MAP<STRING, STRING>",
            "As `str_to_map`, with regular expressions as separators.",
            "regexp_to_map('a:1;b=2', '[,;]', '[:=]') => {a=1, b=2}"),
    DECIMAL_ADD(
            Category.NUMERIC,
            "decimal_add(a NUMBER, b NUMBER) NUMBER",
            "`a + b` with the decimal type of Spark and Flink, which past 38 digits gives up all but 6 places.",
            "decimal_add(1.5, 1) => 2.5"),
    DECIMAL_SUBTRACT(
            Category.NUMERIC,
            "decimal_subtract(a NUMBER, b NUMBER) NUMBER",
            "`a - b` in the same way.",
            "decimal_subtract(1.5, 1) => 0.5"),
    DECIMAL_MULTIPLY(
            Category.NUMERIC,
            "decimal_multiply(a NUMBER, b NUMBER) NUMBER",
            "`a * b` in the same way.",
            "decimal_multiply(1.5, 1.5) => 2.25"),
    DECIMAL_DIVIDE(
            Category.NUMERIC,
            "decimal_divide(a NUMBER, b NUMBER) NUMBER",
            "`a / b` in the same way.",
            "decimal_divide(CAST(1 AS DECIMAL(38, 2)), 3) => 0.333333"),
    DECIMAL_OPERAND(
            Category.NUMERIC,
            "decimal_operand(x NUMBER) NUMBER",
            "An integer as the decimal that Spark makes of it beside another: a constant has just its digits, and a BIGINT 20.",
            "1.0 / decimal_operand(3) => 0.333333"),
    DECIMAL_TOTAL(
            Category.NUMERIC,
            "decimal_total(total NUMBER, example NUMBER) NUMBER",
            "The total in the type of Spark's sum of decimals like the example, which has 10 more digits.",
            "typeof(decimal_total(7, 1.5)) => DECIMAL(12, 1)"),
    DECIMAL_MEAN(
            Category.NUMERIC,
            "decimal_mean(total NUMBER, count BIGINT, example NUMBER) NUMBER",
            "The quotient in the type of Spark's mean of decimals like the example, which has 4 more places.",
            "decimal_mean(7.0, 3, 1.5) => 2.33333"),
    CAST_TO_TYPE(
            Category.SYSTEM,
            "cast_to_type(value ANY, example ANY) ANY",
            "The value, cast to the type of the example, which may be NULL.",
            "cast_to_type('7', 1.5) => 7.0"),
    SPARK_TEXT(
            Category.STRING,
            "spark_text(value ANY) STRING; (value ANY, example ANY) ANY",
            "The text that Spark's cast gives. With an example, the nested value with such a text wherever the example has a string, and without a fraction wherever it has an integer.",
            "spark_text(MAP['a', 1e10]) => {a -> 1.0E10}"),
    FLINK_TEXT(
            Category.STRING,
            "flink_text(value ANY) STRING; (value ANY, example ANY) ANY",
            "The same for Flink's cast.",
            "flink_text(ROW(TRUE, 1e10)) => (TRUE, 1.0E10)"),
    SPARK_JSON(
            Category.JSON,
            "spark_json(value ANY) STRING",
            "The JSON that Spark's `to_json` gives: without the fields that are NULL, and with timestamps in ISO 8601.",
            "spark_json(named_struct('a', 1, 'b', NULL)) => {\"a\":1}");

    static final String NAMES =
            " regexp_replace_all regexp_parts regexp_initcap lenient_date lenient_timestamp lenient_instant round_as_written json_with_doubles json_sorted regexp_to_map"
                    + " json_with_decimals spark_from_json full_upper full_lower char_as_stored char_padded narrow_text"
                    + " overlapping_substring_index null_is_least value_of_key"
                    + " decimal_add decimal_subtract decimal_multiply decimal_divide decimal_operand decimal_total decimal_mean cast_to_type spark_text flink_text spark_json ";

    private final Declaration declaration;

    EngineFunction(Category category, String spec, String doc, String example) {
        declaration = new Declaration(category, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        return switch (this) {
            case REGEXP_REPLACE_ALL -> call.eachRow(JavaRegexes::replaceAll);
            case REGEXP_PARTS -> call.eachRow(JavaRegexes::parts);
            case REGEXP_INITCAP -> call.eachRow(JavaRegexes::capitalize);
            case LENIENT_DATE -> call.eachRow(LenientDates::date);
            case LENIENT_TIMESTAMP -> call.eachRow(LenientDates::timestamp);
            case LENIENT_INSTANT -> call.eachRow(LenientDates::instant);
            case ROUND_AS_WRITTEN -> call.eachRow(EngineDecimals::roundAsWritten);
            case JSON_WITH_DOUBLES -> call.eachRow(PlainJson::new, EngineJson::withDoubles);
            case JSON_WITH_DECIMALS -> call.eachRow(PlainJson::new, EngineJson::withDecimals);
            case SPARK_FROM_JSON -> RecordFunction.fromJsonAsSpark(call);
            case FULL_UPPER, FULL_LOWER -> EngineStrings.changeCase(call, this == FULL_UPPER);
            case CHAR_AS_STORED, CHAR_PADDED -> EngineStrings.withPadding(call, this == CHAR_PADDED);
            case OVERLAPPING_SUBSTRING_INDEX -> EngineStrings.outerParts(call);
            case NARROW_TEXT -> call.eachRow(EngineStrings::narrow);
            case NULL_IS_LEAST -> NullsLeast.toKey(call);
            case VALUE_OF_KEY -> NullsLeast.fromKey(call);
            case JSON_SORTED -> call.eachRow(JsonDocuments::withSortedKeys);
            case REGEXP_TO_MAP -> call.eachRow(JavaRegexes::pairs);
            case DECIMAL_ADD -> EngineDecimals.arithmetic('+', call);
            case DECIMAL_SUBTRACT -> EngineDecimals.arithmetic('-', call);
            case DECIMAL_MULTIPLY -> EngineDecimals.arithmetic('*', call);
            case DECIMAL_DIVIDE -> EngineDecimals.arithmetic('/', call);
            case DECIMAL_OPERAND -> firstAs(EngineDecimals.operandType(call.argument(0), call.type(0)), call);
            case DECIMAL_TOTAL -> firstAs(EngineDecimals.totalType(call), call);
            case DECIMAL_MEAN -> EngineDecimals.mean(call);
            case CAST_TO_TYPE -> firstAs(call.type(1), call);
            case SPARK_TEXT -> EngineText.SPARK.bind(call);
            case FLINK_TEXT -> EngineText.FLINK.bind(call);
            case SPARK_JSON -> EngineText.SPARK_JSON.bind(call);
        };
    }

    /** The cast of the argument does all the work. */
    private static BoundFunction firstAs(DataType type, Binding call) {
        return call.cast(0, type).returns(type).seesNulls().kernel(invocation -> invocation.expanded(0));
    }
}
