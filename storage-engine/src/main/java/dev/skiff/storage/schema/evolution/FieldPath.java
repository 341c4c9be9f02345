package dev.skiff.storage.schema.evolution;

import dev.skiff.storage.schema.rules.ColumnRules;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A column, or a part of one, by the ids that lead to it. It is the same in every schema of a table. */
public record FieldPath(List<Integer> ids) {
    /** Stands for the id of an array's element or a map's value. */
    private static final int ENTRY = -2;

    /** Every column and every part of one that ALTER can change, each named by its path with dots. */
    public static Map<FieldPath, Field> all(RowType columns) {
        Map<FieldPath, Field> fields = new LinkedHashMap<>();
        collect(new FieldPath(List.of()), new Field("", columns), fields);
        return fields;
    }

    static FieldPath of(Field column) {
        return new FieldPath(List.of(column.id()));
    }

    public int columnId() {
        return ids.get(0);
    }

    public boolean isColumn() {
        return ids.size() == 1;
    }

    boolean isEntry() {
        return ids.get(ids.size() - 1) == ENTRY;
    }

    /** What one value of the column has at this path. Inside a NULL there is nothing. */
    public Stream<@Nullable Object> valuesIn(@Nullable Object value, DataType type) {
        if (isColumn()) {
            return Stream.of(value);
        }
        FieldPath rest = new FieldPath(ids.subList(1, ids.size()));
        if (value instanceof List<?> fields && type instanceof RowType row) {
            int position = row.indexOfId(rest.columnId());
            return position < 0
                    ? rest.valuesIn(null, type)
                    : rest.valuesIn(fields.get(position), row.field(position).type());
        }
        Collection<?> entries = value instanceof Map<?, ?> map ? map.values() : (Collection<?>) value;
        return entries == null
                ? Stream.empty()
                : entries.stream()
                        .flatMap(
                                entry -> rest.valuesIn(entry, parts(type).get(0).type()));
    }

    private static void collect(FieldPath path, Field parent, Map<FieldPath, Field> fields) {
        for (Field part : parts(parent.type())) {
            FieldPath longer = new FieldPath(
                    Stream.concat(path.ids.stream(), Stream.of(part.id())).toList());
            Field named = part.withName(ColumnRules.join(parent.name(), part.name()));
            fields.put(longer, named);
            collect(longer, named, fields);
        }
    }

    private static List<Field> parts(DataType type) {
        if (type instanceof ArrayType array) {
            return List.of(new Field(ENTRY, "element", array.element(), array.elementNullable()));
        }
        if (type instanceof MapType map) {
            return List.of(new Field(ENTRY, "value", map.value(), map.valueNullable()));
        }
        return type instanceof RowType row ? row.fields() : List.of();
    }
}
