package dev.skiff.storage.schema;

import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.util.Set;

/** The columns that Paimon adds to a table's own. */
public final class SystemFields {
    public static final Field SEQUENCE_NUMBER =
            new Field(Integer.MAX_VALUE - 1, "_SEQUENCE_NUMBER", SimpleType.BIGINT, false);
    public static final Field VALUE_KIND = new Field(Integer.MAX_VALUE - 2, "_VALUE_KIND", SimpleType.TINYINT, false);
    /** A tracked row's id. */
    public static final Field ROW_ID = new Field(Integer.MAX_VALUE - 5, "_ROW_ID", SimpleType.BIGINT, true);

    /** The snapshot that last changed a tracked row. A file stores NULL for the snapshot that adds the file. */
    public static final Field ROW_SEQUENCE = SEQUENCE_NUMBER.withNullable(true);

    /** The first column of an audit log and of a stream. */
    public static final Field ROW_KIND = new Field(Integer.MAX_VALUE - 4, "rowkind", StringType.STRING, false);

    private static final String KEY_PREFIX = "_KEY_";
    private static final int FIRST_KEY_ID = Integer.MAX_VALUE / 2;
    private static final Set<String> RESERVED =
            Set.of(SEQUENCE_NUMBER.name(), VALUE_KIND.name(), ROW_KIND.name(), "_LEVEL", ROW_ID.name());

    private SystemFields() {}

    /** The copy of a key column that leads each record of a primary-key file. */
    static Field keyCopy(Field column) {
        return new Field(FIRST_KEY_ID + column.id(), KEY_PREFIX + column.name(), column.type(), column.nullable());
    }

    public static boolean isReserved(String columnName) {
        return columnName.startsWith(KEY_PREFIX) || RESERVED.contains(columnName);
    }
}
