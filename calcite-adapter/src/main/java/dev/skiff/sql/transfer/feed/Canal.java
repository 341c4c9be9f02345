package dev.skiff.sql.transfer.feed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.skiff.sql.transfer.feed.Event.Operation;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Canal's flat messages: a statement's rows in {@code data}, their earlier values in {@code old}, and every value a string. */
final class Canal implements FeedDialect {
    private static final Pattern MEMBER = Pattern.compile("'((?:[^']|'')*+)'");
    private static final Pattern DECIMAL = Pattern.compile("decimal\\((\\d\\d?), ?(\\d\\d?)\\).*");

    @Override
    public List<Event> events(JsonNode message) {
        String type = message.path("type").asText();
        String source = Event.sourceOf(message, "database", "table");
        JsonNode types = message.path("mysqlType");
        JsonNode none = MissingNode.getInstance();
        if (type.equals("TRUNCATE")) {
            return List.of(new Event(Operation.TRUNCATE, source, none, none, types));
        } else if (message.path("isDdl").asBoolean()
                || type.matches("QUERY|CREATE|ALTER|ERASE|RENAME|[CD]INDEX|GTID|XACOMMIT|XAROLLBACK|MHEARTBEAT")) {
            return List.of();
        } else if (!type.matches("INSERT|UPDATE|DELETE")) {
            throw FeedDialect.unknown("Canal", "type", message.path("type"));
        }
        JsonNode data = message.path("data");
        if (!data.isArray()) {
            throw new BadEvent(null, "it has no array of rows in 'data'; the source's binlog_format must be ROW");
        }
        List<Event> events = new ArrayList<>();
        for (JsonNode row : data) {
            JsonNode old = message.path("old").path(events.size());
            events.add(
                    switch (type) {
                        case "INSERT" -> new Event(Operation.INSERT, source, none, row, types);
                        case "UPDATE" -> new Event(Operation.UPDATE, source, Event.overlay(row, old), row, types);
                        default -> new Event(Operation.DELETE, source, row, none, types);
                    });
        }
        return events;
    }

    @Override
    public long timeOf(JsonNode message) {
        return message.path("ts").asLong();
    }

    /** Each character of a binary value is a byte. An ENUM comes as its number, and a SET as its bits. */
    @Override
    public JsonNode decode(JsonNode value, JsonNode declaration, DataType column) {
        String type = declaration.asText().toLowerCase(Locale.ROOT);
        String text = value.asText();
        if (FeedDialect.isBinary(column)) {
            boolean isBytes = text.chars().allMatch(character -> character <= 0xFF);
            return FeedDialect.binary(text.getBytes(isBytes ? StandardCharsets.ISO_8859_1 : StandardCharsets.UTF_8));
        } else if (column.kind() == TypeKind.VARIANT && type.equals("json")) {
            return Messages.parse(text);
        } else if (!(type.startsWith("enum(") || type.startsWith("set("))
                || column.kind().isNumeric()
                || !text.matches("-?\\d{1,20}")) {
            return value;
        }
        List<String> members = MEMBER.matcher(declaration.asText())
                .results()
                .map(member -> member.group(1).replace("''", "'"))
                .toList();
        BigInteger number = new BigInteger(text);
        if (type.startsWith("enum(")) {
            if (number.signum() < 0 || number.compareTo(BigInteger.valueOf(members.size())) > 0) {
                throw new IllegalArgumentException("it is no member's number in " + declaration.asText());
            }
            return TextNode.valueOf(number.signum() == 0 ? "" : members.get(number.intValue() - 1));
        }
        List<String> chosen = IntStream.range(0, members.size())
                .filter(number::testBit)
                .mapToObj(members::get)
                .toList();
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        chosen.forEach(array::add);
        return column.kind() == TypeKind.ARRAY ? array : TextNode.valueOf(String.join(",", chosen));
    }

    @Override
    public Optional<DataType> declaredType(JsonNode declaration) {
        String type = declaration.asText().toLowerCase(Locale.ROOT);
        Matcher decimal = DECIMAL.matcher(type);
        if (decimal.matches() && Integer.parseInt(decimal.group(1)) <= DecimalType.MAX_PRECISION) {
            return Optional.of(new DecimalType(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2))));
        }
        return Optional.of(
                switch (type.replaceFirst("[( ].*", "")) {
                    case "tinyint", "smallint", "mediumint", "int", "integer", "year" -> SimpleType.BIGINT;
                    case "bigint" -> type.contains("unsigned") ? new DecimalType(20, 0) : SimpleType.BIGINT;
                    case "float", "double" -> SimpleType.DOUBLE;
                    case "date" -> SimpleType.DATE;
                    case "datetime", "timestamp" -> new TimestampType(6, false);
                    case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> BinaryType.BYTES;
                    default -> StringType.STRING;
                });
    }
}
