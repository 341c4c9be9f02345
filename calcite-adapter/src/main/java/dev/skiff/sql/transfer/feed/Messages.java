package dev.skiff.sql.transfer.feed;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.skiff.sql.transfer.json.JsonBlock;
import java.io.IOException;

/** Reads a feed's JSON into trees, in which no number passes through a double. */
final class Messages {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(
                    DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                    DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private Messages() {}

    /** The value at the parser: an object, or the null of a tombstone. */
    static JsonNode read(JsonParser json) throws IOException {
        if (!json.hasToken(JsonToken.START_OBJECT) && !json.hasToken(JsonToken.VALUE_NULL)) {
            throw new JsonBlock.Refusal(null, "a message must be a JSON object");
        }
        return MAPPER.readTree(json);
    }

    /** JSON that a message has as a string. */
    static JsonNode parse(String text) {
        try {
            return MAPPER.readTree(text);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("it is not JSON: " + e.getOriginalMessage(), e);
        }
    }
}
