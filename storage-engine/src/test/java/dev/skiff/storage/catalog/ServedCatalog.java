package dev.skiff.storage.catalog;

import dev.skiff.storage.catalog.ServedHistory.Entry;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.Cache;
import dev.skiff.storage.task.TaskContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A catalog that, like a REST server, keeps names, schemas and snapshots itself, here in memory. A table's folder is named by
 * its identity, and holds nothing that says what the table is, so code that takes a catalog for a folder fails on it.
 */
final class ServedCatalog implements Catalog {
    private final FileIo io = new LocalFileIo();
    private final Cache cache = Cache.shareOfHeap();
    private final Location root;
    private final Set<String> databases = new TreeSet<>(Set.of(DEFAULT_DATABASE));
    private final Map<TableName, Entry> tables = new HashMap<>();
    private final Map<TableName, View> views = new HashMap<>();

    ServedCatalog(Location root) {
        this.root = root;
    }

    synchronized Entry entry(TableName name) {
        return tables.get(name);
    }

    @Override
    public synchronized List<String> databases() {
        return List.copyOf(databases);
    }

    @Override
    public synchronized boolean hasDatabase(String name) {
        return databases.contains(name);
    }

    @Override
    public synchronized void createDatabase(String name, Map<String, String> properties, TaskContext context) {
        CatalogRules.checkNewDatabase(this, name);
        databases.add(name);
    }

    @Override
    public synchronized void dropDatabase(String name, boolean cascade, TaskContext context) {
        CatalogRules.tablesToDrop(this, name, cascade).forEach(table -> dropTable(new TableName(name, table), context));
        views.keySet().removeIf(view -> view.database().equals(name));
        databases.remove(name);
    }

    @Override
    public synchronized List<String> tables(String database, Predicate<String> wanted) {
        return namesIn(database, tables.keySet()).stream().filter(wanted).toList();
    }

    @Override
    public synchronized Optional<TableHandle> load(TableName name) {
        return Optional.ofNullable(tables.get(name)).map(entry -> handle(name, entry));
    }

    @Override
    public void createTable(
            TableName name, TableDefinition definition, @Nullable Consumer<Table> rows, TaskContext context) {
        CatalogRules.checkFree(this, "table", name);
        Entry entry = new Entry(name, root.resolve(UUID.randomUUID().toString()), Table.firstSchema(definition));
        try {
            if (rows != null) {
                rows.accept(Table.open(handle(name, entry)));
            }
            context.checkCancelled();
            synchronized (this) {
                CatalogRules.checkFree(this, "table", name);
                tables.put(name, entry);
            }
        } catch (RuntimeException e) {
            io.deleteTree(entry.location);
            throw e;
        }
    }

    @Override
    public void replaceTable(
            TableName name,
            TableDefinition definition,
            Consumer<Table> rows,
            @Nullable TableState read,
            TaskContext context) {
        new Replacement(CatalogRules.existing(this, name), definition, read, context).run(rows);
    }

    @Override
    public synchronized void renameTable(TableName from, TableName to, TaskContext context) {
        TableHandle table = CatalogRules.existing(this, from);
        if (!CatalogRules.changesCase(this, from, to)) {
            CatalogRules.checkFree(this, "table", to);
        }
        CatalogRules.checkMayRename(table, context);
        Entry entry = tables.remove(from);
        entry.name = to;
        tables.put(to, entry);
    }

    @Override
    public synchronized void dropTable(TableName name, TaskContext context) {
        CatalogRules.existing(this, name);
        Entry entry = tables.remove(name);
        entry.name = null;
        io.deleteTree(entry.location);
    }

    @Override
    public synchronized List<String> views(String database) {
        return namesIn(database, views.keySet());
    }

    @Override
    public synchronized boolean hasView(TableName name) {
        return views.containsKey(name);
    }

    @Override
    public synchronized Optional<View> findView(TableName name) {
        return Optional.ofNullable(views.get(name));
    }

    @Override
    public synchronized void createView(View view, boolean replace) {
        if (!(replace && hasView(view.name()))) {
            CatalogRules.checkFree(this, "view", view.name());
        }
        views.put(view.name(), view);
    }

    @Override
    public synchronized void dropView(TableName name) {
        if (views.remove(name) == null) {
            throw CatalogRules.unknown("view", name);
        }
    }

    private TableHandle handle(TableName name, Entry entry) {
        return new TableHandle(
                name, io, new TablePaths(entry.location), cache, table -> new ServedHistory(table, entry));
    }

    private List<String> namesIn(String database, Set<TableName> names) {
        CatalogRules.checkDatabase(this, database);
        return names.stream()
                .filter(name -> name.database().equals(database))
                .map(TableName::table)
                .sorted()
                .toList();
    }
}
