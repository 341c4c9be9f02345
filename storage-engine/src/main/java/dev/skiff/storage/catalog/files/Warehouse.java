package dev.skiff.storage.catalog.files;

import static dev.skiff.storage.schema.TablePaths.DATABASE_SUFFIX;

import dev.skiff.storage.catalog.View;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.ManifestCache;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.MetadataFiles;
import dev.skiff.storage.snapshot.StreamingJobs;
import dev.skiff.storage.snapshot.TableStore;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The databases, tables and views below one folder. Methods take names in their exact case, which the {@code resolve}
 * methods find. Opening and reading create nothing. Several threads may use it.
 */
public final class Warehouse {
    /** It is always there, even before its folder is. */
    public static final String DEFAULT_DATABASE = "default";

    private static final String BRANCH_MARK = "$branch_";
    private static final Set<String> RESERVED_DATABASES = Set.of("sys", "information_schema");

    /** A staged table that has been written to within this time may yet be finished. */
    private static final Duration LONGEST_STALL = Duration.ofDays(1);

    private final FileIo io;
    private final Location root;
    private final Map<String, String> tableDefaults;
    private final ManifestCache cache = new ManifestCache();
    private final Leftovers leftovers;
    private final TableFolders folders;

    private Warehouse(FileIo io, Location root, Map<String, String> tableDefaults) {
        this.io = io;
        this.root = root;
        this.tableDefaults = new TreeMap<>(tableDefaults);
        leftovers = new Leftovers(io);
        folders = new TableFolders(io, leftovers, this::store);
    }

    public static Warehouse open(FileIo io, Location root) {
        return open(io, root, Map.of());
    }

    /** The defaults are options that every new table gets, unless it sets them. */
    public static Warehouse open(FileIo io, Location root, Map<String, String> tableDefaults) {
        return new Warehouse(io, root, tableDefaults);
    }

    /** The databases' names, sorted. */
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

    private boolean hasDatabase(String name) {
        return name.equals(DEFAULT_DATABASE)
                || (!name.isEmpty() && Names.isFileName(name + DATABASE_SUFFIX) && isFolder(folder(name)));
    }

    /** The exact name of the database that has this one, ignoring case. */
    public Optional<String> resolveDatabase(String name) {
        return hasDatabase(name) ? Optional.of(name) : Names.match(name, databases());
    }

    public void createDatabase(String name) {
        Names.checkNew("database", name);
        if (RESERVED_DATABASES.contains(name.toLowerCase(Locale.ROOT))) {
            throw Names.illegal("database", name, "it is reserved");
        }
        resolveDatabase(name).ifPresent(taken -> {
            throw new SkiffException(ErrorCode.ALREADY_EXISTS, "The database '" + taken + "' already exists");
        });
        io.makeFolders(folder(name));
    }

    /** Drops an empty database or, with {@code cascade}, its tables and views too, one by one. */
    public void dropDatabase(String name, boolean cascade, TaskContext context) {
        checkDatabase(name);
        if (name.equals(DEFAULT_DATABASE)) {
            throw new SkiffException(ErrorCode.INVALID_STATEMENT, "The database 'default' cannot be dropped");
        }
        List<String> tables = tables(name);
        if (!cascade && !(tables.isEmpty() && views(name).isEmpty())) {
            throw notEmpty(name);
        }
        String action = "drop the database '" + name + "'";
        List<TableStore> remains = new ArrayList<>();
        for (FileStatus entry : io.list(folder(name))) {
            String entryName = entry.location().name();
            TableStore store = TableStore.at(new TableName(name, entryName), io, entry.location());
            if (tables.contains(entryName)) {
                FolderContent.checkOurs(io, entry.location(), true, action);
            } else if (entry.isDirectory() ? !isOwnFolder(entryName) : !FolderContent.isHidden(entry.location())) {
                folders.checkUnused(store, action);
                remains.add(store);
            }
        }
        tables.forEach(table -> folders.drop(existing(new TableName(name, table)), context));
        for (TableStore store : remains) {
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
            throw notEmpty(name);
        }
    }

    /** The names of a database's tables, sorted, whether or not Skiff can read them. */
    public List<String> tables(String database) {
        return tables(database, name -> true);
    }

    /** As {@link #tables(String)}, but looks only into the folders of the wanted names. */
    public List<String> tables(String database, Predicate<String> wanted) {
        checkDatabase(database);
        return io.names(folder(database)).stream()
                .filter(wanted)
                .filter(name -> mayBeTable(new TableName(database, name)))
                .sorted()
                .toList();
    }

