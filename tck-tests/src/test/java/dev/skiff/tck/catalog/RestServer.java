package dev.skiff.tck.catalog;

import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import okhttp3.mockwebserver.Dispatcher;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.MockWebServer;
import okhttp3.mockwebserver.RecordedRequest;
import org.apache.paimon.Snapshot;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.catalog.TableMetadata;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.options.Options;
import org.apache.paimon.rest.RESTApi;
import org.apache.paimon.rest.RESTCatalogServer;
import org.apache.paimon.rest.auth.AuthProvider;
import org.apache.paimon.rest.auth.BearTokenAuthProvider;
import org.apache.paimon.rest.requests.CreateBranchRequest;
import org.apache.paimon.rest.requests.RenameTableRequest;
import org.apache.paimon.rest.responses.ConfigResponse;
import org.apache.paimon.schema.SchemaManager;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.TableSnapshot;
import org.apache.paimon.utils.SnapshotManager;

/**
 * Paimon's REST server on loopback, with its tables in a folder. It notes each request, and a test can get between the two
 * sides. That server is a test double, whose memory falls behind its own files after a rename, a new branch or a fast-forward;
 * this brings it up to date.
 */
public final class RestServer implements AutoCloseable {
    public static final String WAREHOUSE = "lake";
    public static final String TOKEN = "open-sesame-4711";

    /** What a test does with a request in the server's place. */
    public interface Interceptor {
        /** The call gives the server's own answer, and need not be made. */
        MockResponse answer(RecordedRequest request, Callable<MockResponse> server) throws Exception;
    }

    private final Path folder;
    private final RESTCatalogServer server;
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private volatile Interceptor interceptor = (request, server) -> server.call();

    public RestServer(Path folder) throws IOException {
        this(folder, Map.of());
    }

    /** The overrides go to each client with the configuration. */
    public RestServer(Path folder, Map<String, String> overrides) throws IOException {
        this.folder = folder;
        ConfigResponse config = new ConfigResponse(Map.of("prefix", "paimon"), overrides);
        server = new RESTCatalogServer("file:" + folder, new BearTokenAuthProvider(TOKEN), config, WAREHOUSE) {
            @Override
            public Dispatcher initDispatcher(AuthProvider login) {
                return around(super.initDispatcher(login));
            }
        };
        member("server", MockWebServer.class).setServerSocketFactory(new PromptSockets());
        server.start();
    }

    /** For its setters of tokens, permissions, filters and masks. */
    public RESTCatalogServer paimonServer() {
        return server;
    }

    /** What Skiff and Paimon both need to connect, but for the warehouse. The map may be changed. */
    public Map<String, String> properties() {
        return new HashMap<>(
                Map.of("metastore", "rest", "uri", server.getUrl(), "token.provider", "bear", "token", TOKEN));
    }

    public String url() {
        return "jdbc:paimon:" + WAREHOUSE + "?metastore=rest&uri=" + server.getUrl() + "&token.provider=bear&token="
                + TOKEN;
    }

    public Connection connect() throws SQLException {
        return skiff().connection();
    }

    /** Connects with more properties, of the form {@code key=value}. They replace those of the same name. */
    public Skiff skiff(String... more) throws SQLException {
        Properties all = new Properties();
        all.putAll(properties());
        Stream.of(more).map(pair -> pair.split("=", 2)).forEach(pair -> all.put(pair[0], pair[1]));
        return new Skiff(Skiff.driver().connect("jdbc:paimon:" + WAREHOUSE, all));
    }

    /** Paimon's own client, without its cache. */
    public Catalog paimon() {
        Map<String, String> options = properties();
        options.putAll(Map.of("warehouse", WAREHOUSE, "cache-enabled", "false"));
        return CatalogFactory.createCatalog(CatalogContext.create(Options.fromMap(options)));
    }

    /** The requests since the last call, each as its method and its path after the prefix. */
    public List<String> takeRequests() {
        List<String> taken = List.copyOf(requests);
        requests.clear();
        return taken;
    }

    public void intercept(Interceptor other) {
        interceptor = other;
    }

    public void stopIntercepting() {
        interceptor = (request, server) -> server.call();
    }

    @Override
    public void close() throws IOException {
        server.shutdown();
    }

    private Dispatcher around(Dispatcher paimons) {
        return new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
                requests.add(request.getMethod() + " " + request.getPath().replaceFirst("^/v1/paimon", ""));
                try {
                    return interceptor.answer(request, () -> serve(paimons, request));
                } catch (Exception e) {
                    return new MockResponse().setResponseCode(500).setBody(e.toString());
                }
            }
        };
    }

    /** One at a time, since the server's maps are not made for threads. */
    private synchronized MockResponse serve(Dispatcher paimons, RecordedRequest request) throws Exception {
        String body = request.getBody().clone().readUtf8();
        MockResponse response = paimons.dispatch(request);
        if (request.getMethod().equals("POST") && response.getStatus().contains(" 200 ")) {
            List<String> path = request.getRequestUrl().pathSegments();
            String last = path.get(path.size() - 1);
            if (request.getPath().endsWith("paimon/tables/rename")) {
                RenameTableRequest rename = RESTApi.fromJson(body, RenameTableRequest.class);
                memory("tableLatestSnapshotStore", TableSnapshot.class)
                        .remove(rename.getSource().getFullName());
                catchUp(rename.getDestination());
            } else if (path.size() == 7 && last.equals("branches")) {
                String branch =
                        RESTApi.fromJson(body, CreateBranchRequest.class).branch();
                catchUp(new Identifier(
                        path.get(3), Identifier.create(path.get(3), path.get(5)).getTableName(), branch));
            } else if (path.size() == 9 && last.equals("forward")) {
                catchUp(Identifier.create(path.get(3), path.get(5)));
            }
        }
        return response;
    }

    private void catchUp(Identifier table) throws IOException {
        Map<String, TableMetadata> tables = memory("tableMetadataStore", TableMetadata.class);
        TableMetadata known = tables.get(table.getFullName());
        if (known.isExternal()) {
            return;
        }
        String root = "file:" + folder.resolve(table.getDatabaseName() + ".db").resolve(table.getTableName());
        var path = new org.apache.paimon.fs.Path(root);
        String branch = table.getBranchNameOrDefault();
        TableSchema schema =
                new SchemaManager(LocalFileIO.create(), path, branch).latest().orElseThrow();
        Map<String, String> options = new HashMap<>(schema.options());
        options.put("path", root);
        if (table.getBranchName() != null) {
            options.put("branch", branch);
        }
        tables.put(table.getFullName(), new TableMetadata(schema.copy(options), false, known.uuid()));
        memory("tableLatestSnapshotStore", TableSnapshot.class).remove(table.getFullName());
        Iterator<Snapshot> snapshots = new SnapshotManager(LocalFileIO.create(), path, branch, null, null).snapshots();
        snapshots.forEachRemaining(snapshot -> server.setTableSnapshot(table, snapshot, 0, 0, 0, 0));
    }

    private <T> T member(String name, Class<T> type) {
        try {
            Field field = RESTCatalogServer.class.getDeclaredField(name);
            field.setAccessible(true);
            return type.cast(field.get(server));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Paimon's server has changed", e);
        }
    }

    @SuppressWarnings("unchecked")
    private <V> Map<String, V> memory(String name, Class<V> values) {
        return Collections.checkedMap((Map<String, V>) member(name, Map.class), String.class, values);
    }
}
