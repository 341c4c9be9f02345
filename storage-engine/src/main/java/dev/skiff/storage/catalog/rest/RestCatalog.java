package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.CatalogRules;
import dev.skiff.storage.catalog.Replacement;
import dev.skiff.storage.catalog.View;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.Cache;
import dev.skiff.storage.task.TaskContext;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that a REST server keeps. Nothing is cached. */
final class RestCatalog implements Catalog {
    private static final String INFORMATION_SCHEMA = "information_schema";

    private final RestClient client;
    private final Stores stores;
    private final Cache cache;
    private final RestViews views;

    RestCatalog(RestClient client, Stores stores, Cache cache) {
        this.client = client;
        this.stores = stores;
        this.cache = cache;
        this.views = new RestViews(client);
    }

    /** Each commit tells the server of its partitions. */
    @Override
    public Set<String> ownOptions() {
        return Set.of(PATH, "metastore.partitioned-table");
    }

    @Override
    public List<String> databases() {
        List<String> listed = client.list(RestClient.DATABASES, page -> page.list("databases", String.class));
        return Stream.concat(listed.stream(), Stream.of(DEFAULT_DATABASE))
                .filter(name -> !name.equalsIgnoreCase(INFORMATION_SCHEMA))
                .distinct()
                .sorted()
                .toList();
    }

    @Override
    public boolean hasDatabase(String name) {
        return name.equals(DEFAULT_DATABASE) || isStored(name);
    }

    @Override
    public void createDatabase(String name, Map<String, String> properties, TaskContext context) {
        CatalogRules.checkNewDatabase(this, name);
        storeDatabase(name, properties);
    }

    @Override
    public void dropDatabase(String name, boolean cascade, TaskContext context) {
        for (String table : CatalogRules.tablesToDrop(this, name, cascade)) {
            context.checkCancelled();
            client.delete(RestClient.table(new TableName(name, table)));
        }
        if (cascade) {
            views(name).forEach(view -> views.drop(new TableName(name, view)));
        }
        client.delete(RestClient.database(name));
    }

    @Override
    public List<String> tables(String database, Predicate<String> wanted) {
        return listIn(
                        database,
                        () -> client.list(
                                RestClient.database(database) + "/tables", page -> page.list("tables", String.class)))
                .stream()
                .filter(name -> !isBranch(name) && wanted.test(name))
                .distinct()
                .sorted()
                .toList();
    }

    @Override
    public Map<String, TableSchema> listedSchemas(String database) {
        Map<String, TableSchema> schemas = new HashMap<>();
        Set<String> repeated = new HashSet<>();
        try {
            for (Json json : client.list(
                    RestClient.database(database) + "/table-details", page -> page.list("tableDetails", Json.class))) {
                listed(database, json)
                        .filter(table -> schemas.put(table.name().table(), table.schema()) != null)
                        .ifPresent(table -> repeated.add(table.name().table()));
            }
        } catch (RestFailure e) {
            // A server may lack the call, or keep it from this user. Each table then answers for itself.
            if (e.status() == RestFailure.NO_ANSWER) {
                throw e;
            }
        }
        // Paimon's own server lists each branch under its table's name.
        schemas.keySet().removeAll(repeated);
        return schemas;
    }

    @Override
    public Optional<TableHandle> load(TableName name) {
        return describe(name).map(this::handle);
    }

    @Override
    public boolean hasTable(TableName name) {
        return name.table().contains("$")
                ? Catalog.super.hasTable(name)
                : describe(name).isPresent();
    }

    /** One request gives both the handle and the schema. */
    @Override
    public Optional<Table> findTable(TableName name) {
        return name.table().contains("$")
                ? Catalog.super.findTable(name)
                : describe(name)
                        .flatMap(table -> table.isExternal()
                                ? Table.find(handle(table))
                                : Optional.of(Table.of(handle(table), table.schema())));
    }

    @Override
    public Optional<TableName> resolve(TableName name) {
        return isSkiffsOwn(name) && !isBranch(name.table()) ? Optional.empty() : Catalog.super.resolve(name);
    }

    @Override
    public void createTable(
            TableName name, TableDefinition definition, @Nullable Consumer<Table> rows, TaskContext context) {
        CatalogRules.checkFree(this, "table", name);
        new TableCreation(this, client, stores.external(), name, context)
                .run(definition.withDefaults(client.config().tableDefaults()), rows);
    }

