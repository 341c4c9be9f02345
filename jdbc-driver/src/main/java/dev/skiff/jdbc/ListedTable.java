package dev.skiff.jdbc;

import dev.skiff.sql.session.Session;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A table or view in a listing. Its definition is read only if the listing needs it.
 *
 * @param listed the schemas that the catalog gives together for the table's database
 */
record ListedTable(TableName name, boolean isView, Supplier<Map<String, TableSchema>> listed) {
    ListedTable(TableName name, boolean isView) {
        this(name, isView, Map::of);
    }

    /** Empty for a view, and for a broken table, which gives a warning so that it does not hide the others. */
    Optional<TableSchema> schema(Session session, TaskContext context) {
        try {
            return isView
                    ? Optional.empty()
                    : Optional.ofNullable(listed.get().get(name.table()))
                            .or(() -> session.catalog().findTable(name).map(Table::schema));
        } catch (SkiffException e) {
            context.warn("Cannot describe " + name + ": " + e.getMessage());
            return Optional.empty();
        }
    }

    List<Field> columns(Session session, TaskContext context) {
        if (!isView) {
            return schema(session, context)
                    .map(schema -> schema.rowType().fields())
                    .orElse(List.of());
        }
        try {
            return session.viewColumns(name.database(), name.table(), context).stream()
                    .map(column -> new Field(column.label(), column.type(), column.nullable()))
                    .toList();
        } catch (SkiffException e) {
            context.warn("Cannot describe " + name + ": " + e.getMessage());
            return List.of();
        }
    }
}
