package dev.skiff.sql.schema;

import dev.skiff.storage.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a statement's result.
 *
 * @param origin the table column whose values it shows unchanged, if there is one
 */
public record ResultColumn(
        String label,
        DataType type,
        boolean nullable,
        @Nullable Origin origin) {
    /** A column of a table. */
    public record Origin(String database, String table, String column) {}

    /** A computed column that may be NULL. */
    public ResultColumn(String label, DataType type) {
        this(label, type, true, null);
    }
}