    @Override
    public void replaceTable(
            TableName name,
            TableDefinition definition,
            Consumer<Table> rows,
            @Nullable TableState read,
            TaskContext context) {
        TableHandle table = CatalogRules.existing(this, name);
        if (definition.options().containsKey(PATH)) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot replace " + name + " with the option 'path': a table keeps its folder");
        }
        new Replacement(table, definition.withDefaults(client.config().tableDefaults()), read, context)
                .runInSteps(
                        rows,
                        schema -> client.post(
                                RestClient.table(name) + "/replace",
                                new Json().put("schema", TableDescription.encode(schema))));
    }

    @Override
    public void renameTable(TableName from, TableName to, TaskContext context) {
        TableHandle table = CatalogRules.existing(this, from);
        if (!CatalogRules.changesCase(this, from, to)) {
            CatalogRules.checkFree(this, "table", to);
        }
        CatalogRules.checkMayRename(table, context);
        inDatabase(
                to.database(),
                () -> client.post(
                        "/tables/rename",
                        new Json()
                                .put("source", RestClient.identifier(from))
                                .put("destination", RestClient.identifier(to))));
    }

    @Override
    public void dropTable(TableName name, TaskContext context) {
        CatalogRules.existing(this, name);
        client.delete(RestClient.table(name));
    }

    @Override
    public List<String> views(String database) {
        return listIn(database, () -> views.names(database)).stream().sorted().toList();
    }

    @Override
    public boolean hasView(TableName name) {
        return views.has(name);
    }

    @Override
    public Optional<View> findView(TableName name) {
        return views.find(name).map(schema -> schema.toView(name));
    }

    @Override
    public void createView(View view, boolean replace) {
        if (replace && hasView(view.name())) {
            views.replace(view);
        } else {
            CatalogRules.checkFree(this, "view", view.name());
            inDatabase(view.name().database(), () -> views.create(view));
        }
    }

    @Override
    public void dropView(TableName name) {
        if (!hasView(name)) {
            throw CatalogRules.unknown("view", name);
        }
        views.drop(name);
    }

    private Optional<TableDescription> describe(TableName name) {
        return isSkiffsOwn(name) ? Optional.empty() : TableDescription.fetch(client, name);
    }

    private TableHandle handle(TableDescription table) {
        return new RestTable(client, table).handle(stores.of(table), cache);
    }

    /** None for one that must be asked for by itself: a broken one, or an external one, whose folder may know better. */
    private static Optional<TableDescription> listed(String database, Json json) {
        try {
            return Optional.of(TableDescription.decode(new TableName(database, json.get("name", String.class)), json))
                    .filter(table -> !table.isExternal());
        } catch (IllegalArgumentException | SkiffException e) {
            return Optional.empty();
        }
    }

    /** Runs a change that needs the database, which is made first if it is the default one. */
    void inDatabase(String database, Runnable change) {
        if (database.equals(DEFAULT_DATABASE) && !isStored(database)) {
            try {
                storeDatabase(database, Map.of());
            } catch (RestFailure e) {
                if (!isStored(database)) {
                    throw e;
                }
            }
        }
        change.run();
    }

    private void storeDatabase(String name, Map<String, String> properties) {
        client.post(RestClient.DATABASES, new Json().put("name", name).put("options", Json.of(properties)));
    }

    private boolean isStored(String database) {
        return !database.isEmpty()
                && client.find(
                                RestClient.database(database),
                                json -> json.find("name", String.class).orElse(database))
                        .filter(database::equals)
                        .isPresent();
    }

    /** The default database is listed even if the server lacks it, or keeps it from this user. */
    private List<String> listIn(String database, Supplier<List<String>> listing) {
        try {
            return listing.get();
        } catch (RestFailure e) {
            if (database.equals(DEFAULT_DATABASE)
                    && (e.status() == RestFailure.NOT_FOUND || e.status() == RestFailure.FORBIDDEN)) {
                return List.of();
            }
            if (e.status() == RestFailure.NOT_FOUND) {
                CatalogRules.checkDatabase(this, database);
            }
            throw e;
        }
    }

    /** Whether it can only be a system table, a branch or part of the information schema, which the server is not asked for. */
    private static boolean isSkiffsOwn(TableName name) {
        return name.table().contains("$") || name.database().equalsIgnoreCase(INFORMATION_SCHEMA);
    }

    private static boolean isBranch(String name) {
        return name.toLowerCase(Locale.ROOT).contains(TableName.BRANCH_MARK);
    }
}
