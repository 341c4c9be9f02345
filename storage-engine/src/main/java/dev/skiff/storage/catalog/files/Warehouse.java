package dev.skiff.storage.catalog.files;

import static dev.skiff.storage.schema.TablePaths.DATABASE_SUFFIX;

import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.CatalogRules;
import dev.skiff.storage.catalog.Replacement;
import dev.skiff.storage.catalog.View;
import dev.skiff.storage.commit.FileHistory;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.HistoryWatch;
import dev.skiff.storage.snapshot.MetadataFiles;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.Cache;
import dev.skiff.storage.task.TaskContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The catalog that is a folder, as Paimon's {@code filesystem}: a table is a folder with a schema in that of its database. */
public final class Warehouse implements Catalog {
    /** A staged table that has been written to within this time may yet be finished. */
    private static final Duration LONGEST_STALL = Duration.ofDays(1);

    private final FileIo io;
    private final Location root;
    private final Map<String, String> tableDefaults;
    private final Cache cache;
    private final Leftovers leftovers;
    private final TableFolders folders;

    private Warehouse(FileIo io, Location root, Map<String, String> tableDefaults, Cache cache) {
        this.io = io;
        this.root = root;
        this.cache = cache;
        this.tableDefaults = new TreeMap<>(tableDefaults);
        leftovers = new Leftovers(io);
        folders = new TableFolders(io, this::load);
    }

    public static Warehouse open(FileIo io, Location root) {
        return open(io, root, Map.of(), Cache.shareOfHeap());
    }

    /** The defaults are options that every new table gets, unless it sets them. */
    public static Warehouse open(FileIo io, Location root, Map<String, String> tableDefaults, Cache cache) {
        return new Warehouse(io, root, tableDefaults, cache);
    }

    @Override
    public List<String> databases() {
        Set<String> names = new TreeSet<>(Set.of(DEFAULT_DATABASE));
        for (FileStatus entry : io.list(root)) {
            String name = entry.location().name();
            if (entry.isDirectory() && name.endsWith(DATABASE_SUFFIX) && !name.equals(DATABASE_SUFFIX)) {
                names.add(name.substring(0, name.length() - DATABASE_SUFFIX.length()));
            }
        }
        return List.copyOf(names);
    }

    @Override
    public boolean hasDatabase(String name) {
        return name.equals(DEFAULT_DATABASE)
                || (!name.isEmpty() && Names.isFileName(name + DATABASE_SUFFIX) && isFolder(folder(name)));
    }

    @Override
    public void createDatabase(String name, Map<String, String> properties, TaskContext context) {
        CatalogRules.checkNewDatabase(this, name);
        CatalogRules.checkNoLocation(properties);
        io.makeFolders(folder(name));
        if (!properties.isEmpty()) {
            context.warn("A database is only a folder, so the comment and options of " + name + " are not kept");
        }
    }

    @Override
    public void dropDatabase(String name, boolean cascade, TaskContext context) {
        List<String> tables = CatalogRules.tablesToDrop(this, name, cascade);
        String action = "drop the database '" + name + "'";
        List<TableHandle> remains = new ArrayList<>();
        for (FileStatus entry : io.list(folder(name))) {
            String entryName = entry.location().name();
            TableHandle store = FileHistory.tableAt(new TableName(name, entryName), io, entry.location());
            if (tables.contains(entryName)) {
                FolderContent.checkOurs(io, entry.location(), true, action);
            } else if (entry.isDirectory() ? !isOwnFolder(entryName) : !FolderContent.isHidden(entry.location())) {
                folders.checkUnused(store, action);
                remains.add(store);
            }
        }
        tables.forEach(table -> folders.drop(CatalogRules.existing(this, new TableName(name, table)), context));
        for (TableHandle store : remains) {
            folders.finishInterrupted(store);
            if (!store.schemas().exists()) {
                io.deleteTree(store.paths().root());
            }
        }
        io.deleteTree(ViewFiles.in(folder(name)).folder());
        io.names(folder(name)).stream()
                .filter(Leftovers::isHolder)
                .forEach(holder -> leftovers.removeHolder(folder(name).resolve(holder), context));
        leftovers.removeEmptyFolders(folder(name));
        if (hasDatabase(name)) {
            throw CatalogRules.notEmpty(name);
        }
    }

    @Override
    public List<String> tables(String database, Predicate<String> wanted) {
        CatalogRules.checkDatabase(this, database);
        return io.names(folder(database)).stream()
                .filter(wanted)
                .filter(name -> mayBeTable(new TableName(database, name)))
                .sorted()
                .toList();
    }

    @Override
    public List<String> candidateNames(String database) {
        List<String> names = new ArrayList<>(views(database));
        names.addAll(io.names(folder(database)));
        return names;
    }

    @Override
    public Optional<TableHandle> load(TableName name) {
        return isFileName(name, "")
                ? Optional.of(new TableHandle(name, io, new TablePaths(folder(name)), cache, FileHistory::new))
                : Optional.empty();
    }

