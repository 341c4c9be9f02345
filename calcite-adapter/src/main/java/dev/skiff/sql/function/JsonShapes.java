package dev.skiff.sql.function;

import com.fasterxml.jackson.databind.JsonNode;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads JSON into arrays, maps and rows. Their innermost values stay text, for the ordinary casts to convert. */
final class JsonShapes {
    private JsonShapes() {}

    static DataType withTextLeaves(DataType type) {
        if (type instanceof RowType row) {
            return new RowType(row.fields().stream()
                    .map(field -> new Field(field.name(), withTextLeaves(field.type())))
                    .toList());
        }
        if (type instanceof ArrayType array) {
            return new ArrayType(withTextLeaves(array.element()));
        }
        if (type instanceof ListType map) {
            return new MapType(StringType.STRING, withTextLeaves(valueType(map)));
        }
        return type.kind() == TypeKind.BINARY ? BinaryType.BYTES : StringType.STRING;
    }

    /**
     * A scalar of the type {@link #withTextLeaves}.
     *
     * @throws IllegalArgumentException if the text is not JSON, or not of the type's shape
     */
    static @Nullable Object read(String json, DataType type) {
        return read(JsonDocuments.parse(json), type);
    }

    private static @Nullable Object read(JsonNode node, DataType type) {
        if (node.isNull()) {
            return null;
        }
        if (!type.kind().isNested()) {
            return type.kind() == TypeKind.BINARY ? bytes(node.asText()) : JsonDocuments.text(node);
        }
        if (type instanceof ArrayType ? !node.isArray() : !node.isObject()) {
            throw new IllegalArgumentException("No " + type);
        }
        List<@Nullable Object> parts = new ArrayList<>();
        if (type instanceof ArrayType array) {
            node.forEach(element -> parts.add(read(element, array.element())));
        } else if (type instanceof RowType row) {
            row.fields().forEach(field -> parts.add(readField(node, field)));
        } else {
            node.properties()
                    .forEach(pair ->
                            parts.add(Arrays.asList(pair.getKey(), read(pair.getValue(), valueType((ListType) type)))));
        }
        return parts;
    }

    /** A hexadecimal literal, as {@link JsonText} writes it; any other text stands for its UTF-8 bytes. */
    private static Bytes bytes(String text) {
        boolean literal = text.length() > 2 && text.startsWith("x'") && text.endsWith("'");
        return new Bytes(
                literal ? HexFormat.of().parseHex(text, 2, text.length() - 1) : text.getBytes(StandardCharsets.UTF_8));
    }

    private static @Nullable Object readField(JsonNode object, Field field) {
        for (Map.Entry<String, JsonNode> pair : object.properties()) {
            if (object.has(field.name())
                    ? pair.getKey().equals(field.name())
                    : pair.getKey().equalsIgnoreCase(field.name())) {
                return read(pair.getValue(), field.type());
            }
        }
        return null;
    }

    private static DataType valueType(ListType map) {
        return ((RowType) map.entryType()).field(1).type();
    }
}
