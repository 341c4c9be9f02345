package dev.skiff.storage.manifest;

import dev.skiff.storage.schema.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;

/**
 * As much of an Avro schema as it takes to decode or skip a value. Avro's own {@link Schema} starts Jackson's object
 * mapper, which costs a new JVM more than all the rest of reading a table's metadata.
 */
final class AvroType {
    enum Kind {
        NULL,
        BOOLEAN,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        BYTES,
        STRING,
        FIXED,
        ENUM,
        ARRAY,
        MAP,
        UNION,
        RECORD
    }

    /** A release of Paimon or Skiff writes three schemas, so a warehouse has few. */
    private static final int MAX_KNOWN = 64;

    private static final Map<String, AvroType> KNOWN = new ConcurrentHashMap<>();

    private final Kind kind;
    private final AvroType[] parts;
    private final Map<String, Integer> fieldPositions;
    private final int fixedSize;

    private AvroType(Kind kind, List<AvroType> parts, Map<String, Integer> fieldPositions, int fixedSize) {
        this.kind = kind;
        this.parts = parts.toArray(new AvroType[0]);
        this.fieldPositions = fieldPositions;
        this.fixedSize = fixedSize;
    }

    /** From the JSON text in a file's header. */
    static AvroType parse(String text) {
        AvroType type = KNOWN.get(text);
        if (type == null) {
            byte[] holder = ("{\"type\":" + text + "}").getBytes(StandardCharsets.UTF_8);
            type = of(Json.parse(holder), new HashMap<>());
            if (KNOWN.size() >= MAX_KNOWN) {
                KNOWN.clear();
            }
            KNOWN.put(text, type);
        }
        return type;
    }

    Kind kind() {
        return kind;
    }

    /** A record's field, a union's branch or, at 0, the values of an array or a map. */
    AvroType part(int position) {
        return parts[position];
    }

    int partCount() {
        return parts.length;
    }

    Map<String, Integer> fieldPositions() {
        return fieldPositions;
    }

    /** Whether a record, or one nested in it, has a field that the given schema has no place for. */
    boolean hasFieldsOutside(Schema known) {
        if (kind == Kind.UNION) {
            return List.of(parts).stream().anyMatch(branch -> branch.hasFieldsOutside(known));
        }
        return fieldPositions.entrySet().stream().anyMatch(field -> {
            Schema.Field place = known.getType() == Schema.Type.RECORD ? known.getField(field.getKey()) : null;
            return place == null || parts[field.getValue()].hasFieldsOutside(place.schema());
        });
    }

    void skip(BinaryDecoder in) throws IOException {
        switch (kind) {
            case NULL -> {}
            case INT, LONG, ENUM -> in.readLong();
            case BYTES, STRING -> in.skipBytes();
            case BOOLEAN, FLOAT, DOUBLE, FIXED -> in.skipFixed(fixedSize);
            case UNION -> parts[in.readIndex()].skip(in);
            case RECORD -> {
                for (AvroType field : parts) {
                    field.skip(in);
                }
            }
            case ARRAY, MAP -> {
                for (long count = in.skipArray(); count > 0; count = in.skipArray()) {
                    for (long i = 0; i < count; i++) {
                        if (kind == Kind.MAP) {
                            in.skipString();
                        }
                        parts[0].skip(in);
                    }
                }
            }
        }
    }

    private static AvroType of(Object description, Map<String, AvroType> named) {
        if (description instanceof List<?> branches) {
            List<AvroType> parts = new ArrayList<>();
            for (Object branch : branches) {
                parts.add(of(branch, named));
            }
            return new AvroType(Kind.UNION, parts, Map.of(), 0);
        }
        if (!(description instanceof Json json)) {
            return byName(description.toString(), named);
        }
        Object inner = json.get("type", Object.class);
        return switch (inner.toString()) {
            case "array" -> new AvroType(Kind.ARRAY, List.of(of(json.get("items", Object.class), named)), Map.of(), 0);
            case "map" -> new AvroType(Kind.MAP, List.of(of(json.get("values", Object.class), named)), Map.of(), 0);
            case "enum" -> define(json, simple(Kind.ENUM, 0), named);
            case "fixed" -> define(json, simple(Kind.FIXED, Math.toIntExact(json.get("size", Long.class))), named);
            case "record" -> define(json, record(json, named), named);
            default -> of(inner, named);
        };
    }

    private static AvroType record(Json json, Map<String, AvroType> named) {
        List<AvroType> fields = new ArrayList<>();
        Map<String, Integer> positions = new HashMap<>();
        for (Json field : json.list("fields", Json.class)) {
            // Interned, since each record is asked for its fields by constants, which are then found by identity.
            positions.put(field.get("name", String.class).intern(), fields.size());
            fields.add(of(field.get("type", Object.class), named));
        }
        return new AvroType(Kind.RECORD, fields, positions, 0);
    }

    private static AvroType define(Json json, AvroType type, Map<String, AvroType> named) {
        named.put(withoutNamespace(json.get("name", String.class)), type);
        return type;
    }

    private static AvroType byName(String name, Map<String, AvroType> named) {
        return switch (name) {
            case "null", "int", "long", "bytes", "string" -> simple(Kind.valueOf(name.toUpperCase(Locale.ROOT)), 0);
            case "boolean" -> simple(Kind.BOOLEAN, 1);
            case "float" -> simple(Kind.FLOAT, Float.BYTES);
            case "double" -> simple(Kind.DOUBLE, Double.BYTES);
            default -> {
                AvroType defined = named.get(withoutNamespace(name));
                if (defined == null) {
                    throw new IllegalArgumentException("its schema has the unknown type '" + name + "'");
                }
                yield defined;
            }
        };
    }

    private static AvroType simple(Kind kind, int fixedSize) {
        return new AvroType(kind, List.of(), Map.of(), fixedSize);
    }

    private static String withoutNamespace(String name) {
        return name.substring(name.lastIndexOf('.') + 1);
    }
}
