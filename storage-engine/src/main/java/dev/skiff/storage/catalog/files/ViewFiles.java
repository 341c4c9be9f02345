package dev.skiff.storage.catalog.files;

import dev.skiff.storage.catalog.CatalogRules;
import dev.skiff.storage.catalog.View;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.NamedFiles;
import dev.skiff.storage.schema.TableName;

/** A view is a JSON file in a folder of its database. That folder has no schema, so Paimon takes it for no table. */
final class ViewFiles {
    static final String FOLDER = ".views";

    private static final int VERSION = 1;

    private ViewFiles() {}

    static NamedFiles in(Location database) {
        return new NamedFiles(database.resolve(FOLDER), "view-");
    }

    static byte[] encode(View view) {
        return new Json()
                .put("version", VERSION)
                .put("sql", view.sql())
                .put("defaultDatabase", view.defaultDatabase())
                .put("columnNames", view.columnNames())
                .toBytes();
    }

    static View decode(TableName name, Location file, byte[] content) {
        return Json.decode(file, content, json -> {
            CatalogRules.checkViewVersion(name, json.get("version", Long.class), VERSION);
            return new View(
                    name,
                    json.get("sql", String.class),
                    json.get("defaultDatabase", String.class),
                    json.list("columnNames", String.class));
        });
    }
}
