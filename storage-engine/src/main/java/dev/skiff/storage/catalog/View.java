package dev.skiff.storage.catalog;

import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.type.Field;
import java.util.List;

/**
 * A named query, kept as the text that was written.
 *
 * @param dialect whose SQL the text is
 * @param defaultDatabase the database in which the text's bare names are looked up
 * @param columnNames the names that the view gives its query's columns; none if it takes the query's own
 * @param columns what the view gave when it was made, for other engines' listings; none if the catalog does not keep them
 */
public record View(
        TableName name,
        String sql,
        String dialect,
        String defaultDatabase,
        List<String> columnNames,
        List<Field> columns) {
    public static final String OWN_DIALECT = "skiff";

    public View {
        columnNames = List.copyOf(columnNames);
        columns = List.copyOf(columns);
    }
}
