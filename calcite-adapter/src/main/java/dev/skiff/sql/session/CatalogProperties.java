package dev.skiff.sql.session;

import static dev.skiff.storage.catalog.Catalogs.TABLE_DEFAULT;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges the keys of Flink's {@code CREATE CATALOG}, which people copy into a connection: none is silently dropped. */
public final class CatalogProperties {
    public static final String WAREHOUSE = "warehouse";
    /** Flink's and Spark's names for the setting {@code database}. */
    public static final List<String> DEFAULT_DATABASE = List.of("default-database", "defaultDatabase");

    private static final String FOLDERS_ONLY =
            "Skiff finds tables by their folders, as metastore=filesystem does, and would leave any other catalog out of step";

    /** These tune Paimon's own caches and waits, or switch on what Skiff refuses when it is used. */
    private static final List<String> HARMLESS = List.of(
            "cache-enabled",
            "cache.",
            "local-cache.",
            "file-io.allow-cache",
            "client-pool-size",
            "lock-acquire-timeout",
            "lock-check-max-sleep",
            "sync-all-properties",
            "format-table.enabled",
            "catalog-options-table.enabled",
            "resolving-file-io.enabled",
            "lineage-use-catalog-key-as-identifier",
            "property-version");

    private static final List<Limit> LIMITS = List.of(
            new Limit("filesystem", FOLDERS_ONLY, "metastore"),
            new Limit("paimon", FOLDERS_ONLY, "type"),
            new Limit(
                    null,
                    "it belongs to a REST, JDBC or Hive catalog. " + FOLDERS_ONLY,
                    "uri",
                    "token",
                    "token.",
                    "header.",
                    "prefix",
                    "data-token.enabled",
                    "dlf.",
                    "io-cache.",
                    "catalog-key",
                    "jdbc.",
                    "lock-key-max-length",
                    "hive-conf-dir",
                    "hive.",
                    "location-in-properties"),
            new Limit("false", "Skiff takes no catalog's lock, so it would not wait for its holders", "lock.enabled"),
            new Limit(null, "Skiff takes no catalog's lock, so it would not wait for its holders", "lock.type"),
            new Limit("managed", "DROP TABLE deletes a table's files", "table.type"),
            new Limit(
                    "false",
                    "a name that has no exact match finds one that differs in case",
                    "case-sensitive",
                    "allow-upper-case"),
            new Limit("false", "tables can be made in any database", "disable-create-table-in-default-db"),
            new Limit("all", "all of Hadoop's configuration is read", "hadoop-conf-loader"),
            new Limit("true", "Hadoop logs in from the ticket cache", "security.kerberos.login.use-ticket-cache"),
            new Limit(
                    null,
                    "Skiff does not log in by itself; run kinit first",
                    "security.kerberos.login.",
                    "security.keytab",
                    "security.principal"));

    /**
     * Keys that ask for something that Skiff does not do.
     *
     * @param allowed the one value that asks for what it does anyway, if there is one
     */
    private record Limit(@Nullable String allowed, String reason, List<String> keys) {
        Limit(@Nullable String allowed, String reason, String... keys) {
            this(allowed, reason, List.of(keys));
        }

        /** Only a value from a fixed list is repeated, since another may be a secret. */
        void check(String name, String value) {
            if (!value.strip().equalsIgnoreCase(allowed)) {
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "The property " + name + (allowed == null ? "" : "=" + value) + " is not supported: " + reason);
            }
        }
    }

    private CatalogProperties() {}

    /** Refuses what cannot be followed. The kind of catalog is judged first, as it explains the other keys. */
    public static void check(Map<String, String> properties) {
        for (Limit limit : LIMITS) {
            properties.forEach((name, value) -> {
                if (limitOf(name).equals(Optional.of(limit))) {
                    limit.check(name, value);
                }
            });
        }
    }

    public static boolean isKnown(String name) {
        return name.equals(WAREHOUSE)
                || name.startsWith(TABLE_DEFAULT)
                || matches(HARMLESS, name)
                || limitOf(name).isPresent();
    }

    /** The keys that a misspelt one may have meant. */
    public static Stream<String> spellings(String misspelt) {
        return Stream.of(
                        Stream.of(WAREHOUSE, TABLE_DEFAULT + misspelt.substring(misspelt.indexOf('.') + 1)),
                        DEFAULT_DATABASE.stream(),
                        HARMLESS.stream(),
                        LIMITS.stream().flatMap(limit -> limit.keys().stream()))
                .flatMap(keys -> keys)
                .filter(key -> !key.endsWith(".") && (misspelt.contains(".") || !key.startsWith(TABLE_DEFAULT)));
    }

    private static Optional<Limit> limitOf(String name) {
        return LIMITS.stream().filter(limit -> matches(limit.keys(), name)).findFirst();
    }

    /** A key that ends in a dot stands for all that begin with it. */
    private static boolean matches(List<String> keys, String name) {
        String plain = name.toLowerCase(Locale.ROOT);
        return keys.stream().anyMatch(key -> key.endsWith(".") ? plain.startsWith(key) : plain.equals(key));
    }
}
