package dev.skiff.sql.function;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.core.Signature;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;

/**
 * Functions that only combine others. Each has an SQL formula for each of its signatures, which the planner puts in a
 * call's place. An optional parameter that a call leaves out is left out of the formula too.
 */
public enum ComposedFunction implements ScalarFunction {
    ZEROIFNULL(Category.CONDITIONAL, "zeroifnull(x ANY) NUMBER", "coalesce(x, 0)", "zeroifnull(NULL) => 0"),
    NULLIFZERO(Category.CONDITIONAL, "nullifzero(x NUMBER) NUMBER", "nullif(x, 0)", "nullifzero(0) => NULL"),
    ASSERT_TRUE(
            Category.SYSTEM,
            "assert_true(condition BOOLEAN, message STRING?) ANY",
            "if(condition, NULL, raise_error(coalesce(message, 'The condition of ASSERT_TRUE is not true')))",
            "NULL if the condition is true, and else an error.",
            "assert_true(1 < 2) => NULL"),
    POSITIVE(Category.NUMERIC, "positive(x NUMBER) NUMBER; (x INTERVAL) INTERVAL", "+x; +x", "positive(-2) => -2"),
    TRY_ADD(Category.NUMERIC, "try_add(a ANY, b ANY) ANY", "TRY(a + b)", "try_add(2147483647, 1) => NULL"),
    TRY_SUBTRACT(Category.NUMERIC, "try_subtract(a ANY, b ANY) ANY", "TRY(a - b)", "try_subtract(3, 1) => 2"),
    TRY_MULTIPLY(Category.NUMERIC, "try_multiply(a ANY, b ANY) ANY", "TRY(a * b)", "try_multiply(3, 2) => 6"),
    TRY_MOD(Category.NUMERIC, "try_mod(a ANY, b ANY) ANY", "TRY(a % b)", "try_mod(3, 0) => NULL"),
    BIGINT(
            Category.CONVERSION,
            "bigint(x NUMBER) BIGINT; (text STRING) BIGINT; (truth BOOLEAN) BIGINT; (value DATETIME) BIGINT",
            "CAST(trunc(x) AS BIGINT); CAST(text AS BIGINT); CAST(truth AS BIGINT); unix_seconds(value)",
            "As a cast, but a fraction is cut off, and a timestamp gives its seconds since 1970.",
            "bigint(-1.9) => -1"),
    INT(Category.CONVERSION, "int(value ANY) INT", "CAST(bigint(value) AS INT)", "int('12') => 12"),
    SMALLINT(Category.CONVERSION, "smallint(value ANY) ANY", "CAST(bigint(value) AS SMALLINT)", "smallint(1.9) => 1"),
    TINYINT(Category.CONVERSION, "tinyint(value ANY) ANY", "CAST(bigint(value) AS TINYINT)", "tinyint(true) => 1"),
    DECIMAL(Category.CONVERSION, "decimal(value ANY) ANY", "CAST(value AS DECIMAL(10, 0))", "decimal(1.5) => 2"),
    DOUBLE(Category.CONVERSION, "double(value ANY) DOUBLE", "CAST(value AS DOUBLE)", "double('1') => 1.0"),
    FLOAT(Category.CONVERSION, "float(value ANY) ANY", "CAST(value AS FLOAT)", "float(1.5) => 1.5"),
    BOOLEAN(Category.CONVERSION, "boolean(value ANY) BOOLEAN", "CAST(value AS BOOLEAN)", "boolean('yes') => true"),
    STRING(Category.CONVERSION, "string(value ANY) STRING", "CAST(value AS STRING)", "string(1.50) => 1.50"),
    BINARY(Category.CONVERSION, "binary(value ANY) BYTES", "CAST(value AS BYTES)", "hex(binary('a')) => 61"),
    TIMESTAMP(
            Category.CONVERSION,
            "timestamp(value ANY) DATETIME",
            "to_timestamp(value)",
            "timestamp('2024-02-29') => 2024-02-29 00:00:00"),
    TO_VARIANT_OBJECT(
            Category.VARIANT,
            "to_variant_object(value ANY) VARIANT",
            "CAST(value AS VARIANT)",
            "to_variant_object(MAP['a', 1]) => {\"a\":1}"),
    TRY_TO_NUMBER(
            Category.CONVERSION,
            "try_to_number(text STRING, pattern STRING) NUMBER",
            "TRY(to_number(text, pattern))",
            "try_to_number('1234', '999') => NULL"),
    TRY_TO_BINARY(
            Category.CONVERSION,
            "try_to_binary(text STRING, format STRING?) BYTES",
            "TRY(to_binary(text, format))",
            "try_to_binary('zz') => NULL"),
    TRY_VALIDATE_UTF8(
            Category.CONVERSION,
            "try_validate_utf8(data BYTES) STRING",
            "TRY(validate_utf8(data))",
            "try_validate_utf8(x'80') => NULL"),
    IS_VALID_UTF8(
            Category.CONVERSION,
            "is_valid_utf8(data BYTES) BOOLEAN",
            "CAST(make_valid_utf8(data) AS BYTES) = data",
            "Whether the bytes are UTF-8.",
            "is_valid_utf8(x'80') => false"),
    MAKE_VALID_UTF8(
            Category.CONVERSION,
            "make_valid_utf8(data BYTES) STRING",
            "decode(data, 'UTF-8')",
            "The bytes as text, with U+FFFD for those that are not UTF-8.",
            "ascii(make_valid_utf8(x'80')) => 65533"),
    IS_DIGIT(
            Category.STRING,
            "is_digit(text STRING) BOOLEAN",
            "coalesce(regexp_full_match(text, '\\p{Nd}+'), FALSE)",
            "Whether the text is one or more digits. This and the next two are false for NULL.",
            "is_digit('-1') => false"),
    IS_ALPHA(
            Category.STRING,
            "is_alpha(text STRING) BOOLEAN",
            "coalesce(regexp_full_match(text, '\\p{L}+'), FALSE)",
            "Whether it is one or more letters.",
            "is_alpha('ærø') => true"),
    IS_DECIMAL(
            Category.STRING,
            "is_decimal(text STRING) BOOLEAN",
            "TRY_CAST(text AS DOUBLE) IS NOT NULL",
            "Whether it spells a number.",
            "is_decimal('-1.5') => true"),
    TRY_URL_DECODE(
            Category.ENCODING,
            "try_url_decode(text STRING) STRING",
            "TRY(url_decode(text))",
            "try_url_decode('100%') => NULL"),
    TRY_PARSE_URL(
            Category.ENCODING,
            "try_parse_url(url STRING, part STRING, key STRING?) STRING",
            "TRY(parse_url(url, part, key))",
            "try_parse_url('https://example.org', 'COLOUR') => NULL"),
    TRY_AES_DECRYPT(
            Category.ENCODING,
            "try_aes_decrypt(data BYTES, key BYTES, mode STRING?, padding STRING?, associated BYTES?) BYTES",
            "TRY(aes_decrypt(data, key, mode, padding, associated))",
            "try_aes_decrypt('plain', 'sixteen byte key') => NULL"),
    TRY_STRPTIME(
            Category.DATE_TIME,
            "try_strptime(text STRING, pattern STRING) TIMESTAMP",
            "TRY(strptime(text, pattern))",
            "try_strptime('31.02.2024', '%d.%m.%Y') => NULL"),
    TRY_TO_TIMESTAMP(
            Category.DATE_TIME,
            "try_to_timestamp(value ANY, pattern STRING?) DATETIME",
            "TRY(to_timestamp(value, pattern))",
            "try_to_timestamp('soon') => NULL"),
    TO_TIMESTAMP_NTZ(
            Category.DATE_TIME,
            "to_timestamp_ntz(value ANY, pattern STRING?) TIMESTAMP",
            "CAST(to_timestamp(value, pattern) AS TIMESTAMP)",
            "to_timestamp_ntz('2024-02-29') => 2024-02-29 00:00:00"),
    TRY_MAKE_TIMESTAMP(
            Category.DATE_TIME,
            "try_make_timestamp, try_make_timestamp_ntz(year INT, month INT, day INT, hour INT, minute INT, second DOUBLE) TIMESTAMP;"
                    + " (year INT, month INT, day INT, hour INT, minute INT, second DOUBLE, zone STRING) TIMESTAMP_LTZ",
            "TRY(make_timestamp(year, month, day, hour, minute, second));"
                    + " try_make_timestamp_ltz(year, month, day, hour, minute, second, zone)",
            "`make_timestamp`, with NULL in place of an error; with a zone, `try_make_timestamp_ltz`.",
            "try_make_timestamp(2023, 2, 29, 0, 0, 0) => NULL"),
    TRY_MAKE_TIMESTAMP_LTZ(
            Category.DATE_TIME,
            "try_make_timestamp_ltz(year INT, month INT, day INT, hour INT, minute INT, second DOUBLE, zone STRING?) TIMESTAMP_LTZ",
            "TRY(make_timestamp_ltz(year, month, day, hour, minute, second, zone))",
            "`make_timestamp_ltz`, with NULL in place of an error.",
            "try_make_timestamp_ltz(2024, 13, 1, 0, 0, 0) => NULL"),
    TRY_MAKE_INTERVAL(
            Category.DATE_TIME,
            "try_make_interval(years INT, months INT?, weeks INT?, days INT?, hours INT?, minutes INT?, seconds NUMBER?) INTERVAL",
            "TRY(make_interval(years, months, weeks, days, hours, minutes, seconds))",
            "`make_interval`, with NULL in place of an error.",
            "try_make_interval(2147483647) => NULL"),
    GENERATE_SERIES(
            Category.ARRAY,
            "generate_series(first BIGINT, last BIGINT, step BIGINT?) ARRAY; (first DATETIME, last DATETIME, step INTERVAL) ARRAY",
            "sequence(first, last, coalesce(step, 1)); sequence(first, last, step)",
            "As `sequence`, but without a step it never counts down. In FROM it gives rows.",
            "generate_series(3, 1) => []"),
    LIST_DISTINCT(
            Category.ARRAY,
            "list_distinct(list ARRAY) ARRAY",
            "array_distinct(array_compact(list))",
            "list_distinct(ARRAY[8, NULL, 8]) => [8]"),
    LIST_INTERSECT(
            Category.ARRAY,
            "list_intersect(a ARRAY, b ARRAY) ARRAY",
            "array_compact(array_intersect(a, b))",
            "list_intersect(ARRAY[7, NULL], ARRAY[NULL, 7]) => [7]");

