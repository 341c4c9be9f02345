package dev.skiff.storage.format.variant;

import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;

/**
 * The ROW that stands for a VARIANT in a file. A shredded one has, for the whole and for each shredded member, a pair of {@code
 * value} and {@code typed_value}. What has the expected type is in the latter, and anything else in the former; an object may have
 * some fields in each; and a field that is in neither is absent.
 */
public final class StoredVariant {
    public static final String METADATA = "metadata";
    public static final String VALUE = "value";
    public static final String TYPED_VALUE = "typed_value";

    public static final RowType PLAIN =
            RowType.of(new Field(0, VALUE, BinaryType.BYTES, false), new Field(1, METADATA, BinaryType.BYTES, false));

    private StoredVariant() {}

    /**
     * The ROW for values that are expected to have a shape, in which VARIANT stands for anything.
     *
     * @throws IllegalArgumentException if it has a type that Paimon does not shred
     */
    public static RowType of(DataType shape) {
        return shape.kind() == TypeKind.VARIANT
                ? PLAIN
                : pair(List.of(new Field(0, METADATA, BinaryType.BYTES, false)), shape, false);
    }

    private static RowType pair(List<Field> before, DataType shape, boolean mayBeAbsent) {
        List<Field> fields = new ArrayList<>(before);
        boolean isTyped = shape.kind() != TypeKind.VARIANT;
        fields.add(new Field(fields.size(), VALUE, BinaryType.BYTES, isTyped || mayBeAbsent));
        if (isTyped) {
            fields.add(new Field(fields.size(), TYPED_VALUE, typed(shape), true));
        }
        return new RowType(fields);
    }

    private static DataType typed(DataType shape) {
        if (shape instanceof RowType object && object.size() > 0) {
            List<Field> fields = new ArrayList<>();
            for (Field field : object.fields()) {
                fields.add(new Field(fields.size(), field.name(), pair(List.of(), field.type(), true), false));
            }
            return new RowType(fields);
        }
        if (shape instanceof ArrayType array && !array.isVector()) {
            return new ArrayType(pair(List.of(), array.element(), false), false);
        }
        if (shape.kind().isNumeric() || shape.kind() == TypeKind.BOOLEAN) {
            return shape;
        }
        if (shape instanceof StringType || shape instanceof BinaryType) {
            return shape instanceof StringType ? StringType.STRING : BinaryType.BYTES;
        }
        throw new IllegalArgumentException("Paimon shreds no " + shape);
    }
}
