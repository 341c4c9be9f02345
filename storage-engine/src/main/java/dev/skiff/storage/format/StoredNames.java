package dev.skiff.storage.format;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The names in a file's schema, as a tree. A ROW has a part for each field, an ARRAY has its element, and a MAP has its
 * entry, whose parts are the key and the value.
 */
public record StoredNames(Map<String, StoredNames> parts) {
    public static final StoredNames SCALAR = new StoredNames(Map.of());

    /** The names below a node of a format's own schema, whose children are described by the function. */
    public static <T> StoredNames of(List<String> names, List<T> children, Function<T, StoredNames> describe) {
        Map<String, StoredNames> parts = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            parts.putIfAbsent(names.get(i), describe.apply(children.get(i)));
        }
        return new StoredNames(parts);
    }

    public static StoredNames listOf(StoredNames entry) {
        return new StoredNames(Map.of("entry", entry));
    }

    public static StoredNames mapOf(StoredNames key, StoredNames value) {
        return listOf(of(List.of("key", "value"), List.of(key, value), Function.identity()));
    }

    StoredNames part(int position) {
        return parts.values().stream().skip(position).findFirst().orElse(SCALAR);
    }
}
