package dev.skiff.sql.transfer.convert;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.function.json.JsonText;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.type.variant.Variant;
import dev.skiff.storage.type.variant.VariantJson;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Values as JSON. A ROW is an object with its field names, and so is a map, with the text of its keys. CAST reads JSON by other
 * rules, in {@code JsonShapes}: only a file may have bare NaN  or a nested value in quotes.
 */
public final class JsonValues {
    /**
     * JSON has no NaN or Infinity, but Python and others write them bare, and people add comments and commas. It is given whole texts
     * in UTF-8, whose length their readers limit, and whose keys may be data.
     */
    public static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    public static final String HALF_CHARACTER = "an escape gives only half of a surrogate pair, which is no character";

    private JsonValues() {}

    /** The text of a value where it stands alone: JSON if it is nested, and otherwise plain. */
    public static String cell(@Nullable Object value, DataType type, ZoneId zone) {
        return type.kind().isNested() ? JsonText.of(value, type, zone) : ValueText.of(value, type, zone);
    }

    /** The object or array at the parser, without spaces. Numbers are copied as they are spelled, so that none passes through a double. */
    public static String text(JsonParser json) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = FACTORY.createGenerator(text)) {
            do {
                if (json.currentToken().isNumeric()) {
                    copy.writeNumber(json.getText());
                } else {
                    copy.copyCurrentEvent(json);
                }
            } while (!copy.getOutputContext().inRoot() && json.nextToken() != null);
        }
        return text.toString();
    }

    /** Reads a nested value; {@code cells} converts the text of each part that is not written as an object or array. */
    static @Nullable Object parse(String text, DataType type, TextCasts cells) {
        try (JsonParser json = FACTORY.createParser(text)) {
            if (json.nextToken() == null || json.currentToken().isScalarValue()) {
                throw mismatch(type);
            }
            Object value = read(json, type, cells);
            if (json.nextToken() != null) {
                throw mismatch(type);
            }
            return value;
        } catch (JsonProcessingException e) {
            throw new SkiffException(ErrorCode.INVALID_CAST, "it is not JSON: " + e.getOriginalMessage(), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Variant variant(String json) {
        try {
            return VariantJson.parse(json);
        } catch (IllegalArgumentException e) {
            throw new SkiffException(ErrorCode.INVALID_CAST, String.valueOf(e.getMessage()), e);
        }
    }

    private static @Nullable Object read(JsonParser json, DataType type, TextCasts cells) throws IOException {
        if (type.kind() == TypeKind.VARIANT && !json.hasToken(JsonToken.VALUE_NULL)) {
            try {
                return VariantJson.read(json);
            } catch (IllegalArgumentException e) {
                throw new SkiffException(ErrorCode.INVALID_CAST, String.valueOf(e.getMessage()), e);
            }
        }
        if (json.currentToken().isScalarValue() || type instanceof StringType) {
            return json.hasToken(JsonToken.VALUE_NULL) ? null : scalar(json, type, cells);
        }
        if (!type.kind().isNested() || json.hasToken(JsonToken.START_ARRAY) != (type instanceof ArrayType)) {
            throw mismatch(type);
        }
        if (type instanceof ArrayType array) {
            List<@Nullable Object> elements = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                elements.add(read(json, array.element(), cells));
            }
            return NestedValues.array(elements, array);
        }
        if (type instanceof RowType row) {
            return readRow(json, row, cells);
        }
        ListType map = (ListType) type;
        List<DataType> parts = ((RowType) map.entryType()).types();
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        while (json.nextFieldName() != null) {
            Object key = scalar(json, parts.get(0), cells);
            json.nextToken();
            NestedValues.put(entries, key, read(json, parts.get(1), cells), map);
        }
        return entries;
    }

    private static List<@Nullable Object> readRow(JsonParser json, RowType type, TextCasts cells) throws IOException {
        @Nullable Object[] fields = new Object[type.size()];
        boolean[] seen = new boolean[type.size()];
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            int field = ColumnMatch.find(type, name);
            if (field < 0 && cells.spellings().options().ignoreExtraColumns()) {
                json.nextToken();
                json.skipChildren();
                continue;
            }
            if (field < 0 || seen[field]) {
                throw new SkiffException(
                        ErrorCode.INVALID_CAST,
                        field < 0 ? type + " has no field '" + name + "'" : "it has the field '" + name + "' twice");
            }
            seen[field] = true;
            json.nextToken();
            fields[field] = read(json, type.field(field).type(), cells);
        }
        return NestedValues.row(Arrays.asList(fields), type);
    }

    private static @Nullable Object scalar(JsonParser json, DataType type, TextCasts cells) throws IOException {
        String text = json.currentToken().isStructStart() ? text(json) : json.getText();
        if (hasHalfCharacter(text)) {
            throw new SkiffException(ErrorCode.MALFORMED_INPUT, HALF_CHARACTER);
        }
        // An export writes a map's keys as it writes numbers, but in quotes.
        boolean plain = !json.hasToken(JsonToken.VALUE_STRING);
        return cells.one(
                plain ? Spellings.ofPlainNumber(text, type, cells.spellings().options()) : text, type);
    }

    /** UTF-8 has no bytes for such a half, and would store a question mark. */
    public static boolean hasHalfCharacter(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE);
            }
        }
        return false;
    }

    private static SkiffException mismatch(DataType type) {
        return new SkiffException(ErrorCode.INVALID_CAST, "its JSON does not have the shape of " + type);
    }
}
