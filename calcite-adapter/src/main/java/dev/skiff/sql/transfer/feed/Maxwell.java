package dev.skiff.sql.transfer.feed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.skiff.sql.transfer.feed.Event.Operation;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.TypeKind;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Maxwell's messages: the row in {@code data}, and in {@code old} the earlier values of the columns that an update changed. */
final class Maxwell implements FeedDialect {
    @Override
    public List<Event> events(JsonNode message) {
        JsonNode data = message.path("data");
        JsonNode old = message.path("old");
        JsonNode none = MissingNode.getInstance();
        String source = Event.sourceOf(message, "database", "table");
        return switch (message.path("type").asText()) {
            case "insert", "bootstrap-insert" -> List.of(new Event(Operation.INSERT, source, none, data, none));
            case "update" -> List.of(new Event(Operation.UPDATE, source, Event.overlay(data, old), data, none));
            case "delete" -> List.of(new Event(Operation.DELETE, source, data, none, none));
            case "bootstrap-start",
                    "bootstrap-complete",
                    "heartbeat",
                    "database-create",
                    "database-alter",
                    "database-drop",
                    "table-create",
                    "table-alter",
                    "table-drop" -> List.of();
            default -> throw FeedDialect.unknown("Maxwell", "type", message.path("type"));
        };
    }

    @Override
    public long timeOf(JsonNode message) {
        return TimeUnit.SECONDS.toMillis(message.path("ts").asLong());
    }

    /** Binary values are in Base64, and MySQL's TIMESTAMPs in UTC. */
    @Override
    public JsonNode decode(JsonNode value, JsonNode declaration, DataType column) {
        if (value.isTextual() && FeedDialect.isBinary(column)) {
            return FeedDialect.binary(FeedDialect.fromBase64(value));
        }
        return value.isTextual() && column.kind() == TypeKind.TIMESTAMP_LTZ
                ? TextNode.valueOf(value.asText() + "Z")
                : value;
    }
}
