package dev.skiff.storage.format.blob;

import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.List;
import java.util.function.UnaryOperator;

/** Turns the BLOBs of a column into something else, also inside an ARRAY or as the values of a MAP. */
public final class BlobColumns {
    private BlobColumns() {}

    /** The type with BYTES in place of BLOB, as an ordinary file has a column of descriptors. */
    public static DataType asBytes(DataType type) {
        if (type instanceof ArrayType array) {
            return array.withElement(BinaryType.BYTES);
        }
        return type instanceof MapType map
                ? new MapType(map.key(), map.keyNullable(), BinaryType.BYTES, map.valueNullable())
                : BinaryType.BYTES;
    }

    /** The vector under a type of the same shape, with each value at its bottom that is not NULL converted. */
    public static FlatVector convert(Vector column, DataType type, UnaryOperator<Object> conversion) {
        FlatVector values = column.flatten();
        if (values instanceof ListVector list) {
            FlatVector entries = convert(list.entries(), ((ListType) type).entryType(), conversion);
            return new ListVector(type, entries, list.offsets(), list.validity(), list.size());
        }
        if (values instanceof RowVector pairs) {
            FlatVector converted =
                    convert(pairs.field(1), ((RowType) type).field(1).type(), conversion);
            return new RowVector(type, List.of(pairs.field(0), converted), pairs.validity(), pairs.size());
        }
        VectorBuilder result = VectorBuilder.of(type, values.size());
        for (int row = 0; row < values.size(); row++) {
            Object value = values.getObject(row);
            result.appendObject(value == null ? null : conversion.apply(value));
        }
        return result.build();
    }
}
