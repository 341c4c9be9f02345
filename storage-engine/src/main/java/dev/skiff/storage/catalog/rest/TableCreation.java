package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.CatalogRules;
import dev.skiff.storage.commit.FileHistory;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.TaskContext;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One CREATE TABLE of a name that is free, with or without rows. */
final class TableCreation {
    private final RestCatalog catalog;
    private final RestClient client;
    private final FileIo userFiles;
    private final TableName name;
    private final TaskContext context;

    TableCreation(RestCatalog catalog, RestClient client, FileIo userFiles, TableName name, TaskContext context) {
        this.catalog = catalog;
        this.client = client;
        this.userFiles = userFiles;
        this.name = name;
        this.context = context;
    }

    void run(TableDefinition definition, @Nullable Consumer<Table> rows) {
        String path = definition.options().get(Catalog.PATH);
        TableSchema schema = Table.firstSchema(definition.without(Catalog.PATH));
        TableSchema registered = path == null ? schema : external(Storage.locate(path), schema, rows != null);
        if (rows == null) {
            register(registered);
            return;
        }
        try (FirstRows first = new FirstRows(name, schema, userFiles, context)) {
            first.write(rows);
            context.checkCancelled();
            register(registered);
            fill(first);
        }
    }

    /** The schema to register for the option {@code path}. If the folder has one, that is it, since its files are read by its ids. */
    private TableSchema external(Location folder, TableSchema wanted, boolean withRows) {
        Optional<TableSchema> stored =
                FileHistory.tableAt(name, userFiles, folder).schemas().findLatest();
        if (stored.isPresent() && withRows) {
            throw new SkiffException(ErrorCode.ALREADY_EXISTS, "The folder " + folder + " already has a table");
        }
        stored.ifPresent(schema -> CatalogRules.checkDescribes(wanted, schema, folder));
        TableSchema schema = stored.orElse(wanted);
        return schema.with(schema.options().with(Map.of(Catalog.PATH, folder.toUri())));
    }

    private void register(TableSchema schema) {
        Json request = new Json()
                .put("identifier", RestClient.identifier(name))
                .put("schema", TableDescription.encode(schema));
        catalog.inDatabase(
                name.database(), () -> client.post(RestClient.database(name.database()) + "/tables", request));
    }

    /** A table that cannot get its rows is dropped again, unless it may have some. */
    private void fill(FirstRows rows) {
        try {
            rows.moveInto(catalog.table(name));
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.COMMIT_UNKNOWN) {
                dropIfUnwritten();
            }
            throw e;
        }
    }

    private void dropIfUnwritten() {
        // The statement may have been cancelled, which must not stop this.
        Runnable unbind = new Cancellation().bindToThread();
        try {
            catalog.load(name)
                    .filter(table -> table.snapshots().latest().isEmpty())
                    .ifPresent(table -> client.delete(RestClient.table(name)));
        } catch (SkiffException e) {
            context.warn("The table " + name + " was made but has no rows: drop it. " + e.getMessage());
        } finally {
            unbind.run();
        }
    }
}
