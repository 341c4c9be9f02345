package dev.skiff.sql.function;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the JSON text in a function's first argument, at the path in its second. Jackson is loaded at first use. */
final class JsonDocuments {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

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
        return text(new JsonPath(keys).follow(parse(row.string(0))));
    }

    static @Nullable Boolean exists(Row row, boolean invalidIsFalse) {
        JsonNode document = parse(row.string(0));
        return (document.isMissingNode() && !invalidIsFalse)
                ? null
                : !follow(row, document).isMissingNode();
    }

    static @Nullable String typeName(Row row) {
        JsonNode node = target(row);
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
        return node.isTextual() ? node.asText() : row.string(0);
    }

    private static JsonNode target(Row row) {
        return follow(row, parse(row.string(0)));
    }

    private static JsonNode follow(Row row, JsonNode document) {
        String path = row.string(1, "$");
        return row.remember(path, () -> JsonPath.parse(path)).follow(document);
    }

    /** The missing node if the text is not JSON. */
    static JsonNode parse(String json) {
        try {
            return MAPPER.readTree(json);
        } catch (JsonProcessingException | NumberFormatException e) {
            return MissingNode.getInstance();
        }
    }

    static @Nullable String text(JsonNode node) {
        if (node.isMissingNode() || node.isNull()) {
            return null;
        }
        return node.isContainerNode() ? node.toString() : node.asText();
    }
}
