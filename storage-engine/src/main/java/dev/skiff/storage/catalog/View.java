package dev.skiff.storage.catalog;

import dev.skiff.storage.schema.TableName;
import java.util.List;

/**
 * A named query, kept as the text that was written.
 *
 * @param defaultDatabase the database in which the text's bare names are looked up
 * @param columnNames the names that the view gives its query's columns; none if it takes the query's own
 */
public record View(TableName name, String sql, String defaultDatabase, List<String> columnNames) {
    public View {
        columnNames = List.copyOf(columnNames);
    }
}