    /** The names that may be tables or views of the database, found without looking into any folder. */
    public List<String> candidateNames(String database) {
        List<String> names = new ArrayList<>(views(database));
        names.addAll(io.names(folder(database)));
        return names;
    }

    /** Whether the table exists; {@code t$branch_x} names a branch of {@code t}. */
    public boolean hasTable(TableName name) {
        return store(name).filter(store -> store.schemas().exists()).isPresent();
    }

    /** The exact name of the table or view that has this one, ignoring case. It may be a table's branch. */
    public Optional<TableName> resolve(TableName name) {
        if (hasTable(name) || hasView(name)) {
            return Optional.of(name);
        }
        int mark = branchMark(name);
        if (mark >= 0) {
            String branch = name.table().substring(mark + BRANCH_MARK.length());
            return resolve(new TableName(name.database(), name.table().substring(0, mark)))
                    .flatMap(table -> store(table)
                            .flatMap(store -> Names.match(branch, store.branchNames()))
                            .map(exact -> new TableName(table.database(), table.table() + BRANCH_MARK + exact)));
        }
        return resolveDatabase(name.database()).flatMap(database -> {
            List<String> candidates = new ArrayList<>(views(database));
            io.names(folder(database)).stream()
                    .filter(table -> table.equalsIgnoreCase(name.table()) && hasTable(new TableName(database, table)))
                    .forEach(candidates::add);
            return Names.match(name.table(), candidates).map(table -> new TableName(database, table));
        });
    }

    /** The table with its current schema; {@code t$branch_x} names a branch of {@code t}. */
    public Optional<Table> findTable(TableName name) {
        return store(name).flatMap(Table::find);
    }

    /** As {@link #findTable}, but a missing table is an error. */
    public Table table(TableName name) {
        return findTable(name).orElseThrow(() -> unknown("table", name));
    }

    /** Makes an empty table. */
    public Table createTable(TableName name, TableDefinition definition) {
        createTable(name, definition, null, TaskContext.standalone());
        return table(name);
    }

    /**
     * Makes a table that nobody sees before it has its first rows.
     *
     * @param rows commits them to the table that it is given, which is of no use afterwards; null for none
     */
    public void createTable(
            TableName name, TableDefinition definition, @Nullable Consumer<Table> rows, TaskContext context) {
        checkFree("table", name);
        TableSchema schema = Table.firstSchema(definition.withDefaults(tableDefaults));
        // Writing takes time, in which a view or a table in another case can take the name.
        Consumer<Table> filling = rows == null ? null : rows.andThen(filled -> checkFree("table", name));
        if (!folders.create(store(name).orElseThrow(), schema, filling, context)) {
            throw taken("table", name);
        }
    }

    /**
     * Gives a table another definition and other rows in one step. It keeps its history, unless its partition columns change.
     *
     * @param rows as for {@link #createTable}
     * @param read the state of this table that the rows are made from, if they are; a change to it since is a CONFLICT
     */
    public void replaceTable(
            TableName name,
            TableDefinition definition,
            Consumer<Table> rows,
            @Nullable TableState read,
            TaskContext context) {
        new Replacement(existing(name), definition.withDefaults(tableDefaults), read, context).run(rows);
    }

    public void dropTable(TableName name) {
        dropTable(name, TaskContext.standalone());
    }

    /** Removes the table and all its files, wherever they lie. */
    public void dropTable(TableName name, TaskContext context) {
        TableStore table = existing(name);
        FolderContent.checkOurs(io, folder(name), true, "drop " + name);
        folders.drop(table, context);
        long stalled = System.currentTimeMillis() - LONGEST_STALL.toMillis();
        Leftovers.optionally(folder(name), () -> leftovers.sweep(folder(name.database()), stalled, context), context);
    }

    /** Removes what an interrupted drop or rename has left of a table that is gone. */
    public void finishInterrupted(TableName name) {
        store(name).filter(store -> store.paths().isMain()).ifPresent(folders::finishInterrupted);
    }

    /**
     * Removes what interrupted statements have left in a database: dropped tables, and unfinished ones that nothing has been
     * written to since the time.
     */
    public void sweep(String database, long olderThanMillis, TaskContext context) {
        leftovers.sweep(root, olderThanMillis, context);
        leftovers.sweep(folder(database), olderThanMillis, context);
        if (!io.movesAtOnce(folder(database))) {
            for (String name : io.names(folder(database))) {
                Leftovers.optionally(folder(database), () -> finishInterrupted(new TableName(database, name)), context);
            }
        }
    }

