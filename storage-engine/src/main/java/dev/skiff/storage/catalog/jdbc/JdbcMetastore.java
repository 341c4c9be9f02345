package dev.skiff.storage.catalog.jdbc;

import static dev.skiff.storage.catalog.jdbc.CatalogTable.DATABASE_PROPERTIES;
import static dev.skiff.storage.catalog.jdbc.CatalogTable.TABLES;
import static dev.skiff.storage.catalog.jdbc.CatalogTable.TABLE_PROPERTIES;
import static dev.skiff.storage.catalog.jdbc.CatalogTable.VIEWS;

import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.CatalogLink;
import dev.skiff.storage.catalog.CatalogRules;
import dev.skiff.storage.catalog.ViewSchema;
import dev.skiff.storage.catalog.jdbc.Database.Sql;
import dev.skiff.storage.catalog.metastore.LockRequest;
import dev.skiff.storage.catalog.metastore.Metastore;
import dev.skiff.storage.catalog.metastore.MetastoreLink;
import dev.skiff.storage.catalog.metastore.PartitionList;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableHandle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Paimon's {@code jdbc} catalog. Its rows are only names: a table lies at {@code <warehouse>/<database>.db/<table>}. MySQL compares
 * names without their case, so what it finds is compared again here.
 */
public final class JdbcMetastore implements Metastore {
    private static final String IN_DATABASE = " WHERE catalog_key = ? AND database_name = ?";
    private static final String OF_TABLE = IN_DATABASE + " AND table_name = ?";
    private static final String OF_VIEW = IN_DATABASE + " AND view_name = ?";

    /** A database exists if one of these names it. */
    private static final List<CatalogTable> NAMING_DATABASES = List.of(DATABASE_PROPERTIES, TABLES, VIEWS);

    private final Login login;
    private final Database database;
    private final Location warehouse;
    private final String key;
    private final boolean copiesOptions;
    private final int longestLockId;

    private JdbcMetastore(Location warehouse, Map<String, String> properties) {
        TableOptions options = new TableOptions(properties);
        this.warehouse = warehouse;
        login = new Login(properties);
        database = new Database(login);
        key = options.string("catalog-key", "jdbc");
        copiesOptions = options.flag("sync-all-properties", true);
        longestLockId = options.positive("lock-key-max-length", 255);
    }

    public static CatalogLink link(String warehouse, Map<String, String> properties) {
        return new MetastoreLink(new JdbcMetastore(Storage.locate(warehouse), properties), warehouse, properties);
    }

    @Override
    public String address() {
        return login.address();
    }

    @Override
    public void greet(Consumer<String> warnings) {
        List<String> keys = firstColumn(new Sql("SELECT DISTINCT catalog_key FROM " + DATABASE_PROPERTIES));
        if (!keys.contains(key) && databases().isEmpty()) {
            warnings.accept("The catalog '" + key + "' is empty; the first CREATE will make it"
                    + (keys.isEmpty()
                            ? ""
                            : ". The database has others, which the property catalog-key chooses: " + keys));
        }
    }

    /** The database names no file, so this is as for a warehouse that is a folder. */
    @Override
    public Predicate<Location> localReach() {
        return file -> !warehouse.isRemote();
    }

    @Override
    public String spelling(String name) {
        return name;
    }

    @Override
    public Set<String> ownOptions() {
        return Set.of();
    }

    @Override
    public Location home() {
        return warehouse;
    }

    @Override
    public List<String> databases() {
        return NAMING_DATABASES.stream()
                .flatMap(
                        table -> firstColumn(
                                new Sql("SELECT DISTINCT database_name FROM " + table + " WHERE catalog_key = ?", key))
                                .stream())
                .distinct()
                .toList();
    }

    @Override
    public boolean hasDatabase(String name) {
        return NAMING_DATABASES.stream()
                .anyMatch(table -> firstColumn(
                                new Sql("SELECT database_name FROM " + table + IN_DATABASE + " LIMIT 1", key, name))
                        .contains(name));
    }

    @Override
    public boolean addDatabase(String name, Map<String, String> properties) {
        CatalogRules.checkNoLocation(properties);
        Map<String, String> all = new LinkedHashMap<>(properties);
        all.put("exists", "true");
        all.put(Catalog.LOCATION, folderOf(name).toUri());
        List<Sql> rows = new ArrayList<>();
        all.forEach((property, value) ->
                rows.add(insert(DATABASE_PROPERTIES, "property_key, property_value", name, property, value)));
        return database.change(rows);
    }

    @Override
    public void removeDatabase(String name) {
        database.change(List.of(new Sql("DELETE FROM " + made(DATABASE_PROPERTIES) + IN_DATABASE, key, name)));
    }

    @Override
    public Location folderOf(String name) {
        return warehouse.resolve(name + TablePaths.DATABASE_SUFFIX);
    }

    @Override
    public List<String> names(String in) {
        return Stream.concat(tables(in).stream(), views(in).stream()).toList();
    }

    @Override
    public Map<String, Entry> entries(String in, Predicate<String> wanted) {
        return tables(in).stream()
                .filter(wanted.and(Names::isFileName))
                .collect(Collectors.toMap(
                        table -> table, table -> placeFor(new TableName(in, table), TableOptions.NONE)));
    }

