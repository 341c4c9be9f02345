package dev.skiff.storage.vector;

import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.type.variant.VariantJson;
import java.time.ZoneId;
import java.util.List;

/** Values as programs get them that know nothing of Paimon: a VARIANT is JSON text, a BLOB its bytes, and a VECTOR an array. */
public final class PlainValues {
    private PlainValues() {}

    private static DataType typeOf(DataType type) {
        return type.withLeaves(leaf -> leaf.kind() == TypeKind.VARIANT
                ? StringType.STRING
                : leaf.kind() == TypeKind.BLOB ? BinaryType.BYTES : leaf);
    }

    public static RowType typeOf(RowType row) {
        return new RowType(row.fields().stream()
                .map(field -> field.withType(typeOf(field.type())))
                .toList());
    }

    /** The values in the type that {@link #typeOf} gives. The zone is that of the instants in JSON. */
    public static Vector of(Vector values, ZoneId zone) {
        DataType type = typeOf(values.type());
        if (type.equals(values.type())) {
            return values;
        }
        FlatVector flat = values.flatten();
        if (flat instanceof RowVector rows) {
            List<FlatVector> fields = rows.fields().stream()
                    .map(field -> of(field.withValidity(Bits.and(field.validity(), rows.validity(), rows.size())), zone)
                            .flatten())
                    .toList();
            return new RowVector(type, fields, rows.validity(), rows.size());
        }
        if (flat instanceof ListVector lists) {
            // A slice shares the entries of the rows around it.
            ListVector.Builder own = new ListVector.Builder((ListType) lists.type(), lists.size());
            own.append(lists);
            ListVector tight = own.build();
            return new ListVector(
                    type, of(tight.entries(), zone).flatten(), tight.offsets(), tight.validity(), tight.size());
        }
        BytesVector encoded = (BytesVector) flat;
        BytesVector.Builder plain = new BytesVector.Builder(type, flat.size());
        for (int row = 0; row < flat.size(); row++) {
            if (flat.isNull(row)) {
                plain.appendNull();
            } else if (type.kind() == TypeKind.STRING) {
                plain.append(VariantJson.text(encoded.getVariant(row), zone));
            } else {
                plain.append(encoded.getBlob(row).readAll());
            }
        }
        return plain.build();
    }
}
