package dev.skiff.jdbc;

import dev.skiff.sql.session.Session;
import dev.skiff.storage.catalog.Warehouse;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A table or view in a listing. Its definition is read only if the listing needs it. */
record ListedTable(TableName name, boolean isView) {
    /** The tables and views whose names match, in the order of their databases and names. */
    static List<ListedTable> matching(Warehouse warehouse, Predicate<String> databases, Predicate<String> names) {
        List<ListedTable> found = new ArrayList<>();
        for (String database : warehouse.databases().stream().filter(databases).toList()) {
            warehouse
                    .tables(database, names)
                    .forEach(table -> found.add(new ListedTable(new TableName(database, table), false)));
            warehouse.views(database).stream()
                    .filter(names)
                    .forEach(view -> found.add(new ListedTable(new TableName(database, view), true)));
        }
        found.sort(Comparator.comparing((ListedTable table) -> table.name().database())
                .thenComparing(table -> table.name().table()));
        return found;
    }

    /** Empty for a view, and for a broken table, which gives a warning so that it does not hide the others. */
    Optional<TableSchema> schema(Session session, TaskContext context) {
        try {
            return isView
                    ? Optional.empty()
                    : session.warehouse().findTable(name).map(Table::schema);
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
