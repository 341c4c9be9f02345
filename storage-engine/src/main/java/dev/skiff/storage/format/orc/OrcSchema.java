package dev.skiff.storage.format.orc;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.FieldIds;
import dev.skiff.storage.format.StoredNames;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import java.util.List;
import org.apache.orc.TypeDescription;
import org.apache.orc.TypeDescription.Category;
import org.jspecify.annotations.Nullable;

/** The ORC types that Paimon gives to ours. */
final class OrcSchema {
    private static final String ID_ATTRIBUTE = "paimon.id";

    private OrcSchema() {}

    static TypeDescription of(RowType row) {
        TypeDescription struct = TypeDescription.createStruct();
        for (Field field : row.fields()) {
            struct.addField(field.name(), identified(field.type(), field, field.id(), 0));
        }
        return struct;
    }

    /** Null if the struct lacks it. */
    static @Nullable TypeDescription find(TypeDescription struct, Field field) {
        int position = struct.getFieldNames().indexOf(field.name());
        return position < 0 ? null : struct.getChildren().get(position);
    }

    /** Whether stored values can be read as the type. Fields of a ROW that the file lacks do not matter. */
    static boolean holds(TypeDescription stored, DataType type) {
        Category category = stored.getCategory();
        List<TypeDescription> children = stored.getChildren();
        return switch (type.kind()) {
            case BOOLEAN -> category == Category.BOOLEAN;
            case TINYINT, SMALLINT, INT, TIME -> isIntegerUpTo32Bits(category);
            case BIGINT -> category == Category.LONG || isIntegerUpTo32Bits(category);
            case FLOAT -> category == Category.FLOAT;
            case DOUBLE -> category == Category.DOUBLE || category == Category.FLOAT;
            case DECIMAL ->
                category == Category.DECIMAL
                        && stored.getScale() == ((DecimalType) type).scale()
                        && stored.getPrecision() <= ((DecimalType) type).precision();
            case STRING, BINARY ->
                category == Category.STRING
                        || category == Category.VARCHAR
                        || category == Category.CHAR
                        || category == Category.BINARY;
            case DATE -> category == Category.DATE;
            case TIMESTAMP, TIMESTAMP_LTZ -> category == Category.TIMESTAMP || category == Category.TIMESTAMP_INSTANT;
            case ARRAY -> category == Category.LIST && holds(children.get(0), ((ArrayType) type).element());
            case MAP, MULTISET ->
                category == Category.MAP
                        && holds(children.get(0), pair(type).get(0))
                        && holds(children.get(1), pair(type).get(1));
            case ROW ->
                category == Category.STRUCT
                        && ((RowType) type).fields().stream().allMatch(field -> {
                            TypeDescription child = find(stored, field);
                            return child == null || holds(child, field.type());
                        });
            case INTERVAL_MONTHS, INTERVAL_MICROS, NULL, VARIANT, BLOB, OPAQUE -> false;
        };
    }

    static StoredNames names(TypeDescription stored) {
        List<TypeDescription> children = stored.getChildren();
        return switch (stored.getCategory()) {
            case STRUCT -> StoredNames.of(stored.getFieldNames(), children, OrcSchema::names);
            case LIST -> StoredNames.listOf(names(children.get(0)));
            case MAP -> StoredNames.mapOf(names(children.get(0)), names(children.get(1)));
            default -> StoredNames.SCALAR;
        };
    }

    /** Whether a value has an instant in it, at any depth. */
    static boolean hasInstants(TypeDescription type) {
        return type.getCategory() == Category.TIMESTAMP_INSTANT
                || (type.getChildren() != null && type.getChildren().stream().anyMatch(OrcSchema::hasInstants));
    }

    /** The types of a map's or multiset's key and value. */
    static List<DataType> pair(DataType map) {
        return ((RowType) ((ListType) map).entryType()).types();
    }

    private static boolean isIntegerUpTo32Bits(Category category) {
        return category == Category.BYTE || category == Category.SHORT || category == Category.INT;
    }

    private static TypeDescription identified(DataType type, Field owner, int id, int depth) {
        TypeDescription described = describe(type, owner, depth + 1);
        return owner.id() == Field.NO_ID ? described : described.setAttribute(ID_ATTRIBUTE, String.valueOf(id));
    }

    private static TypeDescription describe(DataType type, Field owner, int depth) {
        int elementId = FieldIds.ofElement(owner.id(), depth);
        return switch (type.kind()) {
            case BOOLEAN -> TypeDescription.createBoolean();
            case TINYINT -> TypeDescription.createByte();
            case SMALLINT -> TypeDescription.createShort();
            case INT, TIME -> TypeDescription.createInt();
            case BIGINT -> TypeDescription.createLong();
            case FLOAT -> TypeDescription.createFloat();
            case DOUBLE -> TypeDescription.createDouble();
            case DECIMAL ->
                TypeDescription.createDecimal()
                        .withScale(((DecimalType) type).scale())
                        .withPrecision(((DecimalType) type).precision());
            case STRING -> string((StringType) type);
            case BINARY -> TypeDescription.createBinary();
            case DATE -> TypeDescription.createDate();
            case TIMESTAMP -> TypeDescription.createTimestamp();
            case TIMESTAMP_LTZ -> TypeDescription.createTimestampInstant();
            case ARRAY -> TypeDescription.createList(identified(((ArrayType) type).element(), owner, elementId, depth));
            case MAP, MULTISET ->
                TypeDescription.createMap(
                        identified(pair(type).get(0), owner, FieldIds.ofKey(owner.id(), depth), depth),
                        identified(pair(type).get(1), owner, elementId, depth));
            case ROW -> of((RowType) type);
            case INTERVAL_MONTHS, INTERVAL_MICROS, NULL, VARIANT, BLOB, OPAQUE ->
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED, "An ORC file cannot store `" + owner.name() + "` of the type " + type);
        };
    }

    private static TypeDescription string(StringType type) {
        if (type.length() == Integer.MAX_VALUE) {
            return TypeDescription.createString();
        }
        return (type.fixed() ? TypeDescription.createChar() : TypeDescription.createVarchar())
                .withMaxLength(type.length());
    }
}
