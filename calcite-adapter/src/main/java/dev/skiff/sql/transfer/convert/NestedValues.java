package dev.skiff.sql.transfer.convert;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks the converted parts of a nested value: no NULL where the type forbids it, and no key that replaces another. */
final class NestedValues {
    private NestedValues() {}

    static List<@Nullable Object> array(List<@Nullable Object> elements, ArrayType type) {
        elements.forEach(element -> require(element != null || type.elementNullable(), "an element"));
        return elements;
    }

    static List<@Nullable Object> row(List<@Nullable Object> fields, RowType type) {
        for (int i = 0; i < type.size(); i++) {
            require(
                    fields.get(i) != null || type.field(i).nullable(),
                    type.field(i).name());
        }
        return fields;
    }

    static void put(
            Map<@Nullable Object, @Nullable Object> entries,
            @Nullable Object key,
            @Nullable Object value,
            ListType type) {
        RowType entry = (RowType) type.entryType();
        require(key != null || entry.field(0).nullable(), "a key");
        require(value != null || entry.field(1).nullable(), "a value");
        if (entries.containsKey(key)) {
            throw twice(key);
        }
        entries.put(key, value);
    }

    /** Checks the elements of arrays, or the keys of maps. */
    static void check(ListVector lists) {
        if (lists.type() instanceof ArrayType array) {
            FlatVector elements = lists.entries();
            require(
                    array.elementNullable()
                            || IntStream.range(0, elements.size()).noneMatch(elements::isNull),
                    "an element");
            return;
        }
        for (int row = 0; row < lists.size(); row++) {
            Set<@Nullable Object> keys = new HashSet<>();
            for (int entry = lists.start(row); entry < lists.end(row); entry++) {
                Object key = lists.keys().getObject(entry);
                if (!keys.add(key)) {
                    throw twice(key);
                }
            }
        }
    }

    private static SkiffException twice(@Nullable Object key) {
        return new SkiffException(ErrorCode.MALFORMED_INPUT, "it has the key '" + key + "' twice");
    }

    static void require(boolean isAllowed, String part) {
        if (!isAllowed) {
            throw new SkiffException(ErrorCode.NULL_NOT_ALLOWED, part + " is NULL, where the type says NOT NULL");
        }
    }
}
