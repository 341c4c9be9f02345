package dev.skiff.storage.catalog.metastore;

import dev.skiff.storage.catalog.BranchName;
import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.CatalogRules;
import dev.skiff.storage.catalog.Replacement;
import dev.skiff.storage.catalog.View;
import dev.skiff.storage.catalog.ViewSchema;
import dev.skiff.storage.catalog.metastore.Metastore.Place;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.IntentStore;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.Cache;
import dev.skiff.storage.task.TaskContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A catalog whose names are a {@link Metastore}'s, and whose tables are folders. {@link ListedFolders} changes the two together. */
final class MetastoreCatalog implements Catalog {
    /** Under this name the records of transactions are locked. */
    private static final TableName TRANSACTIONS = new TableName("sys", "skiff_transactions");

    private final MetastoreLink link;
    private final Metastore metastore;
    private final Map<String, String> tableDefaults;
    private final Cache cache;
    private final ListedFolders folders;

    MetastoreCatalog(MetastoreLink link, Map<String, String> tableDefaults, Cache cache) {
        this.link = link;
        this.tableDefaults = tableDefaults;
        this.cache = cache;
        metastore = link.metastore();
        folders = new ListedFolders(link, this::handle);
    }

    @Override
    public Set<String> ownOptions() {
        return metastore.ownOptions();
    }

    @Override
    public List<String> databases() {
        return Stream.concat(Stream.of(DEFAULT_DATABASE), metastore.databases().stream())
                .distinct()
                .sorted()
                .toList();
    }

    @Override
    public boolean hasDatabase(String name) {
        return name.equals(DEFAULT_DATABASE) || (isStoredAs(name) && metastore.hasDatabase(name));
    }

    @Override
    public void createDatabase(String name, Map<String, String> properties, TaskContext context) {
        CatalogRules.checkNewDatabase(this, name);
        if (!metastore.addDatabase(metastore.spelling(name), properties)) {
            throw CatalogRules.takenDatabase(name);
        }
    }

    @Override
    public void dropDatabase(String name, boolean cascade, TaskContext context) {
        List<String> tables = CatalogRules.tablesToDrop(this, name, cascade);
        metastore.entries(name, table -> !tables.contains(table)).forEach((table, entry) -> {
            if (entry instanceof Metastore.Foreign foreign) {
                throw new SkiffException(
                        ErrorCode.NOT_EMPTY,
                        "Cannot drop the database '" + name + "': " + table + " is " + foreign.description()
                                + ", which Skiff does not touch");
            }
        });
        Location folder = metastore.folderOf(name);
        tables.forEach(table -> dropTable(new TableName(name, table), context));
        views(name).forEach(view -> dropView(new TableName(name, view)));
        metastore.removeDatabase(name);
        folders.removeIfEmpty(name, folder, context);
    }

