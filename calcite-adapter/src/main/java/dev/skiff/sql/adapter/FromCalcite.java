package dev.skiff.sql.adapter;

import dev.skiff.sql.function.cast.Casts;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.BlobValue;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Vector;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;

/** Takes values from the forms of Calcite's runtime. */
final class FromCalcite {
    private static final int MILLISECONDS = 3;

    private FromCalcite() {}

    /** A type that holds whatever Calcite may give for a column. Assigning that to the column then checks it. */
    static DataType roomyType(DataType type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT -> SimpleType.BIGINT;
            case FLOAT, DOUBLE -> SimpleType.DOUBLE;
            case STRING -> StringType.STRING;
            case BINARY -> BinaryType.BYTES;
            case TIME -> new TimeType(MILLISECONDS);
            case TIMESTAMP, TIMESTAMP_LTZ -> new TimestampType(MILLISECONDS, type.kind() == TypeKind.TIMESTAMP_LTZ);
            case ARRAY -> new ArrayType(roomyType(((ArrayType) type).element()));
            case MULTISET -> new MultisetType(roomyType(((MultisetType) type).element()), true);
            case MAP -> new MapType(roomyType(((MapType) type).key()), roomyType(((MapType) type).value()));
            case ROW ->
                new RowType(((RowType) type)
                        .fields().stream()
                                .map(field -> new Field(field.name(), roomyType(field.type())))
                                .toList());
            case BOOLEAN, DECIMAL, DATE, VARIANT, BLOB, OPAQUE, NULL, INTERVAL_MONTHS, INTERVAL_MICROS -> type;
        };
    }

    /** The value as a scalar of a {@link #roomyType}. */
    static @Nullable Object convert(@Nullable Object value, DataType type, String column) {
        if (value == null) {
            return null;
        }
        return switch (type.kind()) {
            case BOOLEAN, STRING, OPAQUE, NULL, INTERVAL_MONTHS, INTERVAL_MICROS -> value;
            case TINYINT, SMALLINT, INT, BIGINT ->
                value instanceof BigDecimal || value instanceof Double || value instanceof Float
                        ? assigned(value, type, column)
                        : (Object) ((Number) value).longValue();
            case FLOAT, DOUBLE -> ((Number) value).doubleValue();
            case DECIMAL ->
                value instanceof BigDecimal number
                                && number.scale() == ((DecimalType) type).scale()
                                && ((DecimalType) type).holds(number)
                        ? number
                        : assigned(value, type, column);
            case BINARY -> new Bytes(((ByteString) value).getBytes());
            case BLOB -> new BlobValue.Inline(new Bytes(((ByteString) value).getBytes()));
            case VARIANT -> assigned(value, type, column);
            case DATE -> LocalDate.ofEpochDay(((Number) value).longValue());
            case TIME -> LocalTime.MIDNIGHT.plus(Duration.ofMillis(((Number) value).longValue()));
            case TIMESTAMP ->
                LocalDateTime.ofInstant(Instant.ofEpochMilli(((Number) value).longValue()), ZoneOffset.UTC);
            case TIMESTAMP_LTZ -> Instant.ofEpochMilli(((Number) value).longValue());
            case ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                ((List<?>) value).forEach(each -> elements.add(convert(each, ((ArrayType) type).element(), column)));
                yield elements;
            }
            case MULTISET -> {
                Map<@Nullable Object, Integer> counts = new LinkedHashMap<>();
                ((List<?>) value)
                        .forEach(each ->
                                counts.merge(convert(each, ((MultisetType) type).element(), column), 1, Integer::sum));
                yield counts;
            }
            case MAP -> {
                MapType map = (MapType) type;
                Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
                ((Map<?, ?>) value)
                        .forEach((key, each) ->
                                entries.put(convert(key, map.key(), column), convert(each, map.value(), column)));
                yield entries;
            }
            case ROW -> {
                List<?> given = value instanceof Object[] array ? Arrays.asList(array) : (List<?>) value;
                List<@Nullable Object> fields = new ArrayList<>();
                for (DataType field : ((RowType) type).types()) {
                    fields.add(convert(given.get(fields.size()), field, column));
                }
                yield fields;
            }
        };
    }

    /** Calcite's decimals may have more digits than their type says. */
    private static @Nullable Object assigned(Object number, DataType type, String column) {
        String digits = number instanceof BigDecimal decimal ? decimal.toPlainString() : number.toString();
        return Casts.assign(Vector.of(StringType.STRING, digits), new Field(column, type), ZoneOffset.UTC)
                .getObject(0);
    }
}
