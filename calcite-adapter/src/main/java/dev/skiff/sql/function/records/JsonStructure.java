package dev.skiff.sql.function.records;

import com.fasterxml.jackson.databind.JsonNode;
import dev.skiff.sql.function.json.JsonDocuments;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.function.Function;

/** DuckDB's way to spell a type: JSON of the same shape, with the names of types for values. */
public final class JsonStructure {
    private JsonStructure() {}

    public static DataType read(String structure, Function<String, DataType> named) {
        return type(JsonDocuments.parse(structure, true), named);
    }

    private static DataType type(JsonNode node, Function<String, DataType> named) {
        if (node.isTextual()) {
            return named.apply(node.asText());
        }
        if (node.isArray() && node.size() == 1) {
            return new ArrayType(type(node.get(0), named));
        }
        if (!node.isObject() || node.isEmpty()) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "a structure is JSON made of the names of types, arrays of one element, and objects with distinct keys");
        }
        return new RowType(node.properties().stream()
                .map(pair -> new Field(pair.getKey(), type(pair.getValue(), named)))
                .toList());
    }
}
