package dev.skiff.jdbc;

import dev.skiff.sql.schema.Spelling;
import dev.skiff.sql.session.SessionSettings;
import dev.skiff.storage.catalog.CatalogKind;
import dev.skiff.storage.catalog.CatalogProperties;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.fs.StorageProperties;
import java.sql.DriverPropertyInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a URL and its properties ask for. Where both set a property, the URL decides. */
record ConnectionRequest(String warehouse, Map<String, String> properties) {
    private static final String PREFIX = "jdbc:paimon:";
    /** Tools send these whether or not a database has users. */
    private static final Set<String> IGNORED = Set.of("user", "password");

    private static final List<String> SETTINGS = Stream.concat(
                    SessionSettings.Key.spellings().stream(),
                    Presentation.PROPERTIES.stream().map(Map.Entry::getKey))
            .toList();

    private static final List<Map.Entry<String, String>> STORAGE_PROPERTIES = List.of(
            Map.entry("s3.endpoint", "The URL of a store that is compatible with S3."),
            Map.entry("s3.region", "The region of the S3 bucket."),
            Map.entry("s3.access-key", "The access key for S3; without it, AWS's usual sources of credentials apply."),
            Map.entry("s3.secret-key", "The secret key for S3."),
            Map.entry("s3.path.style.access", "If true, the bucket goes in a request's path and not in its host name."),
            Map.entry("s3.encryption.algorithm", "How S3 is to encrypt new files, such as SSE-KMS."),
            Map.entry("s3.encryption.key", "The key for that encryption."),
            Map.entry("s3.assumed.role.arn", "A role to assume for S3."),
            Map.entry("s3.aws.credentials.provider", "The source of credentials for S3, by its name in Hadoop."),
            Map.entry(StorageProperties.HADOOP_CONF_DIR, "The folder with core-site.xml and hdfs-site.xml."),
            Map.entry(
                    StorageProperties.SINGLE_WRITER,
                    "If true, allows writing to a store that cannot keep writers apart."));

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
        return new ConnectionRequest(warehouse, properties);
    }

    static DriverPropertyInfo[] describeProperties(String url, @Nullable Properties given) {
        Map<String, String> properties = properties(url, given);
        SessionSettings settings = SessionSettings.of(properties);
        List<DriverPropertyInfo> all = new ArrayList<>();
        for (SessionSettings.Key key : SessionSettings.Key.values()) {
            all.add(describe(key.spelling(), settings.text(key), key.description()));
        }
        Presentation.PROPERTIES.forEach(property -> all.add(
                describe(property.getKey(), properties.getOrDefault(property.getKey(), "false"), property.getValue())));
        // Their values are left out, because some are secrets.
        STORAGE_PROPERTIES.forEach(property -> all.add(describe(property.getKey(), null, property.getValue())));
        return all.toArray(DriverPropertyInfo[]::new);
    }

    private static DriverPropertyInfo describe(String name, @Nullable String value, String description) {
        DriverPropertyInfo info = new DriverPropertyInfo(name, value);
        info.description = description;
        if (description.startsWith("If true")) {
            info.choices = new String[] {"false", "true"};
        }
        return info;
    }

    SessionSettings settings(int usualThreads) {
        Map<String, String> all = new HashMap<>(properties);
        all.putIfAbsent(SessionSettings.Key.THREADS.spelling(), String.valueOf(usualThreads));
        return SessionSettings.of(all);
    }

    /** A URL for the same connection. It has only Skiff's own settings, since any other property may be a secret. */
    String publicUrl() {
        String query = properties.entrySet().stream()
                .filter(property -> SETTINGS.contains(property.getKey()))
                .map(property -> property.getKey() + "="
                        + property.getValue().replace("%", "%25").replace("&", "%26"))
                .collect(Collectors.joining("&"));
        return PREFIX + warehouse + (query.isEmpty() ? "" : "?" + query);
    }

    void warnAboutUnknownProperties(Consumer<String> warnings) {
        for (String name : properties.keySet()) {
            if (!SETTINGS.contains(name)
                    && !CatalogProperties.isKnown(name)
                    && !StorageProperties.isKnown(name)
                    && !IGNORED.contains(name.toLowerCase(Locale.ROOT))) {
                List<String> known = Stream.of(
                                SETTINGS.stream(),
                                STORAGE_PROPERTIES.stream().map(Map.Entry::getKey),
                                CatalogProperties.spellings(name))
                        .flatMap(names -> names)
                        .toList();
                warnings.accept(
                        "The property '" + name + "' is not known, and is ignored" + Spelling.suggestion(name, known));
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
        String[] parts = url.split("\\?", 2);
        for (String pair : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
            String[] nameAndValue = pair.split("=", 2);
            if (nameAndValue.length == 2) {
                put(inUrl, Storage.percentDecode(nameAndValue[0]).strip(), Storage.percentDecode(nameAndValue[1]));
            } else if (!pair.isEmpty()) {
                // The text is not repeated: it may be the tail of a secret that has an & in it.
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "A property in the URL has no value; write key=value, and %26 or %3F for an & or ? that is part of a value or path");
            }
        }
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
