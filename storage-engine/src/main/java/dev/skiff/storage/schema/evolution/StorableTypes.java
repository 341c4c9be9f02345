package dev.skiff.storage.schema.evolution;

import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;

/** The types of the columns that are made for a query's values. */
public final class StorableTypes {
    private StorableTypes() {}

    /** Everything may be NULL in the new column, and a bare NULL, which has no type, makes a STRING. */
    public static DataType of(DataType type) {
        if (type instanceof ArrayType array) {
            return new ArrayType(of(array.element()));
        } else if (type instanceof MapType map) {
            return new MapType(of(map.key()), of(map.value()));
        } else if (type instanceof RowType row) {
            return new RowType(row.fields().stream()
                    .map(field -> new Field(field.name(), of(field.type())))
                    .toList());
        }
        return type == SimpleType.NULL ? StringType.STRING : type == SimpleType.BLOB ? BinaryType.BYTES : type;
    }
}