    @Override
    public Optional<HistoryWatch> watch(TableState state) {
        return Optional.ofNullable(state.snapshot())
                .map(snapshot -> new HistoryWatch(state.store(), snapshot, state.schema()));
    }

    @Override
    public void createTable(
            TableName name, TableDefinition definition, @Nullable Consumer<Table> rows, TaskContext context) {
        CatalogRules.checkFree(this, "table", name);
        TableSchema schema = Table.firstSchema(definition.withDefaults(tableDefaults));
        // Writing takes time, in which a view or a table in another case can take the name.
        Consumer<Table> filling =
                rows == null ? null : rows.andThen(filled -> CatalogRules.checkFree(this, "table", name));
        if (!folders.create(load(name).orElseThrow(), schema, filling, context)) {
            throw CatalogRules.taken("table", name);
        }
    }

    @Override
    public void replaceTable(
            TableName name,
            TableDefinition definition,
            Consumer<Table> rows,
            @Nullable TableState read,
            TaskContext context) {
        new Replacement(CatalogRules.existing(this, name), definition.withDefaults(tableDefaults), read, context)
                .run(rows);
    }

    @Override
    public void dropTable(TableName name, TaskContext context) {
        TableHandle table = CatalogRules.existing(this, name);
        folders.checkOurs(table, "drop " + name);
        folders.drop(table, context);
        long stalled = System.currentTimeMillis() - LONGEST_STALL.toMillis();
        Leftovers.optionally(folder(name), () -> leftovers.sweep(folder(name.database()), stalled, context), context);
    }

    @Override
    public void finishInterrupted(TableName name) {
        load(name).ifPresent(folders::finishInterrupted);
    }

    @Override
    public void sweep(String database, long olderThanMillis, TaskContext context) {
        leftovers.sweep(root, olderThanMillis, context);
        leftovers.sweep(folder(database), olderThanMillis, context);
        if (!io.movesAtOnce(folder(database))) {
            for (String name : io.names(folder(database))) {
                Leftovers.optionally(folder(database), () -> finishInterrupted(new TableName(database, name)), context);
            }
        }
    }

    @Override
    public void renameTable(TableName from, TableName to, TaskContext context) {
        TableHandle table = CatalogRules.existing(this, from);
        Optional<TableHandle> target = load(to);
        if (!CatalogRules.changesCase(this, from, to)
                && (to.equals(from)
                        || target.filter(store -> folders.isHalfRenamed(table, store))
                                .isEmpty())) {
            CatalogRules.checkFree(this, "table", to);
        }
        CatalogRules.checkMayRename(table, context);
        if (!folders.rename(table, target.orElseThrow(), context)) {
            throw CatalogRules.taken("table", to);
        }
    }

    @Override
    public List<String> views(String database) {
        CatalogRules.checkDatabase(this, database);
        return ViewFiles.in(folder(database)).names(io);
    }

    @Override
    public Optional<View> findView(TableName name) {
        return viewFile(name)
                .flatMap(file -> MetadataFiles.read(io, file).map(content -> ViewFiles.decode(name, file, content)));
    }

    @Override
    public void createView(View view, boolean replace) {
        Optional<Location> old = resolve(view.name()).filter(this::hasView).flatMap(this::viewFile);
        if (replace && old.isPresent()) {
            io.replace(old.get(), ViewFiles.encode(view));
            io.sync(List.of(old.get()));
            return;
        }
        CatalogRules.checkFree(this, "view", view.name());
        if (!io.createIfAbsent(viewFile(view.name()).orElseThrow(), ViewFiles.encode(view))) {
            throw CatalogRules.taken("view", view.name());
        }
    }

    @Override
    public void dropView(TableName name) {
        io.delete(viewFile(name).filter(io::exists).orElseThrow(() -> CatalogRules.unknown("view", name)));
    }

    @Override
    public boolean hasView(TableName name) {
        return viewFile(name).filter(io::exists).isPresent();
    }

    /** One folder that may not be read must not hide the other tables. Using it gives the error. */
    private boolean mayBeTable(TableName name) {
        try {
            return hasTable(name);
        } catch (SkiffException e) {
            return isFolder(folder(name));
        }
    }

    private static boolean isOwnFolder(String name) {
        return name.equals(ViewFiles.FOLDER) || Leftovers.isHolder(name);
    }

    private Optional<Location> viewFile(TableName name) {
        return isFileName(name, "view-")
                ? Optional.of(ViewFiles.in(folder(name.database())).file(name.table()))
                : Optional.empty();
    }

    private static boolean isFileName(TableName name, String prefix) {
        return Names.isFileName(name.database() + DATABASE_SUFFIX) && Names.isFileName(prefix + name.table());
    }

    private boolean isFolder(Location location) {
        return io.status(location).filter(FileStatus::isDirectory).isPresent();
    }

    private Location folder(String database) {
        return root.resolve(database + DATABASE_SUFFIX);
    }

    private Location folder(TableName name) {
        return folder(name.database()).resolve(name.table());
    }
}