    @Override
    public Optional<Entry> find(TableName name) {
        return exactly(name, "SELECT database_name, table_name FROM " + TABLES + OF_TABLE)
                .map(row -> placeFor(name, TableOptions.NONE));
    }

    @Override
    public Place placeFor(TableName name, TableOptions options) {
        if (options.has(Catalog.PATH)) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The option 'path' is not supported: under a JDBC catalog a table lies in its database's folder");
        }
        return new Place(folderOf(name.database()).resolve(name.table()), false);
    }

    @Override
    public boolean add(TableName name, Place place, TableSchema schema) {
        List<Sql> rows = new ArrayList<>(List.of(insert(TABLES, "table_name", name.database(), name.table())));
        rows.addAll(copyOptions(name, schema));
        return database.change(rows);
    }

    @Override
    public void update(TableName name, Location folder, TableSchema previous, TableSchema next) {
        if (copiesOptions) {
            // Touching the table's row makes rivals take turns.
            List<Sql> rows = new ArrayList<>(
                    List.of(about(name, "UPDATE " + TABLES + " SET table_name = table_name" + OF_TABLE)));
            rows.addAll(copyOptions(name, next));
            database.change(rows);
        }
    }

    @Override
    public void rename(TableName from, TableName to) {
        List<Sql> rows = withNames()
                .map(table -> new Sql(
                        "UPDATE " + table + " SET database_name = ?, table_name = ?" + OF_TABLE,
                        to.database(),
                        to.table(),
                        key,
                        from.database(),
                        from.table()))
                .toList();
        if (!database.change(rows)) {
            throw CatalogRules.taken("table", to);
        }
    }

    @Override
    public void remove(TableName name) {
        if (!database.change(withNames()
                .map(table -> about(name, "DELETE FROM " + table + OF_TABLE))
                .toList())) {
            throw CatalogRules.unknown("table", name);
        }
    }

    @Override
    public Optional<PartitionList> partitions(TableHandle table, TableSchema schema) {
        return Optional.empty();
    }

    @Override
    public List<String> views(String in) {
        return firstColumn(new Sql("SELECT view_name FROM " + VIEWS + IN_DATABASE, key, in));
    }

    @Override
    public Optional<ViewSchema> findView(TableName name) {
        return exactly(name, "SELECT database_name, view_name, view_schema FROM " + VIEWS + OF_VIEW)
                .map(row -> ViewSchema.parse(name, row.get(2)));
    }

    @Override
    public boolean addView(TableName name, ViewSchema view) {
        return database.change(List.of(
                insert(VIEWS, "view_name, view_schema", name.database(), name.table(), Json.compact(view.encode()))));
    }

    @Override
    public void replaceView(TableName name, ViewSchema view) {
        Sql update = new Sql(
                "UPDATE " + VIEWS + " SET view_schema = ?" + OF_VIEW,
                Json.compact(view.encode()),
                key,
                name.database(),
                name.table());
        if (!database.change(List.of(update))) {
            addView(name, view);
        }
    }

    @Override
    public void removeView(TableName name) {
        database.change(List.of(about(name, "DELETE FROM " + VIEWS + OF_VIEW)));
    }

    @Override
    public LockRequest requestLock(TableName name, Duration patience) {
        return new LockRow(database, login.dialect(), longestLockId, key + "." + name, patience);
    }

    @Override
    public void close() {
        database.close();
    }

    private List<String> tables(String in) {
        return firstColumn(new Sql("SELECT table_name FROM " + TABLES + IN_DATABASE, key, in));
    }

    /** The copy is only for browsing, so a value that does not fit is cut. */
    private List<Sql> copyOptions(TableName name, TableSchema schema) {
        if (!copiesOptions) {
            return List.of();
        }
        List<Sql> rows = new ArrayList<>(List.of(about(name, "DELETE FROM " + made(TABLE_PROPERTIES) + OF_TABLE)));
        Metastore.propertiesOf(schema)
                .forEach((option, value) -> rows.add(insert(
                        TABLE_PROPERTIES,
                        "table_name, property_key, property_value",
                        name.database(),
                        name.table(),
                        option,
                        StringUtils.truncate(value, CatalogTable.LONGEST_VALUE))));
        return rows;
    }

    /** The tables that have a table's name. */
    private Stream<CatalogTable> withNames() {
        return copiesOptions ? Stream.of(TABLES, made(TABLE_PROPERTIES)) : Stream.of(TABLES);
    }

    private Sql insert(CatalogTable table, String columns, String... databaseAndValues) {
        return new Sql(
                "INSERT INTO " + made(table) + " (catalog_key, database_name, " + columns + ") VALUES (?"
                        + ", ?".repeat(databaseAndValues.length) + ")",
                Stream.concat(Stream.of(key), Stream.of(databaseAndValues)).toList());
    }

    private CatalogTable made(CatalogTable table) {
        database.make(table.toString(), table.definition());
        return table;
    }

    private Sql about(TableName name, String statement) {
        return new Sql(statement, key, name.database(), name.table());
    }

    /** The row of a query that starts with the two parts of the name. */
    private Optional<List<String>> exactly(TableName name, String query) {
        return database.query(about(name, query)).stream()
                .filter(row -> new TableName(row.get(0), row.get(1)).equals(name))
                .findFirst();
    }

    private List<String> firstColumn(Sql query) {
        return database.query(query).stream().map(row -> row.get(0)).toList();
    }
}
