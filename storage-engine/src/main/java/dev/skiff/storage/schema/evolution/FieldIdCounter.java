package dev.skiff.storage.schema.evolution;

import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;
import java.util.function.IntUnaryOperator;

/** Hands out field ids, depth first, from one space for the whole table. */
public final class FieldIdCounter {
    private int highest;

    public FieldIdCounter(int highestUsed) {
        this.highest = highestUsed;
    }

    public int highest() {
        return highest;
    }

    public Field assign(Field field) {
        return renumbered(field, id -> ++highest);
    }

    private static Field renumbered(Field field, IntUnaryOperator newId) {
        return field.withId(newId.applyAsInt(field.id())).withType(renumbered(field.type(), newId));
    }

    /** The type with a new id for each field within it, depth first. */
    public static DataType renumbered(DataType type, IntUnaryOperator newId) {
        if (type instanceof RowType row) {
            return new RowType(
                    row.fields().stream().map(field -> renumbered(field, newId)).toList());
        }
        if (type instanceof ArrayType array) {
            return array.withElement(renumbered(array.element(), newId));
        }
        if (type instanceof MultisetType multiset) {
            return new MultisetType(renumbered(multiset.element(), newId), multiset.elementNullable());
        }
        if (type instanceof MapType map) {
            return new MapType(
                    renumbered(map.key(), newId),
                    map.keyNullable(),
                    renumbered(map.value(), newId),
                    map.valueNullable());
        }
        return type;
    }
}
