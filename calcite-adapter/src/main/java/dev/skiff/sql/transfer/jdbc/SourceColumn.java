package dev.skiff.sql.transfer.jdbc;

import dev.skiff.storage.type.DataType;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * How one column of the source is asked for and read.
 *
 * @param selection the item of the SELECT list, with {@code %s} for the column
 */
record SourceColumn(DataType type, Getter getter, Comparisons comparisons, String selection) {

    /** Gives the whole value as a scalar of the type, or fails. */
    interface Getter {
        @Nullable
        Object get(ResultSet row, int position) throws SQLException;
    }

    /** The conditions under which the source keeps at least the rows that Skiff would. */
    enum Comparisons {
        NONE,
        /** Equal text is equal in every collation, and Skiff drops what only the collation finds equal. */
        EQUALITY,
        ALL
    }

    SourceColumn(DataType type, Getter getter) {
        this(type, getter, Comparisons.NONE, "%s");
    }

    SourceColumn comparing(Comparisons trusted) {
        return new SourceColumn(type, getter, trusted, selection);
    }

    SourceColumn selectedAs(String item) {
        return new SourceColumn(type, getter, comparisons, item);
    }
}
