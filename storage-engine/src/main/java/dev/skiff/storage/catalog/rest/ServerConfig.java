package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.catalog.CatalogProperties;
import dev.skiff.storage.fs.StorageProperties;
import dev.skiff.storage.schema.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The user's properties, with the server's defaults under them and its overrides over them. Only what is asked for here is
 * taken from the server, so it cannot name a file, a class or another address. It holds secrets, so this is no record.
 */
final class ServerConfig {
    static final String OSS_ENDPOINT = "dlf.oss-endpoint";

    private static final String HEADER = "header.";
    private static final String DATA_TOKENS = "data-token.enabled";

    /** They say where a request goes, or where it ends. */
    private static final Pattern FRAMING =
            Pattern.compile("(?i)host|content-length|transfer-encoding|connection|upgrade");

    private static final Pattern HEADER_NAME = Pattern.compile("[\\w.-]+");

    private final Map<String, String> defaults;
    private final Map<String, String> overrides;
    private final Map<String, String> merged = new HashMap<>();

    /** The answer is empty before the server has been asked. */
    ServerConfig(Map<String, String> properties, Json answer) {
        defaults = answer.strings("defaults");
        overrides = answer.strings("overrides");
        List.of(defaults, properties, overrides).forEach(merged::putAll);
        for (String name : CatalogProperties.below(HEADER, properties).keySet()) {
            if (!maySend(name)) {
                throw Login.invalid("The property '" + HEADER + name + "' names no header that can be set");
            }
        }
    }

    /** What all paths but that of the configuration start with. */
    String root() {
        String prefix = merged.getOrDefault("prefix", "").strip();
        return prefix.isEmpty() ? "/v1" : "/v1/" + prefix;
    }

    Map<String, String> headers() {
        Map<String, String> headers = new HashMap<>(CatalogProperties.below(HEADER, merged));
        headers.keySet().removeIf(name -> !maySend(name));
        return headers;
    }

    /** Whether each table has its own keys to its store. */
    boolean vendsTokens() {
        return StorageProperties.parseFlag(
                DATA_TOKENS, merged.getOrDefault(DATA_TOKENS, "false").strip());
    }

    Map<String, String> tableDefaults() {
        return CatalogProperties.tableDefaults(merged);
    }

    /** The endpoint that replaces that of a table's token. */
    Optional<String> ossEndpoint() {
        return Optional.ofNullable(merged.get(OSS_ENDPOINT)).filter(endpoint -> !endpoint.isBlank());
    }

    /** The user's settings for stores, with those of the server's that are safe to follow. */
    StoreSettings over(StoreSettings own) {
        return own.withDefaults(defaults).withOverrides(overrides);
    }

    /** The names of the settings for stores that the server has sent, and that are not followed. */
    List<String> unfollowed(StoreSettings own) {
        return Stream.of(defaults, overrides)
                .flatMap(sent -> own.unfollowed(sent).stream())
                .distinct()
                .sorted()
                .toList();
    }

    private static boolean maySend(String header) {
        return HEADER_NAME.matcher(header).matches() && !FRAMING.matcher(header).matches();
    }
}
