package dev.skiff.storage.schema;

import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;

/** The changes of type under which Paimon still reads a column's old files. */
final class TypeChanges {
    private TypeChanges() {}

    /**
     * A read casts straight from a file's type to the current one, so INT to STRING to DATE fails though each step is
     * allowed. This checks every field that both types have.
     */
    static void checkReadableAs(DataType stored, DataType wanted, String path) {
        if (stored instanceof RowType from && wanted instanceof RowType to) {
            for (Field field : to.fields()) {
                int position = field.id() == Field.NO_ID ? from.indexOf(field.name()) : from.indexOfId(field.id());
                if (position >= 0) {
                    checkReadableAs(from.field(position).type(), field.type(), ColumnRules.join(path, field.name()));
                }
            }
        } else if (stored instanceof ListType from && wanted instanceof ListType to && from.kind() == to.kind()) {
            checkReadableAs(from.entryType(), to.entryType(), path);
        } else if (!canCast(stored, wanted)) {
            throw ColumnRules.invalid("The column '" + path + "' cannot become " + wanted + ": files may hold it as "
                    + stored + ", which has no cast to that");
        }
    }

    static boolean canCast(DataType stored, DataType wanted) {
        TypeKind from = stored.kind();
        TypeKind to = wanted.kind();
        if (from.isNested() || to.isNested() || from == TypeKind.OPAQUE || to == TypeKind.OPAQUE) {
            return stored.equals(wanted);
        }
        if (from == to || from == TypeKind.STRING) {
            return true;
        }
        if (wanted instanceof StringType text) {
            return !text.fixed() || from.isNumeric() || from == TypeKind.BOOLEAN || from == TypeKind.BINARY;
        }
        return switch (from) {
            case BOOLEAN -> to.isNumeric();
            case TINYINT, SMALLINT -> to.isNumeric() || to == TypeKind.BOOLEAN;
            case INT, BIGINT -> to.isNumeric() || to == TypeKind.BOOLEAN || to.isTimestamp();
            case FLOAT, DOUBLE, DECIMAL -> to.isNumeric();
            case DATE, TIME -> to.isTimestamp();
            case TIMESTAMP, TIMESTAMP_LTZ ->
                to.isTimestamp()
                        || to == TypeKind.DATE
                        || to == TypeKind.TIME
                        || to == TypeKind.INT
                        || to == TypeKind.BIGINT;
            default -> false;
        };
    }

    /** Whether the new type is a wider one of the same family. */
    static boolean widens(DataType stored, DataType wanted) {
        if (stored instanceof StringType from && wanted instanceof StringType to) {
            return from.length() <= to.length();
        }
        if (stored instanceof BinaryType from && wanted instanceof BinaryType to) {
            return from.length() <= to.length();
        }
        if (stored instanceof DecimalType from && wanted instanceof DecimalType to) {
            return from.scale() <= to.scale() && from.precision() - from.scale() <= to.precision() - to.scale();
        }
        if (stored instanceof TimestampType from && wanted instanceof TimestampType to) {
            return from.precision() <= to.precision();
        }
        if (stored instanceof TimeType from && wanted instanceof TimeType to) {
            return from.precision() <= to.precision();
        }
        TypeKind from = stored.kind();
        TypeKind to = wanted.kind();
        return from == to
                || (from.isNumeric()
                        && to.isNumeric()
                        && (from.compareTo(to) < 0 || from == TypeKind.DECIMAL)
                        && (from != TypeKind.DECIMAL || to.isApproximate()));
    }
}
