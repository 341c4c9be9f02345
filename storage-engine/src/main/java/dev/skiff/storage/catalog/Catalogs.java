package dev.skiff.storage.catalog;

import dev.skiff.storage.catalog.files.Warehouse;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.Cache;
import java.util.Map;
import java.util.stream.Collectors;

/** The one place that chooses a kind of catalog. */
public final class Catalogs {
    /** What starts a property that gives every new table an option, unless its definition sets that. */
    public static final String TABLE_DEFAULT = "table-default.";

    private Catalogs() {}

    /** The catalog that a connection's warehouse and properties name. */
    public static Catalog open(FileIo io, Location warehouse, Map<String, String> properties, Cache cache) {
        return Warehouse.open(io, warehouse, tableDefaults(properties), cache);
    }

    private static Map<String, String> tableDefaults(Map<String, String> properties) {
        return properties.entrySet().stream()
                .filter(property -> property.getKey().startsWith(TABLE_DEFAULT))
                .collect(Collectors.toMap(
                        property -> property.getKey().substring(TABLE_DEFAULT.length()), Map.Entry::getValue));
    }
}
