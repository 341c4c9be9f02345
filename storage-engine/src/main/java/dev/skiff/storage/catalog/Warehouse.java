package dev.skiff.storage.catalog;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.ManifestCache;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.MetadataFiles;
import dev.skiff.storage.snapshot.TableStore;
import dev.skiff.storage.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * The databases, tables and views below one folder. Methods take names in their exact case, which the {@code resolve}
 * methods find. Opening and reading create nothing. Several threads may use it.
 */
public final class Warehouse {
    /** It is always there, even before its folder is. */
    public static final String DEFAULT_DATABASE = "default";

    private static final String DATABASE_SUFFIX = ".db";
    private static final String BRANCH_MARK = "$branch_";
    private static final Set<String> RESERVED_DATABASES = Set.of("sys", "information_schema");

    private final FileIo io;
    private final Location root;
    private final ManifestCache cache = new ManifestCache();

    private Warehouse(FileIo io, Location root) {
        this.io = io;
        this.root = root;
    }

    public static Warehouse open(FileIo io, Location root) {
        return new Warehouse(io, root);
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

    /** Drops an empty database or, with {@code cascade}, all that it holds. */
    public void dropDatabase(String name, boolean cascade) {
        checkDatabase(name);
        if (name.equals(DEFAULT_DATABASE)) {
            throw new SkiffException(ErrorCode.INVALID_STATEMENT, "The database 'default' cannot be dropped");
        }
        if (!cascade && !(tables(name).isEmpty() && views(name).isEmpty())) {
            throw new SkiffException(
                    ErrorCode.NOT_EMPTY,
                    "The database '" + name + "' is not empty: drop its tables and views first, or add CASCADE");
        }
        discard(folder(name));
    }

    /** The names of a database's tables, sorted, whether or not Skiff can read them. */
    public List<String> tables(String database) {
        return tables(database, name -> true);
    }

    /** As {@link #tables(String)}, but looks only into the folders of the wanted names. */
    public List<String> tables(String database, Predicate<String> wanted) {
        checkDatabase(database);
        return io.list(folder(database)).stream()
                .filter(FileStatus::isDirectory)
                .map(entry -> entry.location().name())
                .filter(wanted)
                .filter(name -> mayBeTable(new TableName(database, name)))
                .sorted()
                .toList();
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

    public Table createTable(TableName name, TableDefinition definition) {
        checkFree("table", name);
        TableSchema schema = Table.firstSchema(definition);
        TableStore store = store(name).orElseThrow();
        if (io.exists(store.paths().snapshots().folder())
                || io.exists(store.paths().consumers().folder())) {
            setAsideRemains(name);
        }
        if (!store.schemas().publish(schema)) {
            throw taken("table", name);
        }
        return Table.open(store);
    }

    /** Removes the table and all its files, but for those under external paths. */
    public void dropTable(TableName name) {
        checkWholeTable(name);
        discard(folder(name));
    }

    public void renameTable(TableName from, TableName to) {
        checkWholeTable(from);
        // A name may change in its case alone.
        if (to.equals(from) || !resolve(to).equals(Optional.of(from))) {
            checkFree("table", to);
            setAsideRemains(to);
        }
        io.rename(folder(from), folder(to));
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
            return true;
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

    private void checkWholeTable(TableName name) {
        if (!hasTable(name)) {
            throw unknown("table", name);
        }
        if (branchMark(name) >= 0) {
            throw new SkiffException(
                    ErrorCode.INVALID_STATEMENT,
                    name + " is a branch and not a table: remove it with sys.delete_branch");
        }
    }

    private void discard(Location folder) {
        io.discard(folder, root.resolve(".dropped-" + UUID.randomUUID()));
    }

    /**
     * A writer that raced with a drop can leave files in a folder without a schema. They must not become part of a new
     * table, and are kept in case they are what is left of a damaged one.
     */
    private void setAsideRemains(TableName name) {
        if (io.exists(folder(name)) && !hasTable(name)) {
            io.rename(folder(name), root.resolve(".remains-" + UUID.randomUUID()));
        }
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

    private static SkiffException taken(String kind, TableName name) {
        return new SkiffException(ErrorCode.ALREADY_EXISTS, "The " + kind + " " + name + " already exists");
    }
}
