package dev.skiff.storage.catalog.hive;

import static dev.skiff.storage.catalog.hive.ThriftClient.RESULT;

import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.CatalogLink;
import dev.skiff.storage.catalog.CatalogProperties;
import dev.skiff.storage.catalog.CatalogRules;
import dev.skiff.storage.catalog.LocalReach;
import dev.skiff.storage.catalog.ViewSchema;
import dev.skiff.storage.catalog.metastore.LockRequest;
import dev.skiff.storage.catalog.metastore.Metastore;
import dev.skiff.storage.catalog.metastore.MetastoreLink;
import dev.skiff.storage.catalog.metastore.PartitionList;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.fs.hadoop.KerberosLogin;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableHandle;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;

/** Paimon's {@code hive} catalog. The metastore never deletes files for Skiff, which first checks whose they are. */
public final class HiveMetastore implements Metastore {
    // The fields of Database.
    private static final int DESCRIPTION = 2;
    private static final int LOCATION = 3;
    private static final int PARAMETERS = 4;
    private static final int OWNER = 6;
    private static final int OWNER_TYPE = 7;

    private static final int USER = 1;

    private final HiveSettings settings;
    private final ThriftClient client;
    private final String warehouse;
    private final boolean locationInParameters;
    private final boolean makesExternal;
    private final boolean copiesAllOptions;
    private final int tablesPerRequest;
    private final Struct alterContext;

    private HiveMetastore(String warehouse, Map<String, String> properties) {
        this.warehouse = warehouse;
        settings = new HiveSettings(properties);
        client = new ThriftClient(settings, new KerberosLogin(properties));
        TableOptions values = settings.values();
        locationInParameters = values.flag("location-in-properties");
        makesExternal =
                values.choice("table.type", List.of("managed", "external")).equals("external");
        copiesAllOptions = values.flag("sync-all-properties", true);
        tablesPerRequest = values.positive("metastore.batch.retrieve.max", 300);
        alterContext = Struct.of(Map.of(
                "CASCADE", Boolean.toString(values.flag("alter-table-cascade", true)),
                "DO_NOT_UPDATE_STATS", Boolean.toString(values.flag("skip-update-stats"))));
        if (!warehouse.isEmpty()) {
            Storage.locate(warehouse);
        }
    }

    /** The warehouse is where new databases go, and may be empty. */
    public static CatalogLink link(String warehouse, Map<String, String> properties) {
        return new MetastoreLink(new HiveMetastore(warehouse, properties), warehouse, properties);
    }

    @Override
    public String address() {
        return client.address();
    }

    @Override
    public void greet(Consumer<String> warnings) {
        databases();
    }

    @Override
    public Predicate<Location> localReach() {
        return LocalReach.of(
                settings.servers().stream()
                        .map(InetSocketAddress::getHostString)
                        .toList(),
                warehouse);
    }

