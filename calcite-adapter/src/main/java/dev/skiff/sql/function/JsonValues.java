package dev.skiff.sql.function;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes a function's arguments as JSON text. */
final class JsonValues {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private JsonValues() {}

    static String value(Row row) {
        return argument(row, 0).toString();
    }

    static String object(Row row) {
        ObjectNode object = NODES.objectNode();
        for (int i = 0; i < row.count(); i += 2) {
            object.set(
                    ValueText.of(NestedKernels.requireKey(row.nullable(i), row), row.type(i), row.zone()),
                    argument(row, i + 1));
        }
        return object.toString();
    }

    static String array(Row row) {
        ArrayNode array = NODES.arrayNode();
        IntStream.range(0, row.count()).forEach(i -> array.add(argument(row, i)));
        return array.toString();
    }

    private static JsonNode argument(Row row, int position) {
        return node(row.nullable(position), row.type(position), row.zone());
    }

    private static JsonNode node(@Nullable Object value, DataType type, ZoneId zone) {
        if (value == null) {
            return NODES.nullNode();
        }
        if (value instanceof Map<?, ?> pairs) {
            List<DataType> types = ((RowType) ((ListType) type).entryType()).types();
            ObjectNode object = NODES.objectNode();
            pairs.forEach(
                    (key, item) -> object.set(ValueText.of(key, types.get(0), zone), node(item, types.get(1), zone)));
            return object;
        }
        if (type instanceof RowType fields && fields.names().equals(List.of(JsonNesting.MARK))) {
            return ((List<?>) value).get(0) instanceof String json
                    ? NODES.rawValueNode(new RawValue(json))
                    : NODES.nullNode();
        }
        if (type instanceof RowType fields) {
            ObjectNode object = NODES.objectNode();
            for (int i = 0; i < fields.size(); i++) {
                object.set(
                        fields.field(i).name(),
                        node(((List<?>) value).get(i), fields.field(i).type(), zone));
            }
            return object;
        }
        if (type instanceof ArrayType list) {
            ArrayNode array = NODES.arrayNode();
            ((List<?>) value).forEach(element -> array.add(node(element, list.element(), zone)));
            return array;
        }
        if (value instanceof Bytes bytes) {
            return NODES.binaryNode(bytes.array());
        }
        String text = ValueText.of(value, type, zone);
        boolean bare =
                value instanceof Boolean || (value instanceof Number number && Double.isFinite(number.doubleValue()));
        return bare ? NODES.rawValueNode(new RawValue(text)) : NODES.textNode(text);
    }
}
