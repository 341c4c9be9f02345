package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.task.Cancellation;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The server's calls. A path is what follows the catalog's prefix. Every failure is a {@link RestFailure}. */
final class RestClient implements AutoCloseable {
    static final String URI_PROPERTY = "uri";
    static final String DATABASES = "/databases";

    private static final Duration FIRST_PATIENCE = Duration.ofSeconds(5);
    private static final Duration READ_PATIENCE = Duration.ofSeconds(30);
    private static final Duration CHANGE_PATIENCE = Duration.ofMinutes(3);

    private final String warehouse;
    private final Map<String, String> properties;
    private final URI uri;
    private final Map<String, String> ownHeaders;
    private final Transport transport;
    private volatile @Nullable ServerConfig config;

    RestClient(String warehouse, Map<String, String> properties) {
        this.warehouse = warehouse;
        this.properties = properties;
        uri = parse(properties.getOrDefault(URI_PROPERTY, "").strip());
        ownHeaders = new ServerConfig(properties, new Json()).headers();
        transport = new Transport(uri, Login.of(properties));
    }

    static String database(String name) {
        return DATABASES + "/" + Request.encode(name);
    }

    static String table(TableName name) {
        return database(name.database()) + "/tables/" + Request.encode(name.table());
    }

    static Json identifier(TableName name) {
        return new Json().put("database", name.database()).put("object", name.table());
    }

    URI uri() {
        return uri;
    }

    /** The first request, whose answer is kept. */
    ServerConfig config() {
        ServerConfig known = config;
        if (known == null) {
            known = askForConfig();
            config = known;
        }
        return known;
    }

    <T> T get(String path, Function<Json, T> reader) {
        return send("GET", path, Map.of(), "", reader);
    }

    /** As {@link #get}; none if the server has no such thing. */
    <T> Optional<T> find(String path, Function<Json, T> reader) {
        try {
            return Optional.of(get(path, reader));
        } catch (RestFailure e) {
            if (e.status() == RestFailure.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** The items of all pages. */
    <T> List<T> list(String path, Function<Json, List<T>> items) {
        List<T> all = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        String token = "";
        do {
            if (!seen.add(token)) {
                throw new SkiffException(
                        ErrorCode.IO_ERROR,
                        "The REST catalog at " + uri + " gives the same page of " + path + " again");
            }
            Cancellation.ofThisThread().check();
            token = send("GET", path, token.isEmpty() ? Map.of() : Map.of("pageToken", token), "", page -> {
                all.addAll(items.apply(page));
                return page.find("nextPageToken", String.class).orElse("");
            });
        } while (!token.isEmpty());
        return all;
    }

    <T> T post(String path, Json body, Function<Json, T> reader) {
        return send("POST", path, Map.of(), Json.compact(body), reader);
    }

    void post(String path, Json body) {
        post(path, body, answer -> answer);
    }

    void delete(String path) {
        send("DELETE", path, Map.of(), "", answer -> answer);
    }

    @Override
    public void close() {
        transport.close();
    }

    private <T> T send(String method, String path, Map<String, String> query, String body, Function<Json, T> reader) {
        ServerConfig known = config();
        Request request = new Request(method, known.root() + path, new TreeMap<>(query), body);
        return transport.send(request, known.headers(), request.onlyReads() ? READ_PATIENCE : CHANGE_PATIENCE, reader);
    }

    private ServerConfig askForConfig() {
        Map<String, String> query = warehouse.isEmpty() ? Map.of() : Map.of("warehouse", warehouse);
        try {
            return transport.send(
                    Request.get("/v1/config", query),
                    ownHeaders,
                    FIRST_PATIENCE,
                    answer -> new ServerConfig(properties, answer));
        } catch (RestFailure e) {
            // Not a RestFailure, which a caller would take for the answer to its own request.
            boolean unknown = e.status() == RestFailure.NOT_FOUND || e.status() == RestFailure.BAD_REQUEST;
            throw new SkiffException(
                    unknown ? ErrorCode.IO_ERROR : e.code(),
                    e.getMessage()
                            + (unknown
                                    ? ". Check the property 'uri', and the warehouse's name '" + warehouse + "'"
                                    : ""),
                    e);
        }
    }

    /** As in Paimon, a bare host means HTTP. The text is not repeated: it may have a secret in it. */
    private static URI parse(String text) {
        SkiffException invalid = Login.invalid(
                "metastore=rest needs the property 'uri' in the form https://host[:port][/path], with no user or query");
        try {
            URI uri = new URI((text.contains("://") ? text : "http://" + text).replaceFirst("/+$", ""));
            if (uri.getHost() == null
                    || !uri.getScheme().matches("(?i)https?")
                    || uri.getRawUserInfo() != null
                    || uri.getRawQuery() != null
                    || uri.getRawFragment() != null) {
                throw invalid;
            }
            return uri;
        } catch (URISyntaxException e) {
            throw invalid;
        }
    }
}