    @Override
    public List<String> tables(String database, Predicate<String> wanted) {
        CatalogRules.checkDatabase(this, database);
        return metastore.entries(database, wanted).entrySet().stream()
                .filter(entry -> entry.getValue() instanceof Place)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    /** The schemas are files, but one listing gives the places of all. A table that cannot be read is left to be asked for. */
    @Override
    public Map<String, TableSchema> listedSchemas(String database) {
        Map<String, TableSchema> schemas = new HashMap<>();
        metastore.entries(database, name -> true).forEach((name, entry) -> {
            if (entry instanceof Place place) {
                readableSchema(handle(new TableName(database, name), place.folder()))
                        .ifPresent(schema -> schemas.put(name, schema));
            }
        });
        return schemas;
    }

    @Override
    public List<String> candidateNames(String database) {
        return metastore.names(database);
    }

    @Override
    public Optional<TableHandle> load(TableName name) {
        return isStoredAs(name) ? folders.find(name).map(place -> handle(name, place.folder())) : Optional.empty();
    }

    /** A listed table exists even without its files, so that it can be dropped, and so that the error can say what is missing. */
    @Override
    public boolean hasTable(TableName name) {
        return isBranch(name) ? Catalog.super.hasTable(name) : load(name).isPresent();
    }

    @Override
    public Optional<Table> findTable(TableName name) {
        if (isBranch(name) || !isStoredAs(name)) {
            return Catalog.super.findTable(name);
        }
        Metastore.Entry entry = metastore.find(name).orElse(null);
        if (entry instanceof Metastore.Foreign foreign) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED, name + " is " + foreign.description() + ", and Skiff opens only Paimon's");
        }
        return entry instanceof Place place ? Optional.of(open(name, place)) : Optional.empty();
    }

    @Override
    public Optional<TableName> resolve(TableName name) {
        return Catalog.super.resolve(isBranch(name) ? name : stored(name));
    }

    @Override
    public Table createTable(TableName name, TableDefinition definition) {
        createTable(name, definition, null, TaskContext.standalone());
        return table(stored(name));
    }

    @Override
    public void createTable(
            TableName name, TableDefinition definition, @Nullable Consumer<Table> rows, TaskContext context) {
        checkFree("table", name);
        // Writing takes time, in which a view or a table in another case can take the name.
        Consumer<Table> filling =
                rows == null ? null : rows.andThen(filled -> CatalogRules.checkFree(this, "table", name));
        TableDefinition whole = definition.withDefaults(tableDefaults);
        Place place = metastore.placeFor(stored(name), new TableOptions(whole.options()));
        folders.create(stored(name), place, Table.firstSchema(whole.without(PATH)), filling, context);
    }

    /** The metastore is told before the commit, since it may refuse the new columns. */
    @Override
    public void replaceTable(
            TableName name,
            TableDefinition definition,
            Consumer<Table> rows,
            @Nullable TableState read,
            TaskContext context) {
        TableHandle table = CatalogRules.existing(this, name);
        Location folder = table.paths().root();
        AtomicReference<TableSchema> told = new AtomicReference<>();
        Consumer<Table> telling = rows.andThen(draft -> {
            metastore.update(name, folder, table.schemas().latest(), draft.schema());
            told.set(draft.schema());
        });
        try {
            new Replacement(table, definition.withDefaults(tableDefaults), read, context).run(telling);
        } finally {
            Optional.ofNullable(told.get()).ifPresent(schema -> folders.bringInStepAfterwards(table, schema, context));
        }
    }

    @Override
    public void renameTable(TableName from, TableName to, TaskContext context) {
        TableHandle table = CatalogRules.existing(this, from);
        TableName target = stored(to);
        if (target.equals(from) && !to.equals(from)) {
            return;
        }
        if (!CatalogRules.changesCase(this, from, target) && !folders.isHalfRenamed(table, target)) {
            checkFree("table", target);
        }
        CatalogRules.checkMayRename(table(from).store(), context);
        folders.rename(table, target, context);
    }

    @Override
    public void dropTable(TableName name, TaskContext context) {
        folders.drop(CatalogRules.existing(this, name), context);
    }

    @Override
    public void sweep(String database, long olderThanMillis, TaskContext context) {
        folders.sweep(database, olderThanMillis, context);
    }

    @Override
    public void repair(@Nullable String database, @Nullable String table, TaskContext context) {
        new Repair(link, folders, this::handle, context).run(database, table);
    }

    @Override
    public List<String> views(String database) {
        CatalogRules.checkDatabase(this, database);
        return metastore.views(database).stream().sorted().toList();
    }

    @Override
    public boolean hasView(TableName name) {
        return isStoredAs(name) && metastore.findView(name).isPresent();
    }

    @Override
    public Optional<View> findView(TableName name) {
        return isStoredAs(name) ? metastore.findView(name).map(view -> view.toView(name)) : Optional.empty();
    }

    @Override
    public void createView(View view, boolean replace) {
        Optional<TableName> old = replace ? resolve(view.name()).filter(this::hasView) : Optional.empty();
        if (old.isPresent()) {
            metastore.replaceView(old.get(), ViewSchema.of(view));
            return;
        }
        checkFree("view", view.name());
        if (!metastore.addView(stored(view.name()), ViewSchema.of(view))) {
            throw CatalogRules.taken("view", view.name());
        }
    }

    @Override
    public void dropView(TableName name) {
        if (!hasView(name)) {
            throw CatalogRules.unknown("view", name);
        }
        metastore.removeView(name);
    }

    /** It also makes the default database, which is listed before it is stored. */
    private void checkFree(String kind, TableName name) {
        CatalogRules.checkFree(this, kind, name);
        if (metastore.find(stored(name)).isPresent()) {
            throw CatalogRules.taken("table", name);
        }
        if (name.database().equals(DEFAULT_DATABASE) && !metastore.hasDatabase(DEFAULT_DATABASE)) {
            metastore.addDatabase(DEFAULT_DATABASE, Map.of());
        }
    }

    private static Optional<TableSchema> readableSchema(TableHandle table) {
        try {
            return table.schemas().findLatest();
        } catch (SkiffException e) {
            return Optional.empty();
        }
    }

    private Table open(TableName name, Place place) {
        return Table.find(handle(name, place.folder()))
                .orElseThrow(
                        () -> new SkiffException(
                                ErrorCode.UNKNOWN_TABLE,
                                "The catalog lists " + name + ", but its folder " + place.folder()
                                        + " holds no table. If the"
                                        + " connection's warehouse and store are right, the table is gone, and DROP TABLE removes its name"));
    }

    private TableHandle handle(TableName name, Location folder) {
        return new TableHandle(
                name,
                link.io(name, folder),
                new TablePaths(folder),
                cache,
                table -> new MetastoreHistory(table, link, this::intents));
    }

    private IntentStore intents() {
        Location home = metastore.home();
        Location nowhere = home.resolve(".none");
        return new IntentStore(
                link.io(TRANSACTIONS, home), home, name -> load(name).orElseGet(() -> handle(name, nowhere)));
    }

    private static boolean isBranch(TableName name) {
        return !BranchName.of(name).table().equals(name);
    }

    private boolean isStoredAs(String name) {
        return metastore.spelling(name).equals(name);
    }

    private boolean isStoredAs(TableName name) {
        return stored(name).equals(name);
    }

    private TableName stored(TableName name) {
        return new TableName(metastore.spelling(name.database()), metastore.spelling(name.table()));
    }
}
