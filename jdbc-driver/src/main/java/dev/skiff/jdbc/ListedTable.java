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
import java.util.stream.Stream;

/** A table or view in a listing. Its definition is read only if the listing needs it. */
record ListedTable(TableName name, boolean isView) {
    /** The tables and views whose names match, in the order of their databases and names. */
    static List<ListedTable> matching(Warehouse warehouse, NamePattern databases, NamePattern names) {
        List<ListedTable> found = new ArrayList<>();
        for (String database : warehouse.databases().stream().filter(databases).toList()) {
            found.addAll(names.plainName()
                    .flatMap(name -> lookUp(warehouse, new TableName(database, name)))
                    .orElseGet(() -> search(warehouse, database, names)));
        }
        found.sort(Comparator.comparing((ListedTable table) -> table.name().database())
                .thenComparing(table -> table.name().table()));
        return found;
    }

    /**
     * Tools ask about each table in turn, so a plain name is not searched for in a listing. Empty if the look-up fails, as
     * it does for a folder that may not be read: the search still shows that.
     */
    private static Optional<List<ListedTable>> lookUp(Warehouse warehouse, TableName name) {
        try {
            return Optional.of(warehouse.resolve(name).stream()
                    .map(exact -> new ListedTable(exact, warehouse.hasView(exact)))
                    .toList());
        } catch (SkiffException e) {
            return Optional.empty();
        }
    }

    private static List<ListedTable> search(Warehouse warehouse, String database, NamePattern names) {
        return Stream.concat(
                        warehouse.tables(database, names).stream()
                                .map(table -> new ListedTable(new TableName(database, table), false)),
                        warehouse.views(database).stream()
                                .filter(names)
                                .map(view -> new ListedTable(new TableName(database, view), true)))
                .toList();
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
