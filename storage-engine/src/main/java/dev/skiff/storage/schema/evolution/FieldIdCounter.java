package dev.skiff.storage.schema.evolution;

import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;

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
        return field.withId(++highest).withType(assignWithin(field.type()));
    }

    private DataType assignWithin(DataType type) {
        if (type instanceof RowType row) {
            return new RowType(row.fields().stream().map(this::assign).toList());
        }
        if (type instanceof ArrayType array) {
            return new ArrayType(assignWithin(array.element()), array.elementNullable());
        }
        if (type instanceof MultisetType multiset) {
            return new MultisetType(assignWithin(multiset.element()), multiset.elementNullable());
        }
        if (type instanceof MapType map) {
            return new MapType(
                    assignWithin(map.key()), map.keyNullable(), assignWithin(map.value()), map.valueNullable());
        }
        return type;
    }
}
