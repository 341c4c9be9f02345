package dev.skiff.storage.catalog.files;

import dev.skiff.storage.catalog.View;
import dev.skiff.storage.catalog.ViewNotes;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.NamedFiles;
import dev.skiff.storage.schema.TableName;
import java.util.List;

/** A view is a JSON file in a folder of its database. That folder has no schema, so Paimon takes it for no table. */
final class ViewFiles {
    static final String FOLDER = ".views";

    private ViewFiles() {}

    static NamedFiles in(Location database) {
        return new NamedFiles(database.resolve(FOLDER), "view-");
    }

    static byte[] encode(View view) {
        return ViewNotes.encode(view).put("sql", view.sql()).toBytes();
    }

    static View decode(TableName name, Location file, byte[] content) {
        return Json.decode(
                file, content, json -> ViewNotes.decode(name, json, () -> json.get("sql", String.class), List.of()));
    }
}
