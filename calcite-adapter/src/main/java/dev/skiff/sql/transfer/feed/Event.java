package dev.skiff.sql.transfer.feed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One change to a source table. An image that the message lacks is a missing or null node.
 *
 * @param source the table's name with its database and schema, joined by points; empty if the message does not tell
 * @param declarations what the message says of a column's type, by the column's name
 */
record Event(Operation operation, String source, JsonNode before, JsonNode after, JsonNode declarations) {
    enum Operation {
        INSERT,
        UPDATE,
        DELETE,
        TRUNCATE
    }

    static String sourceOf(JsonNode message, String... keys) {
        return Stream.of(keys)
                .map(message::path)
                .filter(part -> part.isTextual() && !part.asText().isEmpty())
                .map(JsonNode::asText)
                .collect(Collectors.joining("."));
    }

    /** The row, with the given values in place of its own. */
    static JsonNode overlay(JsonNode row, JsonNode values) {
        if (row instanceof ObjectNode base && values instanceof ObjectNode others) {
            ObjectNode result = base.objectNode().setAll(base);
            return result.setAll(others);
        }
        return values;
    }
}
