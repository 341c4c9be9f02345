package dev.skiff.storage.iceberg;

import dev.skiff.storage.format.FieldIds;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.Timestamps;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Types and values in the terms of Iceberg's specification, for schemas that have no {@link IcebergRules#obstacle}. */
final class IcebergTypes {
    static final int FIRST_PARTITION_ID = 1000;

    private IcebergTypes() {}

    static Json schema(TableSchema schema) {
        return struct(schema.rowType()).put("schema-id", schema.id());
    }

    /** The fields of the partition spec. */
    static List<Json> partitionFields(TableSchema schema) {
        List<Json> fields = new ArrayList<>();
        for (Field column : schema.partitionType().fields()) {
            fields.add(new Json()
                    .put("name", column.name())
                    .put("transform", "identity")
                    .put("source-id", column.id())
                    .put("field-id", FIRST_PARTITION_ID + fields.size()));
        }
        return fields;
    }

    /** A value as a partition's field in Avro. */
    static @Nullable Object forAvro(@Nullable Object value) {
        if (value instanceof LocalDate date) {
            return Math.toIntExact(date.toEpochDay());
        }
        if (value instanceof LocalTime time) {
            return time.getLong(ChronoField.MICRO_OF_DAY);
        }
        if (value instanceof LocalDateTime || value instanceof Instant) {
            return Timestamps.toMicros(Timestamps.asInstant(value));
        }
        if (value instanceof BigDecimal decimal) {
            return ByteBuffer.wrap(decimal.unscaledValue().toByteArray());
        }
        return value instanceof Bytes bytes ? ByteBuffer.wrap(bytes.array()) : value;
    }

    /** A value as a lower or upper bound. */
    static ByteBuffer bound(Object value) {
        Object plain = Objects.requireNonNull(forAvro(value));
        ByteBuffer number = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        if (plain instanceof Boolean flag) {
            return number.put((byte) (flag ? 1 : 0)).flip();
        } else if (plain instanceof Integer integer) {
            return number.putInt(integer).flip();
        } else if (plain instanceof Long integer) {
            return number.putLong(integer).flip();
        } else if (plain instanceof Float real) {
            return number.putFloat(real).flip();
        } else if (plain instanceof Double real) {
            return number.putDouble(real).flip();
        }
        return plain instanceof String text
                ? ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8))
                : (ByteBuffer) plain;
    }

    /** Some bound that is valid for the type. */
    static ByteBuffer anyBound(DataType type) {
        return ByteBuffer.allocate(
                switch (name(type)) {
                    case "int", "date", "float" -> Integer.BYTES;
                    case "long", "double", "timestamp", "timestamptz" -> Long.BYTES;
                    default -> 1;
                });
    }

    static boolean isNaN(@Nullable Object value) {
        return value instanceof Number number && Double.isNaN(number.doubleValue());
    }

    static String name(DataType type) {
        if (type instanceof DecimalType decimal) {
            return "decimal(" + decimal.precision() + ", " + decimal.scale() + ")";
        }
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT -> "int";
            case BIGINT -> "long";
            case TIMESTAMP_LTZ -> "timestamptz";
            // The others that Iceberg knows have the same name there.
            default -> type.kind().name().toLowerCase(Locale.ROOT);
        };
    }

    private static Json struct(RowType row) {
        return new Json()
                .put("type", "struct")
                .put(
                        "fields",
                        row.fields().stream()
                                .map(field -> new Json()
                                        .put("id", field.id())
                                        .put("name", field.name())
                                        .put("required", !field.nullable())
                                        .put("type", describe(field.type(), field.id(), 1))
                                        .put("doc", field.comment()))
                                .toList());
    }

    private static Object describe(DataType type, int owner, int depth) {
        if (type instanceof RowType row) {
            return struct(row);
        }
        if (type instanceof ArrayType array) {
            return new Json()
                    .put("type", "list")
                    .put("element-id", FieldIds.ofElement(owner, depth))
                    .put("element-required", !array.elementNullable())
                    .put("element", describe(array.element(), owner, depth + 1));
        }
        if (type instanceof ListType map) {
            RowType entry = (RowType) map.entryType();
            return new Json()
                    .put("type", "map")
                    .put("key-id", FieldIds.ofKey(owner, depth))
                    .put("key", describe(entry.field(0).type(), owner, depth + 1))
                    .put("value-id", FieldIds.ofElement(owner, depth))
                    .put("value-required", !(map instanceof MapType pairs && pairs.valueNullable()))
                    .put("value", describe(entry.field(1).type(), owner, depth + 1));
        }
        return name(type);
    }
}
