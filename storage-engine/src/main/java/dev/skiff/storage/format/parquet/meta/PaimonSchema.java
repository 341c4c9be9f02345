package dev.skiff.storage.format.parquet.meta;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.FieldIds;
import dev.skiff.storage.format.variant.StoredVariant;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.VariantType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** The Parquet schema that Paimon gives to a table's columns: the same types, names and field ids. */
public final class PaimonSchema {
    private final List<SchemaElement> elements = new ArrayList<>();

    private PaimonSchema() {}

    public static List<SchemaElement> of(RowType columns) {
        PaimonSchema schema = new PaimonSchema();
        schema.addRow(new SchemaElement("paimon_schema"), columns);
        return schema.elements;
    }

    private void addRow(SchemaElement element, RowType row) {
        if (row.size() == 0) {
            throw unsupported(element, row);
        }
        elements.add(element.setNum_children(row.size()));
        for (Field field : row.fields()) {
            add(field, field.id(), 0);
        }
    }

    /** Adds a field that lies {@code depth} lists or maps below the named field {@code ownerId}. */
    private void add(Field field, int ownerId, int depth) {
        SchemaElement element = new SchemaElement(field.name())
                .setRepetition_type(field.nullable() ? FieldRepetitionType.OPTIONAL : FieldRepetitionType.REQUIRED);
        if (ownerId != Field.NO_ID) {
            element.setField_id(field.id());
        }

        if (field.type() instanceof RowType row) {
            addRow(element, row);
        } else if (field.type() instanceof VariantType) {
            addRow(element, StoredVariant.PLAIN);
        } else if (field.type() instanceof ArrayType array) {
            addRepeated(Annotations.list(element), "list", 1);
            add(
                    new Field(
                            FieldIds.ofElement(ownerId, depth + 1),
                            "element",
                            array.element(),
                            array.elementNullable()),
                    ownerId,
                    depth + 1);
        } else if (field.type() instanceof ListType map) {
            RowType pair = (RowType) map.entryType();
            addRepeated(Annotations.map(element), "key_value", 2);
            add(pair.field(0).withId(FieldIds.ofKey(ownerId, depth + 1)).withNullable(false), ownerId, depth + 1);
            add(pair.field(1).withId(FieldIds.ofElement(ownerId, depth + 1)), ownerId, depth + 1);
        } else {
            elements.add(leaf(element, field.type()));
        }
    }

    private void addRepeated(SchemaElement outer, String name, int fields) {
        elements.add(outer.setNum_children(1));
        elements.add(new SchemaElement(name)
                .setRepetition_type(FieldRepetitionType.REPEATED)
                .setNum_children(fields));
    }

    private static SchemaElement leaf(SchemaElement element, DataType type) {
        return switch (type.kind()) {
            case BOOLEAN -> element.setType(Type.BOOLEAN);
            case TINYINT -> Annotations.integer(element.setType(Type.INT32), Byte.SIZE);
            case SMALLINT -> Annotations.integer(element.setType(Type.INT32), Short.SIZE);
            case INT -> element.setType(Type.INT32);
            case BIGINT -> element.setType(Type.INT64);
            case FLOAT -> element.setType(Type.FLOAT);
            case DOUBLE -> element.setType(Type.DOUBLE);
            case DECIMAL -> decimal(element, (DecimalType) type);
            case STRING -> Annotations.string(element.setType(Type.BYTE_ARRAY));
            case BINARY -> element.setType(Type.BYTE_ARRAY);
            case DATE -> Annotations.date(element.setType(Type.INT32));
            case TIME -> Annotations.time(element.setType(Type.INT32));
            case TIMESTAMP, TIMESTAMP_LTZ -> timestamp(element, (TimestampType) type);
            case INTERVAL_MONTHS, INTERVAL_MICROS, ARRAY, MAP, MULTISET, ROW, NULL, VARIANT, BLOB, OPAQUE ->
                throw unsupported(element, type);
        };
    }

    private static SchemaElement decimal(SchemaElement element, DecimalType type) {
        if (type.precision() <= DecimalType.MAX_LONG_PRECISION) {
            element.setType(type.precision() <= 9 ? Type.INT32 : Type.INT64);
        } else {
            element.setType(Type.FIXED_LEN_BYTE_ARRAY)
                    .setType_length(BigInteger.TEN.pow(type.precision()).bitLength() / Byte.SIZE + 1);
        }
        return Annotations.decimal(element, type.precision(), type.scale());
    }

    private static SchemaElement timestamp(SchemaElement element, TimestampType type) {
        return type.precision() > TimestampType.MAX_LONG_PRECISION
                ? element.setType(Type.INT96)
                : Annotations.timestamp(element.setType(Type.INT64), type.precision(), type.localZone());
    }

    private static SkiffException unsupported(SchemaElement element, DataType type) {
        return new SkiffException(
                ErrorCode.UNSUPPORTED, "A Parquet file cannot store `" + element.getName() + "` of the type " + type);
    }
}
