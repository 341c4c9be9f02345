package dev.skiff.sql.transfer.feed;

import com.fasterxml.jackson.databind.JsonNode;
import dev.skiff.sql.transfer.feed.Event.Operation;
import dev.skiff.storage.type.DataType;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/** Debezium's messages, bare or as the {@code payload} beside Kafka Connect's {@code schema}. */
record Debezium(DebeziumValues values) implements FeedDialect {
    private static final String UNAVAILABLE = "__debezium_unavailable_value";

    /** As a string, as bytes, and as the UUID that Debezium derives from those. */
    private static final Set<String> PLACEHOLDERS = Set.of(
            UNAVAILABLE,
            Base64.getEncoder().encodeToString(UNAVAILABLE.getBytes(StandardCharsets.UTF_8)),
            UUID.nameUUIDFromBytes(UNAVAILABLE.getBytes(StandardCharsets.UTF_8)).toString());

    @Override
    public List<Event> events(JsonNode message) {
        JsonNode payload = payloadOf(message);
        String operation = payload.path("op").asText();
        if (payload.isNull() || operation.equals("m") || (!payload.has("op") && isNotice(payload))) {
            return List.of();
        }
        if (payload.path("after").isTextual() || payload.path("source").has("collection")) {
            throw new BadEvent(null, "it is from MongoDB, whose documents and patches are not supported");
        }
        return List.of(new Event(
                switch (operation) {
                    case "c", "r" -> Operation.INSERT;
                    case "u" -> Operation.UPDATE;
                    case "d" -> Operation.DELETE;
                    case "t" -> Operation.TRUNCATE;
                    default -> throw FeedDialect.unknown("Debezium", "op", payload.path("op"));
                },
                Event.sourceOf(payload.path("source"), "db", "schema", "table"),
                payload.path("before"),
                payload.path("after"),
                DebeziumValues.fieldsOf(DebeziumValues.fieldsOf(message.path("schema"))
                        .path(operation.equals("d") ? "before" : "after"))));
    }

    @Override
    public long timeOf(JsonNode message) {
        return payloadOf(message).path("ts_ms").asLong();
    }

    private static JsonNode payloadOf(JsonNode message) {
        return message.has("payload") && !message.has("op") ? message.path("payload") : message;
    }

    /** A change of the source's schema, the edge of a transaction, or a heartbeat. */
    private static boolean isNotice(JsonNode payload) {
        return (payload.has("ddl") && payload.has("source"))
                || (payload.has("status") && payload.has("data_collections"))
                || (payload.has("ts_ms") && payload.size() == 1);
    }

    @Override
    public JsonNode decode(JsonNode value, JsonNode declaration, DataType column) {
        return values.decode(value, declaration, column);
    }

    @Override
    public Optional<DataType> declaredType(JsonNode declaration) {
        return declaration.isObject() ? Optional.of(DebeziumValues.typeOf(declaration)) : Optional.empty();
    }

    /** In an array, the placeholder is the only element, or each of its bytes is one. An hstore has it as a key. */
    @Override
    public boolean isPlaceholder(JsonNode value) {
        if (value.isArray()) {
            return value.size() == 1
                    ? isPlaceholder(value.path(0))
                    : value.size() == UNAVAILABLE.length()
                            && IntStream.range(0, value.size())
                                    .allMatch(i -> value.path(i).asInt() == UNAVAILABLE.charAt(i));
        }
        return value.has(UNAVAILABLE) || (value.isTextual() && PLACEHOLDERS.contains(value.asText()));
    }
}
