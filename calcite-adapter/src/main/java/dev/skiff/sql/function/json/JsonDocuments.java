package dev.skiff.sql.function.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.function.core.Row;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.TypeKind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the JSON text in a function's first argument, at the path in its second. Jackson is loaded at first use. */
public final class JsonDocuments {
    private static final JsonFactory PARSERS = new JsonFactory();

    private JsonDocuments() {}

    static @Nullable String scalar(Row row) {
        JsonNode node = target(row);
        return node.isContainerNode() ? null : text(node);
    }

    static @Nullable String extract(Row row) {
        JsonNode node = target(row);
        return node.isMissingNode() ? null : node.toString();
    }

    static @Nullable String extractText(Row row) {
        return text(target(row));
    }

    static @Nullable String extractByKeys(Row row) {
        List<Object> keys =
                IntStream.range(1, row.count()).<Object>mapToObj(row::string).toList();
        return text(new JsonPath(keys).follow(parse(json(row))));
    }

    static @Nullable Boolean exists(Row row, boolean invalidIsFalse) {
        JsonNode document = parse(json(row));
        return (document.isMissingNode() && !invalidIsFalse)
                ? null
                : !follow(row, document).isMissingNode();
    }

    static @Nullable String typeName(Row row) {
        JsonNode node = target(row);
        if (node.isPojo()) {
            return "number";
        }
        return node.isMissingNode() ? null : node.getNodeType().name().toLowerCase(Locale.ROOT);
    }

    static @Nullable Integer arrayLength(Row row) {
        JsonNode node = target(row);
        return node.isArray() ? node.size() : null;
    }

    static @Nullable List<String> keys(Row row) {
        JsonNode node = target(row);
        return node.isObject()
                ? node.properties().stream().map(Map.Entry::getKey).toList()
                : null;
    }

    static @Nullable List<@Nullable String> elements(Row row) {
        JsonNode node = target(row);
        List<@Nullable String> texts = new ArrayList<>();
        node.forEach(element -> texts.add(text(element)));
        return node.isArray() ? texts : null;
    }

    static String unquote(Row row) {
        JsonNode node = target(row);
        return node.isTextual() ? node.asText() : json(row);
    }

    static String compact(Row row) {
        return required(row, json(row)).toString();
    }

    public static String withSortedKeys(Row row) {
        JsonNode document = required(row, json(row));
        sortKeys(document);
        return document.toString();
    }

    private static void sortKeys(JsonNode node) {
        node.forEach(JsonDocuments::sortKeys);
        if (node instanceof ObjectNode object) {
            Map<String, JsonNode> members = new TreeMap<>();
            object.properties().forEach(member -> members.put(member.getKey(), member.getValue()));
            object.removeAll().setAll(members);
        }
    }

    static String mergePatches(Row row) {
        JsonNode document = required(row, json(row));
        for (int i = 1; i < row.count(); i++) {
            document = patched(document, required(row, row.string(i)));
        }
        return document.toString();
    }

    private static JsonNode patched(JsonNode target, JsonNode patch) {
        if (!patch.isObject()) {
            return patch;
        }
        ObjectNode merged = target instanceof ObjectNode object ? object : JsonNodeFactory.instance.objectNode();
        for (Map.Entry<String, JsonNode> change : patch.properties()) {
            if (change.getValue().isNull()) {
                merged.remove(change.getKey());
            } else {
                merged.set(change.getKey(), patched(merged.path(change.getKey()), change.getValue()));
            }
        }
        return merged;
    }

    private static JsonNode required(Row row, String json) {
        JsonNode document = parse(json);
        if (document.isMissingNode()) {
            throw row.invalid("the text is not JSON");
        }
        return document;
    }

    private static String json(Row row) {
        return row.type(0).kind() == TypeKind.VARIANT
                ? ValueText.of(row.value(0), row.type(0), row.zone())
                : row.string(0);
    }

    private static JsonNode target(Row row) {
        return follow(row, parse(json(row)));
    }

    private static JsonNode follow(Row row, JsonNode document) {
        String path = row.string(1, "$");
        // PostgreSQL takes "/a/b" for one key, and DuckDB for a JSON pointer.
        return path.startsWith("/") && !document.has(path)
                ? document.at(row.remember(List.of(path), () -> JsonPointer.compile(path)))
                : row.remember(path, () -> JsonPath.parse(path)).follow(document);
    }

    /** The missing node if the text is not JSON. */
    private static JsonNode parse(String json) {
        return parse(json, false);
    }

    /** The missing node also if keys have to be distinct, and an object repeats one. */
    public static JsonNode parse(String json, boolean distinctKeys) {
        try (JsonParser parser = PARSERS.createParser(json)) {
            parser.configure(JsonParser.Feature.STRICT_DUPLICATE_DETECTION, distinctKeys);
            JsonNode document = parser.nextToken() == null ? MissingNode.getInstance() : read(parser);
            return parser.nextToken() == null ? document : MissingNode.getInstance();
        } catch (StreamConstraintsException e) {
            throw tooLarge(e);
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }

    public static SkiffException tooLarge(StreamConstraintsException cause) {
        return new SkiffException(
                ErrorCode.LIMIT_EXCEEDED, "A JSON document is too large: " + cause.getOriginalMessage(), cause);
    }

    /** As Jackson's own tree, but a number stays the text that it was written as. */
    public static JsonNode read(JsonParser parser) throws IOException {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                ObjectNode object = nodes.objectNode();
                while (parser.nextValue() != JsonToken.END_OBJECT) {
                    object.set(parser.currentName(), read(parser));
                }
                yield object;
            }
            case START_ARRAY -> {
                ArrayNode array = nodes.arrayNode();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    array.add(read(parser));
                }
                yield array;
            }
            case VALUE_STRING -> nodes.textNode(parser.getText());
            case VALUE_TRUE, VALUE_FALSE -> nodes.booleanNode(parser.getBooleanValue());
            case VALUE_NULL -> nodes.nullNode();
            default -> nodes.rawValueNode(new RawValue(parser.getText()));
        };
    }

    public static @Nullable String text(JsonNode node) {
        if (node.isMissingNode() || node.isNull()) {
            return null;
        }
        if (node instanceof POJONode number) {
            return ((RawValue) number.getPojo()).rawValue().toString();
        }
        return node.isContainerNode() ? node.toString() : node.asText();
    }
}
