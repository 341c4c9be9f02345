package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** DLF's keys: from a loader, else a file, else the properties. Those that expire are fetched again in their last hour. */
final class DlfKeySource implements AutoCloseable {
    static final String KEY_ID = "dlf.access-key-id";
    static final String KEY_SECRET = "dlf.access-key-secret";
    static final String SECURITY_TOKEN = "dlf.security-token";
    static final String FILE = "dlf.token-path";
    static final String LOADER = "dlf.token-loader";
    static final String ECS_URL = "dlf.token-ecs-metadata-url";
    static final String ECS_ROLE = "dlf.token-ecs-role-name";

    private static final String USUAL_ECS_URL = "http://100.100.100.200/latest/meta-data/Ram/security-credentials/";
    private static final Duration ECS_PATIENCE = Duration.ofSeconds(4);
    private static final Duration LAST_HOUR = Duration.ofHours(1);
    private static final Duration BETWEEN_LOADS = Duration.ofSeconds(1);
    private static final int LONGEST_FILE = 1 << 20;

    private final Map<String, String> properties;
    private final Supplier<DlfKeys> loader;
    private final @Nullable Http metadata;
    private volatile @Nullable DlfKeys current;
    private Instant loadedAt = Instant.MIN;

    DlfKeySource(Map<String, String> properties) {
        this.properties = properties;
        String kind = properties
                .getOrDefault(LOADER, properties.containsKey(FILE) ? "local_file" : "")
                .strip();
        if (kind.equals("ecs")) {
            Http direct = new Http(null);
            metadata = direct;
            loader = () -> fromEcs(direct);
            return;
        }
        metadata = null;
        if (kind.equals("local_file")) {
            Storage file = Storage.of(required(FILE));
            loader = () -> fromFile(Path.of(file.location().path()));
        } else if (kind.isEmpty()) {
            DlfKeys given = new DlfKeys(
                    required(KEY_ID), required(KEY_SECRET), properties.getOrDefault(SECURITY_TOKEN, ""), Instant.MAX);
            loader = () -> given;
        } else {
            throw Login.invalid("The property '" + LOADER + "' must be ecs or local_file");
        }
    }

    static boolean isGiven(Map<String, String> properties) {
        return Stream.of(KEY_ID, FILE, LOADER).anyMatch(properties::containsKey);
    }

    synchronized DlfKeys keys() {
        DlfKeys keys = current;
        Instant now = Instant.now();
        if (keys != null
                && (keys.expiry().isAfter(now.plus(LAST_HOUR))
                        || loadedAt.plus(BETWEEN_LOADS).isAfter(now))) {
            return keys;
        }
        try {
            keys = loader.get();
        } catch (SkiffException e) {
            // The file may be half written, and the old keys still serve.
            if (keys == null || keys.expiry().isBefore(now)) {
                throw e;
            }
        }
        loadedAt = now;
        current = keys;
        return keys;
    }

    /** Those that were last given out. */
    Optional<DlfKeys> lastKeys() {
        return Optional.ofNullable(current);
    }

    @Override
    public void close() {
        if (metadata != null) {
            metadata.close();
        }
    }

    private String required(String name) {
        String value = properties.getOrDefault(name, "");
        if (value.isBlank()) {
            throw Login.invalid("token.provider=dlf needs the property '" + name + "'. Its keys come from '" + KEY_ID
                    + "' and '" + KEY_SECRET + "', from '" + FILE + "', or from '" + LOADER + "'");
        }
        return value;
    }

    private static DlfKeys fromFile(Path file) {
        String source = "the file " + file + " of '" + FILE + "'";
        try (InputStream in = Files.newInputStream(file)) {
            return DlfKeys.decode(in.readNBytes(LONGEST_FILE), source);
        } catch (IOException e) {
            throw new SkiffException(ErrorCode.IO_ERROR, "Cannot read " + source + ": " + e, e);
        }
    }

    private DlfKeys fromEcs(Http http) {
        String folder = properties.getOrDefault(ECS_URL, USUAL_ECS_URL).strip();
        String role = properties.containsKey(ECS_ROLE)
                ? required(ECS_ROLE)
                : new String(fetch(http, folder), StandardCharsets.UTF_8);
        return DlfKeys.decode(fetch(http, folder + Request.encode(role.strip())), "the answer of '" + ECS_URL + "'");
    }

    private static byte[] fetch(Http http, String url) {
        String problem;
        try {
            Http.Answer answer = http.send("GET", true, new URI(url), Map.of(), "", ECS_PATIENCE);
            if (answer.status() == HttpURLConnection.HTTP_OK) {
                return answer.body();
            }
            problem = "it answered " + answer.status();
        } catch (IOException | URISyntaxException e) {
            problem = e.getClass().getSimpleName();
        }
        throw new SkiffException(
                ErrorCode.ACCESS_DENIED,
                "Cannot get keys from the ECS metadata service: " + problem + ". Check the properties '" + ECS_ROLE
                        + "' and '" + ECS_URL + "'");
    }
}
