package dev.skiff.storage.source;

import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.VariantType;
import java.util.Collection;
import java.util.List;

/**
 * A column, a field inside one, or a part of a VARIANT in either. A path passes through an ARRAY to the fields of its elements.
 *
 * @param ids the id of the column, and then that of each field on the way
 * @param keys where those lead to a VARIANT, the keys of the objects on the way into it
 */
public record ColumnPath(List<Integer> ids, List<String> keys) {
    public ColumnPath {
        ids = List.copyOf(ids);
        keys = List.copyOf(keys);
    }

    /**
     * The column with only the fields that the paths lead into; all of it if none starts with it. A ROW keeps some field in any
     * case, which tells where it is NULL.
     */
    public static Field narrow(Field column, Collection<ColumnPath> paths) {
        List<ColumnPath> inside = paths.stream()
                .filter(path -> path.startsWith(column))
                .map(ColumnPath::rest)
                .toList();
        return inside.isEmpty() || inside.stream().anyMatch(path -> path.ids.isEmpty() && path.keys.isEmpty())
                ? column
                : column.withType(narrow(column.type(), inside));
    }

    private static DataType narrow(DataType type, List<ColumnPath> paths) {
        if (type instanceof ArrayType array) {
            return array.withElement(narrow(array.element(), paths));
        }
        if (type instanceof VariantType) {
            return new VariantType(paths.stream().map(ColumnPath::keys).toList());
        }
        if (!(type instanceof RowType row) || row.size() == 0) {
            return type;
        }
        List<Field> kept = row.fields().stream()
                .filter(field -> paths.stream().anyMatch(path -> path.startsWith(field)))
                .map(field -> narrow(field, paths))
                .toList();
        return new RowType(kept.isEmpty() ? List.of(row.field(0)) : kept);
    }

    private boolean startsWith(Field field) {
        return ids.get(0) == field.id();
    }

    private ColumnPath rest() {
        return new ColumnPath(ids.subList(1, ids.size()), keys);
    }
}
