package dev.skiff.tck.storage;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;

/** A place for a warehouse, with the properties that reach it. */
public record Store(String name, String url, Map<String, String> properties) {
    static final String ACCESS_KEY = "test-key";
    static final String SECRET_KEY = "test-secret";
    static final String BUCKET = "lake";

    /** Names the endpoint, region and keys, so that the client looks nowhere else. */
    static Store s3(String name, int port) {
        return new Store(
                name,
                "s3://" + BUCKET,
                Map.of(
                        "s3.endpoint",
                        "http://127.0.0.1:" + port,
                        "s3.region",
                        "us-east-1",
                        "s3.access-key",
                        ACCESS_KEY,
                        "s3.secret-key",
                        SECRET_KEY,
                        "s3.path.style.access",
                        "true"));
    }

    public Store newFolder() {
        return at(url + "/" + UUID.randomUUID());
    }

    Store at(String newUrl) {
        return new Store(name, newUrl, properties);
    }

    public Store with(String property, String value) {
        Map<String, String> changed = new HashMap<>(properties);
        changed.put(property, value);
        return new Store(name, url, changed);
    }

    Storage open() {
        return Storage.open(url, properties);
    }

    /** Copies every file, and returns the copy's URI. */
    String downloadTo(Path folder) {
        Storage storage = open();
        try (FileIo io = storage.io()) {
            io.filesBelow(storage.location())
                    .forEach(file -> new LocalFileIo()
                            .replace(
                                    file.location().moved(storage.location(), Location.of(folder)),
                                    io.read(file.location())));
        }
        return Location.of(folder).toUri();
    }

    public Skiff connect() throws SQLException {
        Properties given = new Properties();
        given.putAll(properties);
        return new Skiff(Skiff.driver().connect("jdbc:paimon:" + url, given));
    }

    @Override
    public String toString() {
        return name;
    }
}
