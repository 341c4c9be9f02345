package dev.skiff.storage.catalog.files;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.snapshot.MetadataFiles;
import java.util.List;
import java.util.Optional;

/** A file in a table's folder that tells whoever comes after a crash what was being done to it. */
enum Marker {
    /** Without a schema, all in the folder is to be deleted. It lists the files outside that go too. */
    DROPPING(".skiff-dropping"),

    /** The folder is being filled with a copy. It lists the database and the name of the original. */
    RENAMING(".skiff-renaming");

    private static final int VERSION = 1;

    private final String fileName;

    Marker(String fileName) {
        this.fileName = fileName;
    }

    Location in(Location folder) {
        return folder.resolve(fileName);
    }

    void write(FileIo io, Location folder, List<String> items) {
        io.delete(in(folder));
        io.createIfAbsent(
                in(folder),
                new Json().put("version", VERSION).put("items", items).toBytes());
    }

    Optional<List<String>> read(FileIo io, Location folder) {
        Location file = in(folder);
        return MetadataFiles.read(io, file)
                .map(content -> Json.decode(file, content, json -> {
                    if (json.get("version", Long.class) > VERSION) {
                        throw new SkiffException(
                                ErrorCode.UNSUPPORTED, "The file " + file + " needs a later release of Skiff");
                    }
                    return json.list("items", String.class);
                }));
    }
}
