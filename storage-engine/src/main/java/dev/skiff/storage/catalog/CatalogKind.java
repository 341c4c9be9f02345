package dev.skiff.storage.catalog;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The values of the property {@code metastore}, each with the keys of Flink's CREATE CATALOG that not every kind has. */
public enum CatalogKind {
    FILESYSTEM(),
    REST("uri", "token", "token.provider", "header.", "prefix", "data-token.enabled", "dlf.", "io-cache."),
    JDBC("uri", "catalog-key", "jdbc.", "lock-key-max-length"),
    HIVE("uri", "hive-conf-dir", "hive.", "metastore.", "location-in-properties");

    public static final String PROPERTY = "metastore";

    private final List<String> keys;

    CatalogKind(String... keys) {
        this.keys = List.of(keys);
    }

    public static CatalogKind of(Map<String, String> properties) {
        String given = properties.getOrDefault(PROPERTY, FILESYSTEM.toString()).strip();
        return Stream.of(values())
                .filter(kind -> kind.name().equalsIgnoreCase(given))
                .findFirst()
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "The property " + PROPERTY + "=" + given + " is not supported: it is one of "
                                + List.of(values())));
    }

    /** A server knows where its tables lie. */
    public boolean needsWarehouse() {
        return this == FILESYSTEM || this == JDBC;
    }

    /** A key that ends in a dot stands for all that begin with it. */
    List<String> keys() {
        return keys;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
