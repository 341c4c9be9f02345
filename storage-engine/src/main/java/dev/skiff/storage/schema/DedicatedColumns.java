package dev.skiff.storage.schema;

import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.TypeKind;

/** Which columns of a table with data evolution lie in files of their own. */
public final class DedicatedColumns {
    public static final String VECTOR_FORMAT = "vector.file.format";

    private DedicatedColumns() {}

    /** Whether each of the column's values lies in a {@code .blob} file, and not behind a descriptor in an ordinary one. */
    public static boolean isInBlobFiles(Field column, TableSchema schema) {
        return column.type().contains(TypeKind.BLOB)
                && !schema.options().list("blob-descriptor-field").contains(column.name());
    }

    /** All such columns share a file. */
    public static boolean isInVectorFiles(Field column, TableSchema schema) {
        return column.type() instanceof ArrayType array
                && array.isVector()
                && !schema.options().string(VECTOR_FORMAT, "").isBlank();
    }

    public static boolean contains(Field column, TableSchema schema) {
        return isInBlobFiles(column, schema) || isInVectorFiles(column, schema);
    }
}
