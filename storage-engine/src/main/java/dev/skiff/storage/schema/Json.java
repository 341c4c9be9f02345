package dev.skiff.storage.schema;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An object in a metadata file. Its members are strings, numbers, booleans, lists and other objects; as in Paimon, a
 * null member is the same as an absent one. Jackson's streaming API starts much faster than its object mapper.
 */
public final class Json {
    private static final JsonFactory FACTORY = new JsonFactory();

    private final Map<String, Object> members = new LinkedHashMap<>();

    /** Decodes a file. Whatever is wrong with it, or the decoder finds illegal, is reported under the file's name. */
    public static <T> T decode(Location file, byte[] content, Function<Json, T> decoder) {
        try {
            return decoder.apply(parse(content));
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new SkiffException(ErrorCode.CORRUPT_FILE, "The file " + file + " is corrupt: " + e.getMessage(), e);
        }
    }

    /** Throws {@link IllegalArgumentException} unless the bytes hold an object. */
    public static Json parse(byte[] content) {
        try (JsonParser parser = FACTORY.createParser(content)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new IllegalArgumentException("it does not hold a JSON object");
            }
            return readObject(parser);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage(), e);
        }
    }

    /** The text of any value that may be a member, on one line. */
    public static String compact(Object value) {
        return print(value, false);
    }

    public static Json of(Map<String, String> strings) {
        Json json = new Json();
        json.members.putAll(strings);
        return json;
    }

    /** Sets a member or, given null, removes it. */
    public Json put(String key, @Nullable Object value) {
        if (value == null) {
            members.remove(key);
        } else {
            members.put(key, value);
        }
        return this;
    }

    public <T> Optional<T> find(String key, Class<T> type) {
        return Optional.ofNullable(members.get(key)).map(value -> cast(key, value, type));
    }

    public <T> T get(String key, Class<T> type) {
        return find(key, type).orElseThrow(() -> new IllegalArgumentException("'" + key + "' is missing"));
    }

    /** The elements of a list; none if it is absent. */
    public <T> List<T> list(String key, Class<T> elementType) {
        List<?> elements = find(key, List.class).orElse(List.of());
        return elements.stream().map(element -> cast(key, element, elementType)).toList();
    }

    /** The members of an object of strings; none if it is absent. */
    public Map<String, String> strings(String key) {
        Map<String, String> strings = new LinkedHashMap<>();
        find(key, Json.class).ifPresent(json -> json.members.forEach((k, value) -> strings.put(k, value.toString())));
        return strings;
    }

    /** The content of a file, indented for people to read. */
    public byte[] toBytes() {
        return print(this, true).getBytes(StandardCharsets.UTF_8);
    }

    private static <T> T cast(String key, Object value, Class<T> type) {
        if (!type.isInstance(value)) {
            throw new IllegalArgumentException("'" + key + "' has the unexpected value " + compact(value));
        }
        return type.cast(value);
    }

    private static Json readObject(JsonParser parser) throws IOException {
        Json json = new Json();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            json.put(key, parser.nextToken() == JsonToken.VALUE_NULL ? null : readValue(parser));
        }
        return json;
    }

    private static Object readValue(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> readObject(parser);
            case START_ARRAY -> {
                List<Object> elements = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(readValue(parser));
                }
                yield elements;
            }
            case VALUE_NUMBER_INT -> parser.getLongValue();
            case VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            default -> parser.getText();
        };
    }

    private static String print(Object value, boolean indented) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            write(value, indented ? out.useDefaultPrettyPrinter() : out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static void write(Object value, JsonGenerator out) throws IOException {
        if (value instanceof Json json) {
            out.writeStartObject();
            for (Map.Entry<String, Object> member : json.members.entrySet()) {
                out.writeFieldName(member.getKey());
                write(member.getValue(), out);
            }
            out.writeEndObject();
        } else if (value instanceof List<?> elements) {
            out.writeStartArray();
            for (Object element : elements) {
                write(element, out);
            }
            out.writeEndArray();
        } else if (value instanceof BigDecimal decimal) {
            out.writeNumber(decimal);
        } else if (value instanceof Number number) {
            out.writeNumber(number.longValue());
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else {
            out.writeString((String) value);
        }
    }
}
