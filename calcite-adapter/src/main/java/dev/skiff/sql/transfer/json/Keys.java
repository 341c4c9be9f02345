package dev.skiff.sql.transfer.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.skiff.sql.transfer.convert.JsonValues;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The keys that some objects have had, in the order of their first use, each with a value of the caller's. Most objects have their keys
 * in one order, and Jackson is quicker to confirm a key than to find one.
 */
final class Keys<V> {
    /** One key, which remembers the one that last came after it. */
    static final class KnownKey<V> {
        private final SerializedString name;
        private final V value;
        private @Nullable KnownKey<V> next;

        private KnownKey(String name, V value) {
            this.name = new SerializedString(name);
            this.value = value;
        }

        String name() {
            return name.getValue();
        }

        V value() {
            return value;
        }
    }

    private final Function<String, V> maker;
    private final Map<String, KnownKey<V>> byName = new LinkedHashMap<>();
    private @Nullable KnownKey<V> first;

    Keys(Function<String, V> maker) {
        this.maker = maker;
    }

    /** Moves the parser to the key after that one, or to an object's first. Null at the end of the object. */
    @Nullable
    KnownKey<V> next(JsonParser json, @Nullable KnownKey<V> before) throws IOException {
        KnownKey<V> expected = before == null ? first : before.next;
        if (expected == null) {
            json.nextToken();
        } else if (json.nextFieldName(expected.name)) {
            return expected;
        }
        return json.hasToken(JsonToken.FIELD_NAME) ? unexpected(json.currentName(), before) : null;
    }

    KnownKey<V> named(String name) {
        return byName.computeIfAbsent(name, key -> new KnownKey<>(key, maker.apply(key)));
    }

    Collection<KnownKey<V>> all() {
        return byName.values();
    }

    private KnownKey<V> unexpected(String name, @Nullable KnownKey<V> before) throws JsonBlock.Refusal {
        if (JsonValues.hasHalfCharacter(name)) {
            throw new JsonBlock.Refusal(null, JsonValues.HALF_CHARACTER);
        }
        KnownKey<V> key = named(name);
        if (before == null) {
            first = key;
        } else {
            before.next = key;
        }
        return key;
    }
}
