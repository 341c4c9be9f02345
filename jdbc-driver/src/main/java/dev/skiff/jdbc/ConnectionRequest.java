package dev.skiff.jdbc;

import dev.skiff.sql.schema.Spelling;
import dev.skiff.sql.session.SessionSettings;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.fs.StorageProperties;
import java.sql.DriverPropertyInfo;
import java.util.Arrays;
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

    private static final List<Map.Entry<String, String>> STORAGE_PROPERTIES = List.of(
            Map.entry("s3.endpoint", "The URL of a store that is compatible with S3."),
            Map.entry("s3.region", "The region of the S3 bucket."),
            Map.entry("s3.access-key", "The access key for S3; without it, AWS's usual sources of credentials apply."),
            Map.entry("s3.secret-key", "The secret key for S3."),
            Map.entry("s3.path.style.access", "If true, the bucket goes in a request's path and not in its host name."),
            Map.entry(StorageProperties.HADOOP_CONF_DIR, "The folder with core-site.xml and hdfs-site.xml."),
            Map.entry(
                    StorageProperties.SINGLE_WRITER,
                    "If true, allows writing to a store that cannot keep writers apart."));

    static boolean accepts(String url) {
        return url.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
    }

    static ConnectionRequest parse(String url, @Nullable Properties given) {
        String warehouse = accepts(url) ? url.substring(PREFIX.length()).split("\\?", 2)[0] : "";
        if (warehouse.isBlank()) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The URL names no warehouse; its form is jdbc:paimon:<warehouse>[?key=value&...]");
        }
        return new ConnectionRequest(warehouse, properties(url, given));
    }

    static DriverPropertyInfo[] describeProperties(String url, @Nullable Properties given) {
        SessionSettings settings = SessionSettings.of(properties(url, given));
        Stream<DriverPropertyInfo> ofSession = Arrays.stream(SessionSettings.Key.values())
                .map(key -> {
                    DriverPropertyInfo info = new DriverPropertyInfo(key.spelling(), settings.text(key));
                    info.description = key.description();
                    if (key == SessionSettings.Key.READ_ONLY || key == SessionSettings.Key.FILE_ACCESS) {
                        info.choices = new String[] {"false", "true"};
                    }
                    return info;
                });
        // Their values are left out, because some are secrets.
        Stream<DriverPropertyInfo> ofStorage = STORAGE_PROPERTIES.stream().map(property -> {
            DriverPropertyInfo info = new DriverPropertyInfo(property.getKey(), null);
            info.description = property.getValue();
            return info;
        });
        return Stream.concat(ofSession, ofStorage).toArray(DriverPropertyInfo[]::new);
    }

    SessionSettings settings(int usualThreads) {
        Map<String, String> all = new HashMap<>(properties);
        all.putIfAbsent(SessionSettings.Key.THREADS.spelling(), String.valueOf(usualThreads));
        return SessionSettings.of(all);
    }

    /** A URL for the same connection. It has only the session's settings, since any other property may be a secret. */
    String publicUrl() {
        String query = properties.entrySet().stream()
                .filter(property -> SessionSettings.Key.find(property.getKey()).isPresent())
                .map(property -> property.getKey() + "="
                        + property.getValue().replace("%", "%25").replace("&", "%26"))
                .collect(Collectors.joining("&"));
        return PREFIX + warehouse + (query.isEmpty() ? "" : "?" + query);
    }

    void warnAboutUnknownProperties(Consumer<String> warnings) {
        for (String name : properties.keySet()) {
            if (SessionSettings.Key.find(name).isEmpty()
                    && !StorageProperties.isKnown(name)
                    && !IGNORED.contains(name.toLowerCase(Locale.ROOT))) {
                warnings.accept("The property '" + name + "' is not known, and is ignored"
                        + Spelling.suggestion(name, SessionSettings.Key.spellings()));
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
            given.stringPropertyNames().forEach(name -> put(properties, name, given.getProperty(name)));
            // Programs also put numbers and booleans there, which the method above leaves out.
            given.forEach((name, value) -> put(properties, name.toString(), value.toString()));
        }
        String[] parts = url.split("\\?", 2);
        for (String pair : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
            String[] nameAndValue = pair.split("=", 2);
            if (nameAndValue.length == 2) {
                put(properties, Storage.percentDecode(nameAndValue[0]).strip(), Storage.percentDecode(nameAndValue[1]));
            } else if (!pair.isEmpty()) {
                // The text is not repeated: it may be the tail of a secret that has an & in it.
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        "A property in the URL has no value; write key=value, and %26 or %3F for an & or ? that is part of a value or path");
            }
        }
        return properties;
    }

    /** Tools send a property that the user left blank as an empty string. */
    private static void put(Map<String, String> properties, String name, String value) {
        if (!value.isEmpty()) {
            properties.put(
                    SessionSettings.Key.find(name)
                            .map(SessionSettings.Key::spelling)
                            .orElse(name),
                    value);
        }
    }
}
