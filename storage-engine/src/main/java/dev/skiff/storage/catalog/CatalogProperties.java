package dev.skiff.storage.catalog;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges the keys of Flink's {@code CREATE CATALOG}, which people copy into a connection: none is silently dropped. */
public final class CatalogProperties {
    public static final String WAREHOUSE = "warehouse";

    /** Flink's and Spark's names for the setting {@code database}. */
    public static final List<String> DEFAULT_DATABASE = List.of("default-database", "defaultDatabase");

    /** What starts a property that gives every new table an option, unless its definition sets that. */
    private static final String TABLE_DEFAULT = "table-default.";

    /** Each kind follows these, or they tune Paimon's own caches, or switch on what Skiff refuses when it is used. */
    private static final List<String> FOR_ALL = List.of(
            CatalogKind.PROPERTY,
            WAREHOUSE,
            "cache-enabled",
            "cache.",
            "local-cache.",
            "file-io.allow-cache",
            "client-pool-size",
            "client-pool-cache.",
            "lock-acquire-timeout",
            "lock-check-max-sleep",
            "sync-all-properties",
            "alter-table-cascade",
            "format-table.enabled",
            "catalog-options-table.enabled",
            "resolving-file-io.enabled",
            "lineage-use-catalog-key-as-identifier",
            "property-version",
            "security.kerberos.login.keytab",
            "security.kerberos.login.principal",
            "security.kerberos.login.use-ticket-cache",
            "security.keytab",
            "security.principal");

    private static final Set<CatalogKind> ALL = EnumSet.allOf(CatalogKind.class);
    private static final Set<CatalogKind> WITHOUT_LOCK = EnumSet.of(CatalogKind.FILESYSTEM);
    private static final String NO_LOCK = "only metastore=jdbc and metastore=hive have a lock";
    private static final List<Limit> LIMITS = List.of(
            new Limit(ALL, "paimon", "Skiff opens only Paimon's catalogs", "type"),
            new Limit(WITHOUT_LOCK, "false", NO_LOCK, "lock.enabled"),
            new Limit(WITHOUT_LOCK, null, NO_LOCK, "lock.type"),
            new Limit(
                    EnumSet.complementOf(EnumSet.of(CatalogKind.HIVE)),
                    "managed",
                    "DROP TABLE deletes a table's files",
                    "table.type"),
            new Limit(
                    ALL,
                    "false",
                    "a name that has no exact match finds one that differs in case",
                    "case-sensitive",
                    "allow-upper-case"),
            new Limit(ALL, "false", "tables can be made in any database", "disable-create-table-in-default-db"),
            new Limit(ALL, "all", "all of Hadoop's configuration is read", "hadoop-conf-loader"));

    /**
     * Keys that ask for something that Skiff does not do under some kinds of catalog.
     *
     * @param allowed the one value that asks for what it does anyway, if there is one
     */
    private record Limit(Set<CatalogKind> kinds, @Nullable String allowed, String reason, List<String> keys) {
        Limit(Set<CatalogKind> kinds, @Nullable String allowed, String reason, String... keys) {
            this(kinds, allowed, reason, List.of(keys));
        }

        /** Only a value from a fixed list is repeated, since another may be a secret. */
        void check(CatalogKind kind, String name, String value) {
            if (kinds.contains(kind) && !value.strip().equalsIgnoreCase(allowed)) {
                throw refusal(name + (allowed == null ? "" : "=" + value), reason);
            }
        }
    }

    private CatalogProperties() {}

    /** Refuses what cannot be followed. The kind of catalog is judged first, as it explains the other keys. */
    public static void check(Map<String, String> properties) {
        CatalogKind kind = CatalogKind.of(properties);
        properties.forEach((name, value) -> {
            List<CatalogKind> owners = ownersOf(name);
            if (!owners.isEmpty() && !owners.contains(kind)) {
                throw refusal(name, "it belongs to a metastore of the kinds " + owners + ", and this one is " + kind);
            }
            limitOf(name).ifPresent(limit -> limit.check(kind, name, value));
        });
    }

    public static boolean isKnown(String name) {
        return name.startsWith(TABLE_DEFAULT)
                || matches(FOR_ALL, name)
                || !ownersOf(name).isEmpty()
                || limitOf(name).isPresent();
    }

    /** The name as Paimon spells it, if it is one of a catalog's in another case. What follows a prefix keeps its case. */
    public static String spelling(String name) {
        return allKeys()
                .filter(key -> matches(List.of(key), name))
                .findFirst()
                .map(key -> key + name.substring(key.length()))
                .orElse(name);
    }

    /** The keys that a misspelt one may have meant. */
    public static Stream<String> spellings(String misspelt) {
        Stream<String> tableDefault = misspelt.contains(".")
                ? Stream.of(TABLE_DEFAULT + misspelt.substring(misspelt.indexOf('.') + 1))
                : Stream.empty();
        return Stream.of(tableDefault, DEFAULT_DATABASE.stream(), allKeys())
                .flatMap(keys -> keys)
                .filter(key -> !key.endsWith("."));
    }

    /** The options that every new table gets, unless its definition sets them. */
    public static Map<String, String> tableDefaults(Map<String, String> properties) {
        return below(TABLE_DEFAULT, properties);
    }

    /** The properties whose names start with the prefix, without it. */
    public static Map<String, String> below(String prefix, Map<String, String> properties) {
        return properties.entrySet().stream()
                .filter(property -> property.getKey().startsWith(prefix))
                .collect(Collectors.toMap(
                        property -> property.getKey().substring(prefix.length()), Map.Entry::getValue));
    }

    private static Stream<String> allKeys() {
        return Stream.of(
                        FOR_ALL.stream(),
                        ALL.stream().flatMap(kind -> kind.keys().stream()),
                        LIMITS.stream().flatMap(limit -> limit.keys().stream()))
                .flatMap(keys -> keys)
                .distinct();
    }

    private static List<CatalogKind> ownersOf(String name) {
        return ALL.stream().filter(kind -> matches(kind.keys(), name)).toList();
    }

    private static Optional<Limit> limitOf(String name) {
        return LIMITS.stream().filter(limit -> matches(limit.keys(), name)).findFirst();
    }

    /** A key that ends in a dot stands for all that begin with it. */
    private static boolean matches(List<String> keys, String name) {
        return keys.stream()
                .anyMatch(key -> key.endsWith(".")
                        ? name.regionMatches(true, 0, key, 0, key.length())
                        : name.equalsIgnoreCase(key));
    }

    private static SkiffException refusal(String property, String reason) {
        return new SkiffException(ErrorCode.UNSUPPORTED, "The property " + property + " is not supported: " + reason);
    }
}
