package dev.skiff.sql.transfer.convert;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.function.json.JsonText;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.variant.Variant;
import dev.skiff.storage.type.variant.VariantJson;
import java.io.IOException;
import java.io.StringWriter;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Values as JSON. A ROW is an object with its field names, and so is a map, with the text of its keys. */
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
            .enable(StreamReadFeature.INCLUDE_SOURCE_IN_LOCATION)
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

    /** The value at the parser, without spaces. Numbers are copied as they are spelled, so that none passes through a double. */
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

    /** Jackson's words, but for those about its settings, and for places that count from the start of a part of the file. */
    public static String cause(JsonProcessingException fault) {
        return "it is not JSON: "
                + fault.getOriginalMessage()
                        .replaceFirst("(?s) \\((for \\w+ starting|start marker) at .*|, from `.*`", "");
    }

    static Variant variant(String json) {
        try {
            return VariantJson.parse(json);
        } catch (IllegalArgumentException e) {
            throw new SkiffException(ErrorCode.INVALID_CAST, String.valueOf(e.getMessage()), e);
        }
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
}
