package dev.skiff.sql.adapter;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.BlobValue;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.jspecify.annotations.Nullable;

/** Puts one column's values into the forms of Calcite's runtime, and refuses those that these cannot hold whole. */
record ToCalcite(String table, Field column, RelDataTypeSystem system) {
    private static final int NANOS_PER_MILLI = 1_000_000;

    @Nullable
    Object convert(@Nullable Object scalar) {
        return convert(scalar, column.type(), false);
    }

    /** A ROW is an array, but a list where it is the element of a collection. */
    private @Nullable Object convert(@Nullable Object scalar, DataType type, boolean element) {
        if (scalar == null) {
            return null;
        }
        return switch (type.kind()) {
            case BOOLEAN, INT, BIGINT, FLOAT, DOUBLE, STRING -> scalar;
            case TINYINT -> ((Integer) scalar).byteValue();
            case SMALLINT -> ((Integer) scalar).shortValue();
            case DECIMAL -> decimal((BigDecimal) scalar, ColumnTypes.declared((DecimalType) type, system));
            case BINARY -> new ByteString(((Bytes) scalar).array());
            case BLOB -> new ByteString(((BlobValue) scalar).readAll());
            case VARIANT -> scalar.toString();
            case DATE -> Math.toIntExact(((LocalDate) scalar).toEpochDay());
            case TIME -> (int) (((LocalTime) scalar).toNanoOfDay() / NANOS_PER_MILLI);
            case TIMESTAMP -> millis(((LocalDateTime) scalar).toInstant(ZoneOffset.UTC), scalar);
            case TIMESTAMP_LTZ -> millis((Instant) scalar, scalar);
            case ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                ((List<?>) scalar).forEach(each -> elements.add(convert(each, ((ListType) type).entryType(), true)));
                yield elements;
            }
            case MULTISET -> {
                List<@Nullable Object> elements = new ArrayList<>();
                ((Map<?, ?>) scalar)
                        .forEach((each, count) -> elements.addAll(Collections.nCopies(
                                (Integer) count, convert(each, ((MultisetType) type).element(), true))));
                yield elements;
            }
            case MAP -> {
                MapType map = (MapType) type;
                Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
                ((Map<?, ?>) scalar)
                        .forEach((key, value) ->
                                entries.put(convert(key, map.key(), true), convert(value, map.value(), false)));
                yield entries;
            }
            case ROW -> {
                List<?> values = (List<?>) scalar;
                @Nullable Object[] fields = new Object[values.size()];
                for (int i = 0; i < fields.length; i++) {
                    fields[i] = convert(values.get(i), ((RowType) type).field(i).type(), false);
                }
                yield element ? Arrays.asList(fields) : fields;
            }
            case OPAQUE, NULL, INTERVAL_MONTHS, INTERVAL_MICROS ->
                throw refusal(ErrorCode.UNSUPPORTED, "a " + type, "has no such type");
        };
    }

    private BigDecimal decimal(BigDecimal value, DecimalType declared) {
        if (!declared.holds(value)
                || (value.scale() > declared.scale()
                        && value.stripTrailingZeros().scale() > declared.scale())) {
            throw refusal(
                    ErrorCode.NUMERIC_OVERFLOW,
                    value.toPlainString(),
                    "would cut it to " + declared + ". " + ColumnTypes.MORE_DIGITS);
        }
        return value.setScale(declared.scale(), RoundingMode.UNNECESSARY);
    }

    private long millis(Instant instant, Object shown) {
        if (!instant.truncatedTo(ChronoUnit.MILLIS).equals(instant)) {
            throw refusal(
                    ErrorCode.INVALID_DATETIME,
                    shown.toString(),
                    "would cut it to milliseconds. Leave the column out, or read it through jdbc:paimon:");
        }
        return instant.toEpochMilli();
    }

    private SkiffException refusal(ErrorCode code, String value, String reason) {
        return new SkiffException(
                code,
                "The column '" + column.name() + "' of '" + table + "' holds " + value + ", and Calcite " + reason);
    }
}
