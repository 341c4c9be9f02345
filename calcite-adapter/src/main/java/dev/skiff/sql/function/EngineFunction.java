package dev.skiff.sql.function;

import dev.skiff.sql.function.cast.EngineText;
import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.number.EngineDecimals;
import dev.skiff.sql.function.text.JavaRegexes;
import dev.skiff.storage.type.DataType;

/** What Spark and Flink mean by names that mean something else here, where no expression of other functions says it. */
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
            "spark_text(value ANY) STRING",
            "The text that Spark's cast gives.",
            "spark_text(MAP['a', 1e10]) => {a -> 1.0E10}"),
    FLINK_TEXT(
            Category.STRING,
            "flink_text(value ANY) STRING",
            "The text that Flink's cast gives.",
            "flink_text(ROW(TRUE, 1e10)) => (TRUE, 1.0E10)"),
    SPARK_JSON(
            Category.JSON,
            "spark_json(value ANY) STRING",
            "The JSON that Spark's `to_json` gives: without the fields that are NULL, and with timestamps in ISO 8601.",
            "spark_json(named_struct('a', 1, 'b', NULL)) => {\"a\":1}");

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
