package dev.skiff.sql.function.text;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.number.Decimals;
import dev.skiff.sql.function.number.DigitPattern;
import dev.skiff.sql.function.time.DateTextFunction;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;

/** Numbers and bytes to and from text, in a form that the call names. */
public enum ConversionFunction implements ScalarFunction {
    TO_NUMBER(
            "to_number(text STRING, pattern STRING) NUMBER",
            "Reads a decimal by Spark's pattern, which is a literal: 9 and 0 for digits, `,` or G, `.` or D, `$`, and S, MI or PR for the sign.",
            "to_number('$1,250.5-', '$9,999.99S') => -1250.50"),
    TO_VARCHAR(
            "to_varchar(value NUMBER, pattern STRING) STRING; (value DATETIME, pattern STRING) STRING; (data BYTES, format STRING) STRING",
            "A number by that pattern, which does not round; a date as `date_format`; bytes as `'hex'`, `'base64'` or `'utf-8'`.",
            "to_varchar(-1250.5, 'S9,999.00') => -1,250.50"),
    TO_BINARY(
            "to_binary(text STRING, format STRING?) BYTES",
            "The bytes that the text spells in `'hex'` (the default), `'base64'` or `'utf-8'`.",
            "to_binary('6F6B') => ok"),
    VALIDATE_UTF8(
            "validate_utf8(data BYTES) STRING",
            "The bytes as text; an error unless they are UTF-8.",
            "validate_utf8(x'6F6B') => ok");

    /** Being a constant, this can be read without loading the class. */
    public static final String NAMES = " to_number to_varchar to_binary validate_utf8 ";

    private final Declaration declaration;

    ConversionFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.CONVERSION, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        return switch (this) {
            case TO_NUMBER ->
                call.returns(
                                call.argument(1).type().kind() == TypeKind.NULL
                                        ? SimpleType.NULL
                                        : DigitPattern.parse(call.literalText(1))
                                                .type())
                        .eachRow(ConversionFunction::number);
            case TO_VARCHAR -> {
                if (TypeRules.isDateTime(call.kind(0))) {
                    yield DateTextFunction.DATE_FORMAT.bind(call);
                }
                yield call.kind(0).isNumeric()
                        ? call.eachRow(row -> pattern(row).format(Decimals.of(row.value(0))))
                        : call.eachRow(ConversionFunction::text);
            }
            case TO_BINARY -> call.eachRow(EncodingFunction.checked(ConversionFunction::binary));
            case VALIDATE_UTF8 -> call.eachRow(ConversionFunction::validated);
        };
    }

    private static DigitPattern pattern(Row row) {
        return row.remember(row.string(1), () -> DigitPattern.parse(row.string(1)));
    }

    private static BigDecimal number(Row row) {
        BigDecimal number = pattern(row).read(row.string(0));
        if (number == null) {
            throw row.invalid("the text does not fit the pattern");
        }
        return number;
    }

    private static String format(Row row) {
        String format = row.string(1, "hex").toLowerCase(Locale.ROOT);
        return switch (format) {
            case "hex", "base64" -> format;
            case "utf-8", "utf8" -> "utf-8";
            default -> throw row.invalid("the format must be 'hex', 'base64' or 'utf-8'");
        };
    }

    private static String text(Row row) {
        return switch (format(row)) {
            case "hex" -> HexFormat.of().withUpperCase().formatHex(row.bytes(0));
            case "base64" -> Base64.getEncoder().encodeToString(row.bytes(0));
            default -> new String(row.bytes(0), StandardCharsets.UTF_8);
        };
    }

    private static Bytes binary(Row row) {
        return switch (format(row)) {
            case "hex" -> EncodingFunction.parse(row.string(0), "hex");
            case "base64" -> EncodingFunction.parse(row.string(0).replace(" ", ""), "base64");
            default -> new Bytes(row.bytes(0));
        };
    }

    private static String validated(Row row) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(row.bytes(0)))
                    .toString();
        } catch (CharacterCodingException e) {
            throw row.invalid("the bytes are not UTF-8");
        }
    }
}
