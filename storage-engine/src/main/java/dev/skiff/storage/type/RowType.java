package dev.skiff.storage.type;

import java.util.List;
import java.util.stream.Collectors;

/** Named fields: the columns of a table, or a ROW value. */
public record RowType(List<Field> fields) implements DataType {
    public RowType {
        fields = List.copyOf(fields);
    }

    public static RowType of(Field... fields) {
        return new RowType(List.of(fields));
    }

    public int size() {
        return fields.size();
    }

    public Field field(int index) {
        return fields.get(index);
    }

    public List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    public List<DataType> types() {
        return fields.stream().map(Field::type).toList();
    }

    /** The position of the field with exactly this name, or -1. */
    public int indexOf(String name) {
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).name().equals(name)) {
                return i;
            }
        }
        return -1;
    }

    /** The position of the field with this id, or -1. */
    public int indexOfId(int id) {
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).id() == id) {
                return i;
            }
        }
        return -1;
    }

    public RowType project(List<Integer> positions) {
        return new RowType(positions.stream().map(fields::get).toList());
    }

    @Override
    public TypeKind kind() {
        return TypeKind.ROW;
    }

    @Override
    public Layout layout() {
        return Layout.ROW;
    }

    @Override
    public String toString() {
        return fields.stream().map(Field::toString).collect(Collectors.joining(", ", "ROW<", ">"));
    }
}
