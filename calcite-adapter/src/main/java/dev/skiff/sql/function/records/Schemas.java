package dev.skiff.sql.function.records;

import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.VariantType;
import dev.skiff.storage.type.variant.Variant;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the type of a sample, and spells it as Spark does. */
final class Schemas {
    private static final DecimalType ANY_BIGINT = new DecimalType(20, 0);

    /** Whether the sample is JSON, in which a fraction is a DOUBLE, and a STRING can hold whatever else. */
    private final boolean json;

    private Schemas(boolean json) {
        this.json = json;
    }

    static String ofJson(Variant sample) {
        DataType type = readable(new Schemas(true).typeOf(sample));
        return text(type == null ? RowType.of() : type, "STRUCT");
    }

    static String ofVariant(Variant value) {
        return text(new Schemas(false).typeOf(value), "OBJECT");
    }

    static String text(DataType type, String rowWord) {
        if (type instanceof RowType row) {
            return row.fields().stream()
                    .map(field -> quoted(field.name()) + ": " + text(field.type(), rowWord))
                    .collect(Collectors.joining(", ", rowWord + "<", ">"));
        }
        return switch (type.kind()) {
            case ARRAY -> "ARRAY<" + text(((ArrayType) type).element(), rowWord) + ">";
            case DECIMAL -> type.toString().replace(" ", "");
            case NULL -> "VOID";
            case TIMESTAMP -> "TIMESTAMP_NTZ";
            case TIMESTAMP_LTZ -> "TIMESTAMP";
            default -> type.kind().name();
        };
    }

    private static String quoted(String name) {
        return name.matches("[A-Za-z_][A-Za-z0-9_]*") ? name : "`" + name.replace("`", "``") + "`";
    }

    private DataType typeOf(Variant value) {
        return switch (value.kind()) {
            case OBJECT ->
                row(IntStream.range(0, value.size()).mapToObj(i -> new Field(value.name(i), typeOf(value.member(i)))));
            case ARRAY ->
                new ArrayType(IntStream.range(0, value.size())
                        .mapToObj(i -> typeOf(value.member(i)))
                        .reduce(SimpleType.NULL, this::merge));
            case DECIMAL -> {
                BigDecimal number = value.decimalValue();
                int scale = Math.max(0, number.stripTrailingZeros().scale());
                yield json && number.scale() > 0
                        ? SimpleType.DOUBLE
                        : new DecimalType(Math.max(number.setScale(scale).precision(), scale), scale);
            }
            default -> value.type();
        };
    }

    /** With one field for each name, in their order. */
    private RowType row(Stream<Field> fields) {
        Map<String, DataType> types = new TreeMap<>();
        fields.forEach(field -> types.merge(field.name(), field.type(), this::merge));
        return new RowType(types.entrySet().stream()
                .map(each -> new Field(each.getKey(), each.getValue()))
                .toList());
    }

    private DataType merge(DataType a, DataType b) {
        if (a.equals(b) || a == SimpleType.NULL || b == SimpleType.NULL) {
            return a == SimpleType.NULL ? b : a;
        }
        if (a instanceof RowType left && b instanceof RowType right) {
            return row(Stream.concat(left.fields().stream(), right.fields().stream()));
        }
        if (a instanceof ArrayType left && b instanceof ArrayType right) {
            return new ArrayType(merge(left.element(), right.element()));
        }
        if (a.kind().isNumeric() && b.kind().isNumeric()) {
            return Objects.requireNonNull(TypeRules.commonType(
                    a == SimpleType.BIGINT ? ANY_BIGINT : a, b == SimpleType.BIGINT ? ANY_BIGINT : b));
        }
        return json ? StringType.STRING : VariantType.VARIANT;
    }

    /** Without the objects that have no field, which leaves null of one, and with STRING where only nulls were seen. */
    private static @Nullable DataType readable(DataType type) {
        if (type instanceof ArrayType array) {
            DataType element = readable(array.element());
            return element == null ? null : new ArrayType(element);
        }
        if (!(type instanceof RowType row)) {
            return type == SimpleType.NULL ? StringType.STRING : type;
        }
        List<Field> fields = new ArrayList<>();
        for (Field field : row.fields()) {
            DataType kept = readable(field.type());
            if (kept != null) {
                fields.add(new Field(field.name(), kept));
            }
        }
        return fields.isEmpty() ? null : new RowType(fields);
    }
}
