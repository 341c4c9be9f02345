package dev.skiff.sql.function.json;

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
import dev.skiff.storage.type.variant.VariantJson;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads JSON into arrays, maps and rows. Their innermost values stay text, for the ordinary casts to convert. */
public final class JsonShapes {
    private JsonShapes() {}

    public static DataType withTextLeaves(DataType type) {
        if (type instanceof RowType row) {
            return new RowType(row.fields().stream()
                    .map(field -> new Field(field.name(), withTextLeaves(field.type())))
                    .toList());
        }
        if (type instanceof ArrayType array) {
            return new ArrayType(withTextLeaves(array.element()));
        }
        if (type instanceof ListType map) {
            return new MapType(textOf(partType(map, 0)), withTextLeaves(partType(map, 1)));
        }
        return type.kind() == TypeKind.VARIANT ? type : textOf(type);
    }

    private static DataType textOf(DataType type) {
        return type.kind().isBytes() ? BinaryType.BYTES : StringType.STRING;
    }

    /**
     * A scalar of the type {@link #withTextLeaves}.
     *
     * @param whole whether a key that is repeated, or no field of its ROW, is an error, rather than left out
     * @throws IllegalArgumentException with the reason, if the text is not JSON, or not of the type's shape
     */
    public static @Nullable Object read(String json, DataType type, boolean whole) {
        JsonNode document = JsonDocuments.parse(json, whole);
        if (document.isMissingNode() && !JsonDocuments.parse(json, false).isMissingNode()) {
            throw new IllegalArgumentException("an object has a key twice");
        }
        return read(document, type, whole);
    }

    private static @Nullable Object read(JsonNode node, DataType type, boolean whole) {
        if (node.isNull()) {
            return null;
        }
        if (type.kind() == TypeKind.VARIANT) {
            return VariantJson.parse(node.toString());
        }
        if (!type.kind().isNested()) {
            return leaf(Objects.requireNonNull(JsonDocuments.text(node)), type);
        }
        if (type instanceof ArrayType ? !node.isArray() : !node.isObject()) {
            throw new IllegalArgumentException("it is not JSON of that shape");
        }
        if (type instanceof RowType row) {
            return readRow(node, row, whole);
        }
        List<@Nullable Object> parts = new ArrayList<>();
        if (type instanceof ArrayType array) {
            node.forEach(element -> parts.add(read(element, array.element(), whole)));
        } else if (type instanceof ListType map) {
            node.properties()
                    .forEach(pair -> parts.add(Arrays.asList(
                            leaf(pair.getKey(), partType(map, 0)), read(pair.getValue(), partType(map, 1), whole))));
        }
        return parts;
    }

    private static List<@Nullable Object> readRow(JsonNode object, RowType type, boolean whole) {
        List<String> keys = object.properties().stream().map(Map.Entry::getKey).toList();
        Set<String> unread = new LinkedHashSet<>(keys);
        List<@Nullable Object> values = new ArrayList<>();
        for (Field field : type.fields()) {
            String key = object.has(field.name())
                    ? field.name()
                    : keys.stream()
                            .filter(field.name()::equalsIgnoreCase)
                            .findFirst()
                            .orElse(null);
            unread.remove(key);
            values.add(key == null ? null : read(object.get(key), field.type(), whole));
        }
        if (whole && !unread.isEmpty()) {
            throw new IllegalArgumentException(
                    "there is no field for the key '" + unread.iterator().next() + "'");
        }
        return values;
    }

    private static Object leaf(String text, DataType type) {
        return type.kind().isBytes() ? bytes(text) : text;
    }

    /** A hexadecimal literal, as {@link JsonText} writes it; any other text stands for its UTF-8 bytes. */
    private static Bytes bytes(String text) {
        boolean literal = text.length() > 2 && text.startsWith("x'") && text.endsWith("'");
        return new Bytes(
                literal ? HexFormat.of().parseHex(text, 2, text.length() - 1) : text.getBytes(StandardCharsets.UTF_8));
    }

    private static DataType partType(ListType map, int part) {
        return ((RowType) map.entryType()).field(part).type();
    }
}