    @Override
    public String spelling(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    @Override
    public Set<String> ownOptions() {
        return Set.of(Catalog.PATH, HiveTable.PARTITIONED);
    }

    /** A bare path means the cluster's own file system, which is that of the default database. */
    @Override
    public Location home() {
        if (!warehouse.isEmpty() && !warehouse.startsWith("/")) {
            return Storage.locate(warehouse);
        }
        Location usual = database(Catalog.DEFAULT_DATABASE)
                .map(HiveMetastore::folder)
                .orElseThrow(() -> CatalogRules.unknownDatabase(Catalog.DEFAULT_DATABASE));
        if (warehouse.isEmpty()) {
            return usual;
        }
        return Storage.locate(
                usual.isRemote() ? usual.path().replaceFirst("(?s)(://[^/]*).*", "$1") + warehouse : warehouse);
    }

    @Override
    public List<String> databases() {
        return client.call(Call.GET_ALL_DATABASES, Struct.of()).orElseThrow().strings(RESULT);
    }

    @Override
    public boolean hasDatabase(String name) {
        return database(name).isPresent();
    }

    @Override
    public boolean addDatabase(String name, Map<String, String> properties) {
        Map<String, String> parameters = new HashMap<>(properties);
        String location = parameters.remove(Catalog.LOCATION);
        if (location == null && !warehouse.isEmpty()) {
            location = home().resolve(name + TablePaths.DATABASE_SUFFIX).toUri();
        }
        if (location != null && locationInParameters) {
            parameters.put(HiveTable.LOCATION_PARAMETER, location);
        }
        Struct database = Struct.of(name)
                .put(DESCRIPTION, parameters.remove(Catalog.COMMENT))
                .put(LOCATION, locationInParameters ? null : location)
                .put(OWNER, Objects.requireNonNullElse(parameters.remove("owner"), client.user()))
                .put(OWNER_TYPE, USER)
                .put(PARAMETERS, parameters);
        return client.call(Call.CREATE_DATABASE, Struct.of(database)).isPresent();
    }

    @Override
    public void removeDatabase(String name) {
        boolean deletesFiles = false;
        boolean cascades = false;
        client.call(Call.DROP_DATABASE, Struct.of(name, deletesFiles, cascades));
    }

    @Override
    public Location folderOf(String name) {
        return database(name)
                .map(HiveMetastore::folder)
                .orElseGet(() -> home().resolve(name + TablePaths.DATABASE_SUFFIX));
    }

    @Override
    public List<String> names(String database) {
        return client.call(Call.GET_ALL_TABLES, Struct.of(database))
                .orElseThrow()
                .strings(RESULT);
    }

    @Override
    public Map<String, Entry> entries(String database, Predicate<String> wanted) {
        Map<String, Entry> entries = new HashMap<>();
        tables(database, wanted)
                .forEach(table -> table.entry()
                        .ifPresent(entry -> entries.put(table.name().table(), entry)));
        return entries;
    }

    @Override
    public Optional<Entry> find(TableName name) {
        return table(name).flatMap(HiveTable::entry);
    }

    @Override
    public Place placeFor(TableName name, TableOptions options) {
        boolean external = makesExternal || options.flag("external") || options.flag("EXTERNAL");
        return options.string(Catalog.PATH)
                .map(path -> new Place(Storage.locate(path), true))
                .orElseGet(() -> new Place(folderOf(name.database()).resolve(name.table()), external));
    }

    @Override
    public boolean add(TableName name, Place place, TableSchema schema) {
        return create(HiveTable.at(name, client.user(), place, locationInParameters)
                .describing(schema, Map.of(), parameters(schema)));
    }

    @Override
    public void update(TableName name, Location folder, TableSchema previous, TableSchema next) {
        alter(name, at(name, folder).describing(next, parameters(previous), parameters(next)));
    }

    @Override
    public void rename(TableName from, TableName to) {
        alter(
                from,
                table(from)
                        .orElseThrow(() -> CatalogRules.unknown("table", from))
                        .renamed(to));
    }

    @Override
    public void remove(TableName name) {
        boolean deletesFiles = false;
        if (client.call(Call.DROP_TABLE, Struct.of(name.database(), name.table(), deletesFiles))
                .isEmpty()) {
            throw CatalogRules.unknown("table", name);
        }
    }

    @Override
    public Optional<PartitionList> partitions(TableHandle table, TableSchema schema) {
        if (schema.partitionKeys().isEmpty() || !schema.options().flag(HiveTable.PARTITIONED)) {
            return Optional.empty();
        }
        return Optional.of(at(table.name(), table.paths().root()))
                .filter(listed -> listed.isPartitionedBy(schema.partitionKeys()))
                .map(listed -> new HivePartitions(client, listed, table.paths().data(schema)));
    }

    @Override
    public List<String> views(String database) {
        return tables(database, name -> true)
                .filter(table -> table.entry().isEmpty())
                .map(view -> view.name().table())
                .toList();
    }

    @Override
    public Optional<ViewSchema> findView(TableName name) {
        return table(name).flatMap(HiveTable::asView);
    }

    @Override
    public boolean addView(TableName name, ViewSchema view) {
        return create(HiveTable.view(name, client.user(), view));
    }

    @Override
    public void replaceView(TableName name, ViewSchema view) {
        alter(name, HiveTable.view(name, client.user(), view));
    }

    @Override
    public void removeView(TableName name) {
        remove(name);
    }

    @Override
    public LockRequest requestLock(TableName name, Duration patience) {
        return new HiveLock(client, name);
    }

    @Override
    public void close() {
        client.close();
    }

    /** Without {@code sync-all-properties}, Paimon copies those for Hive, and two that Hive's readers need. */
    private Map<String, String> parameters(TableSchema schema) {
        Map<String, String> parameters = Metastore.propertiesOf(schema);
        if (!copiesAllOptions) {
            parameters.keySet().retainAll(Set.of("partition.expiration-time", "data-file.path-directory"));
            parameters.putAll(CatalogProperties.below("hive.", schema.options().asMap()));
        }
        Optional.ofNullable(schema.comment()).ifPresent(comment -> parameters.put(Catalog.COMMENT, comment));
        return parameters;
    }

    private Optional<Struct> database(String name) {
        return client.call(Call.GET_DATABASE, Struct.of(name)).map(answer -> answer.struct(RESULT));
    }

    private static Location folder(Struct database) {
        return Location.ofUri(
                database.map(PARAMETERS).getOrDefault(HiveTable.LOCATION_PARAMETER, database.string(LOCATION)));
    }

    /** The record, if the name is still that of the table in the folder. */
    private HiveTable at(TableName name, Location folder) {
        return table(name)
                .filter(table -> table.entry().orElse(null) instanceof Place place
                        && place.folder().equals(folder))
                .orElseThrow(() -> CatalogRules.unknown("table", name));
    }

    private Optional<HiveTable> table(TableName name) {
        Struct key = Struct.of(name.database(), name.table());
        return client.either(
                        Call.GET_TABLE_REQ,
                        () -> client.call(Call.GET_TABLE_REQ, Struct.of(key))
                                .map(answer -> answer.struct(RESULT).struct(1)),
                        () -> client.call(Call.GET_TABLE, key).map(answer -> answer.struct(RESULT)))
                .map(HiveTable::new);
    }

    private Stream<HiveTable> tables(String database, Predicate<String> wanted) {
        return ListUtils.partition(names(database).stream().filter(wanted).toList(), tablesPerRequest).stream()
                .map(names -> Struct.of(database).putStrings(2, names))
                .flatMap(keys -> client
                        .either(
                                Call.GET_TABLE_OBJECTS_BY_NAME_REQ,
                                () -> client.call(Call.GET_TABLE_OBJECTS_BY_NAME_REQ, Struct.of(keys))
                                        .map(answer -> answer.struct(RESULT).structs(1)),
                                () -> client.call(Call.GET_TABLE_OBJECTS_BY_NAME, keys)
                                        .map(answer -> answer.structs(RESULT)))
                        .orElse(List.of())
                        .stream())
                .map(HiveTable::new);
    }

    private boolean create(HiveTable table) {
        return client.call(Call.CREATE_TABLE, Struct.of(table.record())).isPresent();
    }

    private void alter(TableName name, HiveTable table) {
        client.call(
                Call.ALTER_TABLE_WITH_ENVIRONMENT_CONTEXT,
                Struct.of(name.database(), name.table(), table.record(), alterContext));
    }
}