    public void renameTable(TableName from, TableName to, TaskContext context) {
        TableStore table = existing(from);
        Optional<TableStore> target = store(to).filter(store -> store.paths().isMain());
        // A name may change in its case alone.
        boolean changesCase = !to.equals(from) && resolve(to).equals(Optional.of(from));
        if (!changesCase
                && (to.equals(from)
                        || target.filter(store -> folders.isHalfRenamed(table, store))
                                .isEmpty())) {
            checkFree("table", to);
        }
        StreamingJobs.of(table, context).refuseIfRunning("rename", "it would go on writing under the old name");
        if (!folders.rename(table, target.orElseThrow(), context)) {
            throw taken("table", to);
        }
    }

    /** The names of a database's views, sorted. */
    public List<String> views(String database) {
        checkDatabase(database);
        return ViewFiles.in(folder(database)).names(io);
    }

    public Optional<View> findView(TableName name) {
        return viewFile(name)
                .flatMap(file -> MetadataFiles.read(io, file).map(content -> ViewFiles.decode(name, file, content)));
    }

    /** Stores a view; with {@code replace}, over any view of that name. */
    public void createView(View view, boolean replace) {
        Optional<Location> old = resolve(view.name()).filter(this::hasView).flatMap(this::viewFile);
        if (replace && old.isPresent()) {
            io.replace(old.get(), ViewFiles.encode(view));
            io.sync(List.of(old.get()));
            return;
        }
        checkFree("view", view.name());
        if (!io.createIfAbsent(viewFile(view.name()).orElseThrow(), ViewFiles.encode(view))) {
            throw taken("view", view.name());
        }
    }

    public void dropView(TableName name) {
        io.delete(viewFile(name).filter(io::exists).orElseThrow(() -> unknown("view", name)));
    }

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

    private void checkDatabase(String name) {
        if (!hasDatabase(name)) {
            throw new SkiffException(ErrorCode.UNKNOWN_DATABASE, "The database '" + name + "' does not exist");
        }
    }

    private void checkFree(String kind, TableName name) {
        Names.checkNew(kind, name.table());
        if (name.table().contains("$")) {
            throw Names.illegal(kind, name.table(), "'$' starts the name of a system table or a branch");
        }
        checkDatabase(name.database());
        resolve(name).ifPresent(other -> {
            throw taken(hasView(other) ? "view" : "table", other);
        });
    }

    /** A whole table, and not one of its branches. */
    private TableStore existing(TableName name) {
        if (!hasTable(name)) {
            throw unknown("table", name);
        }
        if (branchMark(name) >= 0) {
            throw new SkiffException(
                    ErrorCode.INVALID_STATEMENT,
                    name + " is a branch and not a table: remove it with sys.delete_branch");
        }
        return store(name).orElseThrow();
    }

    private static boolean isOwnFolder(String name) {
        return name.equals(ViewFiles.FOLDER) || Leftovers.isHolder(name);
    }

    private Optional<TableStore> store(TableName name) {
        int mark = branchMark(name);
        TableName table =
                mark < 0 ? name : new TableName(name.database(), name.table().substring(0, mark));
        String branch = mark < 0 ? TablePaths.MAIN_BRANCH : name.table().substring(mark + BRANCH_MARK.length());
        return isFileName(table, "") && Names.isFileName("branch-" + branch)
                ? Optional.of(new TableStore(table, io, new TablePaths(folder(table), branch), cache))
                : Optional.empty();
    }

    private Optional<Location> viewFile(TableName name) {
        return isFileName(name, "view-")
                ? Optional.of(ViewFiles.in(folder(name.database())).file(name.table()))
                : Optional.empty();
    }

    private static boolean isFileName(TableName name, String prefix) {
        return Names.isFileName(name.database() + DATABASE_SUFFIX) && Names.isFileName(prefix + name.table());
    }

    private static int branchMark(TableName name) {
        int dollar = name.table().indexOf('$');
        return dollar >= 0 && name.table().regionMatches(true, dollar, BRANCH_MARK, 0, BRANCH_MARK.length())
                ? dollar
                : -1;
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

    private static SkiffException unknown(String kind, TableName name) {
        return new SkiffException(ErrorCode.UNKNOWN_TABLE, "The " + kind + " " + name + " does not exist");
    }

    private static SkiffException notEmpty(String database) {
        return new SkiffException(
                ErrorCode.NOT_EMPTY,
                "The database '" + database + "' is not empty: drop its tables and views first, or add CASCADE");
    }

    static SkiffException taken(String kind, TableName name) {
        return new SkiffException(ErrorCode.ALREADY_EXISTS, "The " + kind + " " + name + " already exists");
    }
}
