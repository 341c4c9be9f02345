package dev.skiff.storage.auth;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A value in a rule's JSON. Unlike in a metadata file, a null in a list counts, and so does the exact text of a number. Whatever is
 * not as expected is an {@link IllegalArgumentException}, which quotes no literal.
 *
 * @param text the text of a string, number or boolean
 */
record RuleNode(JsonToken kind, String text, List<RuleNode> elements, Map<String, RuleNode> members) {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    static RuleNode parse(String json) {
        try (JsonParser parser = FACTORY.createParser(json)) {
            RuleNode root = parser.nextToken() == null ? null : read(parser);
            if (root == null || parser.nextToken() != null) {
                throw new IllegalArgumentException("it is not one JSON value");
            }
            return root;
        } catch (IOException e) {
            throw new IllegalArgumentException("it is not JSON", e);
        }
    }

    boolean isNull() {
        return kind == JsonToken.VALUE_NULL;
    }

    boolean isString() {
        return kind == JsonToken.VALUE_STRING;
    }

    RuleNode get(String key) {
        RuleNode member = members.get(key);
        if (member == null) {
            throw new IllegalArgumentException("'" + key + "' is missing");
        }
        return member;
    }

    String string(String key) {
        return expect(key, JsonToken.VALUE_STRING).text;
    }

    List<RuleNode> list(String key) {
        return expect(key, JsonToken.START_ARRAY).elements;
    }

    private RuleNode expect(String key, JsonToken expected) {
        RuleNode member = get(key);
        if (member.kind != expected) {
            throw new IllegalArgumentException("'" + key + "' has an unexpected form");
        }
        return member;
    }

    private static RuleNode read(JsonParser parser) throws IOException {
        RuleNode node = new RuleNode(parser.currentToken(), parser.getText(), new ArrayList<>(), new HashMap<>());
        while (node.kind.isStructStart() && !parser.nextToken().isStructEnd()) {
            if (node.kind == JsonToken.START_ARRAY) {
                node.elements.add(read(parser));
            } else {
                String key = parser.currentName();
                parser.nextToken();
                node.members.put(key, read(parser));
            }
        }
        return node;
    }
}
