package dev.skiff.sql.function.cast;

import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.Timestamps;
import dev.skiff.storage.type.VariantType;
import dev.skiff.storage.type.variant.Variant;
import dev.skiff.storage.type.variant.VariantBuilder;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts SQL's values into variants, and takes them out. */
final class VariantCasts {
    private VariantCasts() {}

    /** Rows and maps become objects. Paimon's variants have no time of day and no nanoseconds, so those become text. */
    static Variant of(Object value, DataType type, ZoneId zone) {
        VariantBuilder builder = new VariantBuilder();
        add(value, type, zone, builder);
        return builder.view();
    }

    /** As {@link QuickCasts#attempt}: the values, if each is just what the type holds. */
    static @Nullable FlatVector attempt(BytesVector variants, DataType to) {
        VectorBuilder results = VectorBuilder.of(to, variants.size());
        for (int row = 0; row < variants.size(); row++) {
            if (variants.isNull(row)) {
                results.appendNull();
            } else if (!appendAsItIs(variants.getVariant(row), results)) {
                return null;
            }
        }
        return results.build();
    }

    /** The type of what {@link #members} gives. */
    static DataType withVariantMembers(DataType nested) {
        if (nested instanceof RowType row) {
            return new RowType(row.names().stream()
                    .map(name -> new Field(name, VariantType.VARIANT))
                    .toList());
        }
        return nested instanceof ArrayType
                ? new ArrayType(VariantType.VARIANT)
                : new MapType(StringType.STRING, VariantType.VARIANT);
    }

    /** An array as an ARRAY, or an object as a ROW or a MAP. A field that the object lacks is NULL. */
    static Object members(Variant value, DataType nested) {
        List<@Nullable Variant> items = new ArrayList<>();
        if (nested instanceof RowType row) {
            row.names().forEach(name -> items.add(alone(value.field(name.getBytes(StandardCharsets.UTF_8)))));
            return items;
        }
        Map<String, @Nullable Variant> pairs = new LinkedHashMap<>();
        for (int position = 0; position < value.size(); position++) {
            if (nested instanceof ArrayType) {
                items.add(alone(value.member(position)));
            } else {
                pairs.put(value.name(position), alone(value.member(position)));
            }
        }
        return nested instanceof ArrayType ? items : pairs;
    }

    /** Without the names of all the rest of its document. */
    private static @Nullable Variant alone(@Nullable Variant part) {
        if (part == null) {
            return null;
        }
        VariantBuilder builder = new VariantBuilder();
        builder.add(part);
        return builder.view();
    }

    private static boolean appendAsItIs(Variant value, VectorBuilder results) {
        Variant.Kind kind = value.kind();
        DataType to = results.type();
        if (kind == Variant.Kind.NULL) {
            results.appendNull();
        } else if (kind == Variant.Kind.STRING && to.equals(StringType.STRING)) {
            ((BytesVector.Builder) results)
                    .append(value.bytes(), value.contentStart(), value.end() - value.contentStart());
        } else if (kind == Variant.Kind.INTEGER && to == SimpleType.BIGINT) {
            ((LongVector.Builder) results).append(value.longValue());
        } else if (kind == Variant.Kind.INTEGER
                && to == SimpleType.INT
                && value.longValue() == (int) value.longValue()) {
            ((IntVector.Builder) results).append((int) value.longValue());
        } else if ((kind == Variant.Kind.DOUBLE || kind == Variant.Kind.INTEGER) && to == SimpleType.DOUBLE) {
            ((DoubleVector.Builder) results)
                    .append(kind == Variant.Kind.DOUBLE ? value.doubleValue() : (double) value.longValue());
        } else {
            return false;
        }
        return true;
    }

    private static void add(@Nullable Object value, DataType type, ZoneId zone, VariantBuilder builder) {
        if (value == null) {
            builder.addNull();
            return;
        }
        switch (type.kind()) {
            case BOOLEAN -> builder.addBoolean((Boolean) value);
            case TINYINT, SMALLINT, INT, BIGINT -> builder.addInteger(((Number) value).longValue());
            case FLOAT -> builder.addFloat((Float) value);
            case DOUBLE -> builder.addDouble((Double) value);
            case DECIMAL -> builder.addDecimal((BigDecimal) value);
            case STRING -> builder.addString(Chars.isChar(type) ? Chars.trim((String) value) : (String) value);
            case BINARY -> builder.addBinary(((Bytes) value).array(), 0, ((Bytes) value).array().length);
            case DATE -> builder.addDate(Math.toIntExact(((LocalDate) value).toEpochDay()));
            case TIME -> builder.addString(ValueText.of(value, type, zone));
            case TIMESTAMP, TIMESTAMP_LTZ -> {
                Instant instant = Timestamps.asInstant(value);
                if (instant.truncatedTo(ChronoUnit.MICROS).equals(instant)) {
                    builder.addTimestamp(Timestamps.toMicros(instant), value instanceof Instant);
                } else {
                    builder.addString(ValueText.of(value, type, zone));
                }
            }
            case VARIANT -> builder.add((Variant) value);
            case ARRAY -> {
                VariantBuilder.Opened array = builder.open();
                for (Object element : (List<?>) value) {
                    builder.element();
                    add(element, ((ArrayType) type).element(), zone, builder);
                }
                builder.endArray(array);
            }
            case MAP, MULTISET, ROW -> addObject(value, type, zone, builder);
            case INTERVAL_MONTHS, INTERVAL_MICROS, BLOB, NULL, OPAQUE ->
                throw new IllegalStateException("No variant holds a " + type);
        }
    }

    private static void addObject(Object value, DataType type, ZoneId zone, VariantBuilder builder) {
        VariantBuilder.Opened object = builder.open();
        if (type instanceof RowType row) {
            for (int i = 0; i < row.size(); i++) {
                builder.field(row.field(i).name().getBytes(StandardCharsets.UTF_8));
                add(((List<?>) value).get(i), row.field(i).type(), zone, builder);
            }
        } else {
            List<DataType> types = ((RowType) ((ListType) type).entryType()).types();
            ((Map<?, ?>) value).forEach((key, item) -> {
                builder.field(ValueText.of(key, types.get(0), zone).getBytes(StandardCharsets.UTF_8));
                add(item, types.get(1), zone, builder);
            });
        }
        if (!builder.endObject(object)) {
            throw new IllegalArgumentException("two of its keys have the same text");
        }
    }
}
