package dev.skiff.sql.function.text;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Limits;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.nested.ArrayFunction;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BlobValue;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Measures, cuts, searches and joins strings. */
public enum StringFunction implements ScalarFunction {
    LENGTH(
            "length, char_length, character_length, len(text STRING) INT; (data BYTES) INT; (data BLOB) BIGINT; (list ARRAY) INT",
            "The number of code points, of bytes in a binary value, or of elements.",
            "length('数据湖') => 3"),
    OCTET_LENGTH(
            "octet_length(text STRING) INT; (data BYTES) INT; (data BLOB) BIGINT",
            "The number of bytes, in UTF-8.",
            "octet_length('数据湖') => 9"),
    BIT_LENGTH("bit_length(data BYTES) INT", "Eight times the number of bytes.", "bit_length('ab') => 16"),
    UPPER("upper, ucase(text STRING) STRING", "In upper case.", "upper('ærø') => ÆRØ"),
    LOWER("lower, lcase(text STRING) STRING", "In lower case.", "lower('ABC') => abc"),
    SUBSTRING(
            "substring, substr, mid(text STRING, start INT, length INT?) STRING; (data BYTES, start INT, length INT?) BYTES",
            "The part from `start` on, counted from 1, or from the end if negative. Also `SUBSTRING(text FROM start FOR length)`.",
            "substring('harbour', 2, 3) => arb"),
    LEFT(
            "left(text STRING, count INT) STRING",
            "The first code points, or all but the last if the count is negative.",
            "left('harbour', 2) => ha"),
    RIGHT(
            "right(text STRING, count INT) STRING",
            "The last code points, or all but the first if the count is negative.",
            "right('harbour', -4) => our"),
    TRIM(
            "trim, btrim(text STRING, characters STRING?) STRING",
            "Without spaces, or any of the characters, at either end. Also `TRIM(BOTH characters FROM text)`.",
            "trim('xxaxbx', 'x') => axb"),
    LTRIM("ltrim(text STRING, characters STRING?) STRING", "Trimmed at the start.", "ltrim('00120', '0') => 120"),
    RTRIM("rtrim(text STRING, characters STRING?) STRING", "Trimmed at the end.", "rtrim('a  ') => a"),
    CONCAT(
            "concat(text STRING...) STRING; (data BYTES...) BYTES; (list ARRAY...) ARRAY",
            "Joins the values. Strings that are NULL are left out.",
            "concat('a', NULL, 1) => a1"),
    CONCAT_WS(
            "concat_ws(separator STRING, value ANY?...) STRING",
            "Joins the values, and the elements of arrays, that are not NULL with the separator.",
            "concat_ws('/', 'x', NULL, 'y') => x/y"),
    POSITION(
            "position, locate, charindex(part STRING, text STRING, start INT?) INT",
            "Where the part first occurs, counted from 1; 0 if nowhere. Also `POSITION(part IN text)`.",
            "position('b' IN 'harbour') => 4"),
    STRPOS(
            "strpos, instr(text STRING, part STRING, start INT?) INT",
            "As `position`, with the text first.",
            "strpos('harbour', 'r') => 3"),
    CONTAINS(
            "contains(text STRING, part STRING) BOOLEAN; (list ARRAY, element ANY) BOOLEAN",
            "Whether the part or element occurs.",
            "contains('harbour', 'bo') => true"),
    STARTS_WITH(
            "starts_with, startswith(text STRING, prefix STRING) BOOLEAN",
            "Whether the text starts with the prefix.",
            "starts_with('harbour', 'har') => true"),
    ENDS_WITH(
            "ends_with, endswith(text STRING, suffix STRING) BOOLEAN",
            "Whether the text ends with the suffix.",
            "ends_with('harbour', 'har') => false"),
    SPLIT(
            "split, string_split, string_to_array, str_split(text STRING, separator STRING) ARRAY<STRING>",
            "The parts between the separators, which are taken literally. An empty one splits into code points.",
            "split('a,b,,c', ',') => [a, b, , c]"),
    SPLIT_PART(
            "split_part(text STRING, separator STRING, index INT) STRING",
            "One of those parts, counted from 1, or from the end if negative; empty if there is none.",
            "split_part('eu/no/bergen', '/', 2) => no"),
    SPLIT_INDEX(
            "split_index(text STRING, separator STRING, index INT) STRING",
            "One of those parts, counted from 0; NULL if there is none.",
            "split_index('eu/no/bergen', '/', 2) => bergen"),
    SUBSTRING_INDEX(
            "substring_index(text STRING, separator STRING, count INT) STRING",
            "The first parts with their separators, or the last if the count is negative.",
            "substring_index('www.example.org', '.', -2) => example.org"),
    FIND_IN_SET(
            "find_in_set(item STRING, list STRING) INT",
            "The item's place in a list separated by commas; 0 if it is not there.",
            "find_in_set('b', 'a,b,c') => 2");

