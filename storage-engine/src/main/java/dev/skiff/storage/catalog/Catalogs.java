package dev.skiff.storage.catalog;

import dev.skiff.storage.catalog.files.FolderLink;
import dev.skiff.storage.catalog.hive.HiveMetastore;
import dev.skiff.storage.catalog.jdbc.JdbcMetastore;
import dev.skiff.storage.catalog.rest.RestLink;
import dev.skiff.storage.fs.Storage;
import java.util.Map;

/** The one place that chooses a kind of catalog. The classes of a kind are loaded only when it is chosen. */
public final class Catalogs {
    private Catalogs() {}

    /** The way to the catalog that a connection's warehouse and checked properties name. It has made no request yet. */
    public static CatalogLink link(String warehouse, Map<String, String> properties) {
        return switch (CatalogKind.of(properties)) {
            case FILESYSTEM -> new FolderLink(Storage.open(warehouse, properties), properties);
            case REST -> RestLink.open(warehouse, properties);
            case JDBC -> JdbcMetastore.link(warehouse, properties);
            case HIVE -> HiveMetastore.link(warehouse, properties);
        };
    }
}
