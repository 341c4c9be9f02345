package dev.skiff.storage.schema;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.OpaqueType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.VariantType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Fields and types as a schema file spells them: atomic types as text, nested ones as objects. */
public final class TypeJson {
    private static final String NOT_NULL = " NOT NULL";

    private TypeJson() {}

    public static List<Json> encodeFields(RowType row) {
        return row.fields().stream()
                .map(field -> new Json()
                        .put("id", field.id())
                        .put("name", field.name())
                        .put("type", encode(field.type(), field.nullable()))
                        .put("description", field.comment())
                        .put("defaultValue", field.defaultValue()))
                .toList();
    }

    /** Reads the {@code fields} of a schema or of a ROW. */
    public static RowType decodeFields(Json holder) {
        return new RowType(
                holder.list("fields", Json.class).stream().map(TypeJson::field).toList());
    }

    /** As {@link #decodeFields}, for a ROW that people write by hand, whose fields need no ids. */
    static RowType decodeShape(Json row) {
        if (!spelling(row).startsWith("ROW")) {
            throw new IllegalArgumentException("its type is not ROW");
        }
        return decodeFields(withIds(row));
    }

    private static Json withIds(Json type) {
        for (Json field : type.list("fields", Json.class)) {
            withIds(field.put("id", 0L));
        }
        for (String part : List.of("type", "element")) {
            if (type.find(part, Object.class).orElse(null) instanceof Json inner) {
                withIds(inner);
            }
        }
        return type;
    }

    private static Field field(Json json) {
        Object type = json.get("type", Object.class);
        return new Field(
                Math.toIntExact(json.get("id", Long.class)),
                json.get("name", String.class),
                decode(type),
                isNullable(type),
                json.find("description", String.class).orElse(null),
                json.find("defaultValue", String.class).orElse(null));
    }

    /** A text or a {@link Json}. */
    public static Object encode(DataType type, boolean nullable) {
        String suffix = nullable ? "" : NOT_NULL;
        Json json = new Json().put("type", type.kind() + suffix);
        if (type instanceof ArrayType array) {
            json.put("element", encode(array.element(), array.elementNullable()));
            return array.isVector() ? json.put("type", "VECTOR" + suffix).put("length", array.dimension()) : json;
        }
        if (type instanceof MultisetType multiset) {
            return json.put("element", encode(multiset.element(), multiset.elementNullable()));
        }
        if (type instanceof MapType map) {
            return json.put("key", encode(map.key(), map.keyNullable()))
                    .put("value", encode(map.value(), map.valueNullable()));
        }
        if (type instanceof RowType row) {
            return json.put("fields", encodeFields(row));
        }
        if (type instanceof OpaqueType opaque && opaque.json().startsWith("{")) {
            return Json.parse(opaque.json().getBytes(StandardCharsets.UTF_8)).put("type", opaque.name() + suffix);
        }
        return type + suffix;
    }

    private static String spelling(Object type) {
        return (type instanceof Json json ? json.get("type", String.class) : type.toString())
                .strip()
                .toUpperCase(Locale.ROOT);
    }

    private static boolean isNullable(Object type) {
        return !spelling(type).endsWith(NOT_NULL);
    }

    /** Reads a type from its text or, if it is nested, its object. */
    public static DataType decode(Object type) {
        String name = spelling(type).replace(NOT_NULL, "").replace(" NULL", "");
        if (!(type instanceof Json json)) {
            return atomic(name);
        }
        return switch (name) {
            case "ARRAY" -> new ArrayType(part(json, "element"), isPartNullable(json, "element"));
            case "VECTOR" ->
                new ArrayType(
                        part(json, "element"),
                        isPartNullable(json, "element"),
                        Math.toIntExact(json.get("length", Long.class)));
            case "MULTISET" -> new MultisetType(part(json, "element"), isPartNullable(json, "element"));
            case "MAP" ->
                new MapType(
                        part(json, "key"),
                        isPartNullable(json, "key"),
                        part(json, "value"),
                        isPartNullable(json, "value"));
            case "ROW" -> decodeFields(json);
            default -> new OpaqueType(name, Json.compact(json));
        };
    }

    private static DataType part(Json json, String key) {
        return decode(json.get(key, Object.class));
    }

    private static boolean isPartNullable(Json json, String key) {
        return isNullable(json.get(key, Object.class));
    }

    /** A type that a later Paimon adds is opaque, so that its table still lists and its other columns still read. */
    private static DataType atomic(String text) {
        int open = text.indexOf('(');
        int close = text.indexOf(')');
        if (open > close || (open < 0 && close >= 0)) {
            throw new IllegalArgumentException("'" + text + "' is not a type");
        }
        String name = open < 0 ? text : text.substring(0, open).strip() + text.substring(close + 1);
        List<String> sizes = open < 0
                ? List.of()
                : Arrays.asList(text.substring(open + 1, close).split(",", -1));
        try {
            return switch (name) {
                case "BOOLEAN", "TINYINT", "SMALLINT", "INT", "BIGINT", "FLOAT", "DOUBLE", "DATE" ->
                    SimpleType.valueOf(name);
                case "INTEGER" -> SimpleType.INT;
                case "STRING" -> StringType.STRING;
                case "BYTES" -> BinaryType.BYTES;
                case "BLOB" -> SimpleType.BLOB;
                case "VARIANT" -> VariantType.VARIANT;
                case "CHAR", "VARCHAR" -> new StringType(size(sizes, 0, 1), name.equals("CHAR"));
                case "BINARY", "VARBINARY" -> new BinaryType(size(sizes, 0, 1), name.equals("BINARY"));
                case "DECIMAL", "DEC", "NUMERIC" -> new DecimalType(size(sizes, 0, 10), size(sizes, 1, 0));
                case "TIME", "TIME WITHOUT TIME ZONE" -> new TimeType(size(sizes, 0, 0));
                case "TIMESTAMP", "TIMESTAMP WITHOUT TIME ZONE" -> new TimestampType(size(sizes, 0, 6), false);
                case "TIMESTAMP WITH LOCAL TIME ZONE", "TIMESTAMP_LTZ" -> new TimestampType(size(sizes, 0, 6), true);
                default -> new OpaqueType(text, Json.compact(text));
            };
        } catch (SkiffException | NumberFormatException e) {
            throw new IllegalArgumentException("'" + text + "' is not a type", e);
        }
    }

    private static int size(List<String> sizes, int index, int fallback) {
        int size = index < sizes.size() ? Integer.parseInt(sizes.get(index).strip()) : fallback;
        if (size < 0) {
            throw new NumberFormatException(sizes.get(index));
        }
        return size;
    }
}
