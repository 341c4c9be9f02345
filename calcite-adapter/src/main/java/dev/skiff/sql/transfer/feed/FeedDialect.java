package dev.skiff.sql.transfer.feed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.TypeKind;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** One tool's JSON. What it cannot read, it throws a {@link BadEvent} for. */
sealed interface FeedDialect permits Debezium, Canal, Maxwell {
    /** None for a message that changes no rows, such as a heartbeat. */
    List<Event> events(JsonNode message);

    /** When the tool sent the message, in milliseconds since 1970; 0 if it does not tell. */
    long timeOf(JsonNode message);

    /**
     * A value that is not null, spelled as a JSON file would have it.
     *
     * @throws IllegalArgumentException if it is not in the tool's encoding
     */
    JsonNode decode(JsonNode value, JsonNode declaration, DataType column);

    /** The type for a new column, if the declaration tells. */
    default Optional<DataType> declaredType(JsonNode declaration) {
        return Optional.empty();
    }

    /** Whether the value only stands for one that the source did not send. */
    default boolean isPlaceholder(JsonNode value) {
        return false;
    }

    static boolean isBinary(DataType type) {
        return type.kind() == TypeKind.BINARY || type.kind() == TypeKind.BLOB;
    }

    static JsonNode binary(byte[] bytes) {
        return TextNode.valueOf(new Bytes(bytes).toString());
    }

    static byte[] fromBase64(JsonNode text) {
        try {
            return Base64.getDecoder().decode(text.asText());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("it is not Base64, in which the feed writes such values", e);
        }
    }

    static BadEvent unknown(String tool, String key, JsonNode value) {
        return new BadEvent(
                null,
                value.isMissingNode()
                        ? "it has no '" + key + "', so it is no change event of " + tool + "'s"
                        : tool + "'s '" + key + "' cannot be " + value);
    }
}