    private final Declaration declaration;

    StringFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.STRING, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        if (call.kind(0) == TypeKind.ARRAY && this != CONCAT) {
            return (this == LENGTH ? ArrayFunction.CARDINALITY : ArrayFunction.ARRAY_CONTAINS).bind(call);
        }
        boolean binary = call.kind(0) == TypeKind.BINARY;
        return switch (this) {
            case LENGTH, OCTET_LENGTH ->
                call.kind(0) == TypeKind.BLOB
                        ? call.eachRow(row -> ((BlobValue) row.value(0)).length())
                        : call.kernel(invocation -> StringKernels.length(invocation, binary || this == OCTET_LENGTH));
            case BIT_LENGTH -> call.eachRow(row -> Math.multiplyExact(8, row.bytes(0).length));
            case UPPER, LOWER -> call.kernel(invocation -> LetterCase.change(invocation.bytes(0), this == UPPER));
            case SUBSTRING -> call.kernel(StringKernels::substring);
            case LEFT, RIGHT -> call.kernel(invocation -> StringKernels.edge(invocation, this == LEFT));
            case TRIM, LTRIM, RTRIM ->
                call.kernel(invocation -> StringKernels.trim(invocation, this != RTRIM, this != LTRIM));
            case CONCAT ->
                call.kind(0) == TypeKind.ARRAY
                        ? ArrayFunction.concatenate(call)
                        : call.seesNulls().kernel(StringKernels::concat);
            case CONCAT_WS -> concatWithSeparator(call);
            case POSITION -> call.kernel(invocation -> StringKernels.position(invocation, 1, 0));
            case STRPOS -> call.kernel(invocation -> StringKernels.position(invocation, 0, 1));
            case CONTAINS, STARTS_WITH, ENDS_WITH ->
                call.kernel(invocation -> StringKernels.contains(invocation, this == STARTS_WITH, this == ENDS_WITH));
            case SPLIT -> call.eachRow(StringFunction::parts);
            case SPLIT_PART -> call.eachRow(Separated::part, row -> part(parts(row), row.integer(2)));
            case SPLIT_INDEX ->
                call.eachRow(
                        Separated::partOrNull,
                        row -> row.integer(2) < 0
                                ? null
                                : parts(row).stream()
                                        .skip(row.integer(2))
                                        .findFirst()
                                        .orElse(null));
            case SUBSTRING_INDEX -> call.eachRow(Separated::outerParts, StringFunction::outerParts);
            case FIND_IN_SET -> call.eachRow(row -> split(row.string(1), ",").indexOf(row.string(0)) + 1);
        };
    }

    public static List<String> split(String text, String separator) {
        if (separator.isEmpty() && !text.isEmpty()) {
            return text.codePoints().mapToObj(Character::toString).toList();
        }
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (int end = text.indexOf(separator);
                end >= 0 && !separator.isEmpty();
                end = text.indexOf(separator, start)) {
            parts.add(text.substring(start, end));
            start = end + separator.length();
        }
        parts.add(text.substring(start));
        return parts;
    }

    /** {@code String.join}, within the limit on strings. */
    public static String join(String separator, List<String> parts) {
        Limits.checkString((long) separator.length() * parts.size()
                + parts.stream().mapToLong(String::length).sum());
        return String.join(separator, parts);
    }

    private static List<String> parts(Row row) {
        return split(row.string(0), row.string(1));
    }

    private static String part(List<String> parts, int index) {
        int place = index < 0 ? parts.size() + index : index - 1;
        return place >= 0 && place < parts.size() ? parts.get(place) : "";
    }

    private static String outerParts(Row row) {
        List<String> parts = parts(row);
        int count = (int) Math.min(parts.size(), Math.abs((long) row.integer(2)));
        return String.join(
                row.string(1),
                row.integer(2) < 0 ? parts.subList(parts.size() - count, parts.size()) : parts.subList(0, count));
    }

    private static BoundFunction concatWithSeparator(Binding call) {
        for (int i = 1; i < call.count(); i++) {
            call.cast(i, call.kind(i) == TypeKind.ARRAY ? new ArrayType(StringType.STRING) : StringType.STRING);
        }
        return call.seesNulls().eachRow(row -> {
            List<String> parts = new ArrayList<>();
            for (int i = 1; i < row.count(); i++) {
                Object value = row.nullable(i);
                for (Object part : value instanceof List<?> list ? list : Collections.singletonList(value)) {
                    if (part != null) {
                        parts.add((String) part);
                    }
                }
            }
            return row.nullable(0) == null ? null : join(row.string(0), parts);
        });
    }
}