    /** Being a constant, this can be read without loading the class. */
    static final String NAMES = " zeroifnull nullifzero assert_true positive try_add try_subtract try_multiply try_mod"
            + " bigint int smallint tinyint decimal double float boolean string binary timestamp"
            + " to_variant_object try_to_number try_to_binary try_validate_utf8 is_valid_utf8 make_valid_utf8"
            + " try_url_decode try_parse_url try_aes_decrypt try_strptime try_to_timestamp to_timestamp_ntz"
            + " try_make_timestamp try_make_timestamp_ntz try_make_timestamp_ltz try_make_interval generate_series"
            + " list_distinct list_intersect is_digit is_alpha is_decimal ";

    private final Declaration declaration;
    private final String formulas;

    /** One whose formula is the best description of it. */
    ComposedFunction(Category category, String spec, String formulas, String example) {
        this(category, spec, formulas, "`" + formulas.split(";", -1)[0] + "`.", example);
    }

    ComposedFunction(Category category, String spec, String formulas, String doc, String example) {
        declaration = new Declaration(category, spec, doc, example);
        this.formulas = formulas;
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public boolean isComposed() {
        return true;
    }

    /** What a call stands for, in terms of the names of the signature's parameters. */
    public String formula(Signature signature) {
        return formulas.split(";", -1)[declaration.signatures().indexOf(signature)];
    }

    @Override
    public BoundFunction bind(Binding call) {
        throw new SkiffException(ErrorCode.INTERNAL, this + " has to be replaced by its formula");
    }
}
