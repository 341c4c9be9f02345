package dev.skiff.jdbc;

import dev.skiff.sql.schema.Spelling;
import dev.skiff.sql.session.SessionSettings;
import dev.skiff.storage.catalog.CatalogKind;
import dev.skiff.storage.catalog.CatalogProperties;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.Secrets;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.StorageProperties;
import java.sql.DriverPropertyInfo;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a URL and its properties ask for. Where both set a property, the URL decides.
 *
 * @param afterSecrets the names that follow a secret in the URL, each with that secret's. One may be the rest of it, cut at an
 *     ampersand
 */
record ConnectionRequest(String warehouse, Map<String, String> properties, Map<String, String> afterSecrets) {
    private static final String PREFIX = "jdbc:paimon:";
    /** Tools send these whether or not a database has users. */
    private static final Set<String> IGNORED = Set.of("user", "password");

    private static final List<String> SETTINGS = Stream.concat(
                    SessionSettings.Key.spellings().stream(),
                    Presentation.PROPERTIES.stream().map(Map.Entry::getKey))
            .toList();

    /** The properties that say which catalog it is, beside its URI. */
    private static final List<String> CATALOG_NAMES = List.of(CatalogKind.PROPERTY, "catalog-key");

    static boolean accepts(String url) {
        return url.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
    }

    static ConnectionRequest parse(String url, @Nullable Properties given) {
        Map<String, String> properties = properties(url, given);
        CatalogProperties.check(properties);
        String inUrl = accepts(url) ? url.substring(PREFIX.length()).split("\\?", 2)[0] : "";
        String warehouse = properties.getOrDefault(CatalogProperties.WAREHOUSE, inUrl);
        if (!accepts(url) || (warehouse.isBlank() && CatalogKind.of(properties).needsWarehouse())) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The URL names no warehouse; its form is jdbc:paimon:<warehouse>[?key=value&...]");
        }
        if (!inUrl.isBlank() && !inUrl.equals(warehouse)) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The property warehouse differs from the warehouse in the URL; give only one of them");
        }
        UrlText.checkWarehouse(warehouse);
        return new ConnectionRequest(warehouse, properties, UrlText.afterSecrets(url));
    }

    static DriverPropertyInfo[] describeProperties(String url, @Nullable Properties given) {
        return OfferedProperties.describe(properties(url, given));
    }

    SessionSettings settings(int usualThreads) {
        return SessionSettings.of(properties, usualThreads);
    }

    /** A URL for the same connection. It has only Skiff's settings and the catalog's name, since the rest may be secrets. */
    String publicUrl() {
        Map<String, String> shown = new LinkedHashMap<>(properties);
        shown.keySet().removeIf(name -> !SETTINGS.contains(name) && !CATALOG_NAMES.contains(name));
        Optional.ofNullable(properties.get(UrlText.URI_PROPERTY))
                .flatMap(UrlText::withoutCredentials)
                .ifPresent(uri -> shown.put(UrlText.URI_PROPERTY, uri));
        return PREFIX + (warehouse.contains("://") ? Secrets.hide(warehouse) : warehouse) + UrlText.query(shown);
    }

    void warnAboutUnknownProperties(Consumer<String> warnings) {
        for (String name : properties.keySet()) {
            if (!SETTINGS.contains(name)
                    && !CatalogProperties.isKnown(name)
                    && !StorageProperties.isKnown(name)
                    && !IGNORED.contains(name.toLowerCase(Locale.ROOT))) {
                List<String> known = Stream.of(
                                SETTINGS.stream(), OfferedProperties.outsideNames(), CatalogProperties.spellings(name))
                        .flatMap(names -> names)
                        .toList();
                String suggestion = Spelling.suggestion(name, known);
                warnings.accept(
                        afterSecrets.containsKey(name) && suggestion.isEmpty()
                                ? "A property after '" + afterSecrets.get(name)
                                        + "' in the URL is not known, and is ignored; write %26 for an & in a value"
                                : "The property '" + name + "' is not known, and is ignored" + suggestion);
            }
        }
    }

    @Override
    public String toString() {
        return publicUrl();
    }

    private static Map<String, String> properties(String url, @Nullable Properties given) {
        Map<String, String> properties = new LinkedHashMap<>();
        if (given != null) {
            given.stringPropertyNames().stream()
                    .filter(name -> !given.containsKey(name))
                    .forEach(inherited -> put(properties, inherited, given.getProperty(inherited)));
            // Programs also put numbers and booleans there, which the method above leaves out.
            Map<String, String> own = new LinkedHashMap<>();
            given.forEach((name, value) -> put(own, name.toString(), value.toString()));
            properties.putAll(own);
        }
        Map<String, String> inUrl = new LinkedHashMap<>();
        UrlText.pairs(url).forEach(pair -> put(inUrl, pair.getKey(), pair.getValue()));
        properties.putAll(inUrl);
        return properties;
    }

    /** Tools send a property that the user left blank as an empty string. */
    private static void put(Map<String, String> properties, String name, String value) {
        String earlier = value.isEmpty() ? null : properties.put(spelling(name), value);
        if (earlier != null && !earlier.equals(value)) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "The property " + spelling(name) + " is given two different values");
        }
    }

    /** The names of settings match without regard to case, underscores and hyphens. */
    private static String spelling(String name) {
        if (CatalogProperties.DEFAULT_DATABASE.contains(name)) {
            return SessionSettings.Key.DATABASE.spelling();
        }
        String plain = name.replace("_", "").replace("-", "");
        return SETTINGS.stream()
                .filter(plain::equalsIgnoreCase)
                .findFirst()
                .orElseGet(() -> CatalogProperties.spelling(name));
    }
}
