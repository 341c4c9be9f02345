package dev.skiff.sql.transfer.convert;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks the converted parts of a nested value: no NULL where the type forbids it, and no key that replaces another. */
final class NestedValues {
    private NestedValues() {}

    static List<@Nullable Object> array(List<@Nullable Object> elements, ArrayType type) {
        elements.forEach(element -> require(element, type.elementNullable(), "an element"));
        return elements;
    }

    static List<@Nullable Object> row(List<@Nullable Object> fields, RowType type) {
        for (int i = 0; i < type.size(); i++) {
            require(fields.get(i), type.field(i).nullable(), type.field(i).name());
        }
        return fields;
    }

    static void put(
            Map<@Nullable Object, @Nullable Object> entries,
            @Nullable Object key,
            @Nullable Object value,
            ListType type) {
        RowType entry = (RowType) type.entryType();
        require(key, entry.field(0).nullable(), "a key");
        require(value, entry.field(1).nullable(), "a value");
        if (entries.containsKey(key)) {
            throw new SkiffException(ErrorCode.MALFORMED_INPUT, "it has the key '" + key + "' twice");
        }
        entries.put(key, value);
    }

    private static void require(@Nullable Object value, boolean nullable, String part) {
        if (value == null && !nullable) {
            throw new SkiffException(ErrorCode.NULL_NOT_ALLOWED, part + " is NULL, where the type says NOT NULL");
        }
    }
}
