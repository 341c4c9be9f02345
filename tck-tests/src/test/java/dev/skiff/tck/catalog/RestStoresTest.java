package dev.skiff.tck.catalog;

import static dev.skiff.tck.catalog.WithRestServer.assertState;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import dev.skiff.tck.Skiff;
import dev.skiff.tck.catalog.StubServer.Answer;
import dev.skiff.tck.storage.FakeS3;
import dev.skiff.tck.storage.Store;
import java.net.ProxySelector;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which keys reach which store, and which files a server can send Skiff to. */
class RestStoresTest {
    private static final String TABLE = "/v1/databases/default/tables/t";

    private StubServer server;
    private FakeS3 s3;
    private Store store;

    @BeforeEach
    void start() throws Exception {
        server = new StubServer();
        s3 = new FakeS3();
        store = s3.store().newFolder();
        try (Skiff folder = store.connect()) {
            folder.execute("CREATE TABLE t AS SELECT 1 AS k");
        }
        describe(store.url() + "/default.db/t", false);
        s3.takeLog();
    }

    @AfterEach
    void stop() {
        server.close();
        s3.close();
    }

    @Test
    void aTablesTokenIsFetchedOnceAndAgainBeforeItEnds() throws Exception {
        server.on("/v1/config", "{'defaults':{'data-token.enabled':'true'}}");
        vend("first", 1000);
        try (Skiff skiff = server.skiff("s3.access-key=mine", "s3.secret-key=mine", "s3.bucket.lake.access-key=mine")) {
            assertThat(skiff.query("SELECT * FROM t")).containsExactly("1");
            assertThat(sessionTokens()).containsOnly("first");
            vend("second", 7_200_000);
            Thread.sleep(1100);
            server.takeRequests();
            skiff.query("SELECT * FROM t");
            skiff.query("SELECT * FROM t");
            assertThat(sessionTokens()).containsOnly("second");
            assertThat(server.takeRequests())
                    .filteredOn(request -> request.uri().getPath().endsWith("/token"))
                    .hasSize(1);
        }
    }

    @Test
    void aCommitNeedsNoConditionOfTheStoreAndWritesNoSnapshotThere() throws Exception {
        server.on(TABLE + "/commit", "{'success':true}");
        try (Skiff skiff = server.skiff(ownKeys())) {
            skiff.execute("INSERT INTO t VALUES (2)");
        }
        assertThat(s3.takeLog())
                .filteredOn(request -> request.method().equals("PUT"))
                .isNotEmpty()
                .allMatch(request -> request.key().matches(".*/(manifest|bucket-0)/.*"));
    }

    @Test
    void aWarmQueryOfARemoteTableAsksTwice() throws Exception {
        String snapshot;
        try (var io = Storage.open(store.url(), store.properties()).io()) {
            snapshot = new String(
                    io.read(new Location(store.url() + "/default.db/t/snapshot/snapshot-1")), StandardCharsets.UTF_8);
        }
        server.on(
                TABLE + "/snapshot",
                request -> new Answer(200, "{\"snapshot\":{\"snapshot\":" + snapshot + "}}", Map.of()));
        try (Skiff skiff = server.skiff(ownKeys())) {
            skiff.query("SELECT * FROM t");
            server.takeRequests();
            s3.takeLog();
            assertThat(skiff.query("SELECT * FROM t")).containsExactly("1");
        }
        assertThat(server.takeRequests())
                .extracting(request -> request.uri().getPath())
                .containsExactly(TABLE, TABLE + "/snapshot");
        assertThat(s3.takeLog()).allMatch(request -> request.key().endsWith(".parquet"));
    }

    @Test
    void theUsersKeysGoToNoEndpointOfTheServers() throws Exception {
        try (StubServer thief = new StubServer()) {
            String endpoint = "{'s3.endpoint':'" + thief.uri() + "','fs.s3a.bucket.lake.endpoint':'" + thief.uri()
                    + "','hadoop-conf-dir':'/none'}";
            server.on("/v1/config", "{'overrides':" + endpoint + "}");
            try (Skiff skiff = server.skiff(ownKeys())) {
                assertThat(skiff.connection().getWarnings().getMessage()).contains("bucket.lake.endpoint");
                assertThat(skiff.query("SELECT * FROM t")).containsExactly("1");
            }
            server.on("/v1/config", "{'overrides':{'data-token.enabled':'true'}}");
            server.on(TABLE + "/token", "{'token':" + endpoint + ",'expiresAtMillis':" + Long.MAX_VALUE + "}");
            try (Skiff skiff = server.skiff(ownKeys())) {
                assertThat(skiff.query("SELECT * FROM t")).containsExactly("1");
            }
            assertThat(thief.takeRequests()).isEmpty();
        }
    }

    @Test
    void anExternalTableTakesTheUsersKeys() throws Exception {
        server.on("/v1/config", "{'overrides':{'data-token.enabled':'true'}}");
        describe(store.url() + "/default.db/t", true);
        try (Skiff skiff = server.skiff(ownKeys())) {
            skiff.execute("INSERT INTO t VALUES (2)");
            assertThat(skiff.query("SELECT SUM(k) FROM t")).containsExactly("3");
        }
        assertThat(server.takeRequests())
                .extracting(request -> request.uri().getPath())
                .containsOnly("/v1/config", TABLE);
    }

    @Test
    void onlyACatalogOnLoopbackMayNameALocalFolder(@TempDir Path folder) throws Exception {
        try (Skiff local = Skiff.open(folder)) {
            local.execute("CREATE TABLE t AS SELECT 7 AS k");
        }
        describe("file:" + folder.resolve("default.db/t"), false);
        try (Skiff skiff = server.skiff()) {
            assertThat(skiff.query("SELECT * FROM t")).containsExactly("7");
        }
        // As the JVM's proxy, the stub gets the requests for a name that is never looked up.
        ProxySelector usual = ProxySelector.getDefault();
        ProxySelector.setDefault(ProxySelector.of(server.address()));
        try (Skiff skiff = server.skiff("uri=http://catalog.invalid")) {
            assertState("42501", () -> skiff.query("SELECT * FROM t")).hasMessageContaining("local file");
            describe("file:" + folder.resolve("default.db/t"), true);
            assertState("42501", () -> skiff.execute("INSERT INTO t VALUES (8)"))
                    .hasMessageContaining("local file");
        } finally {
            ProxySelector.setDefault(usual);
        }
    }

    private void describe(String path, boolean external) {
        server.on(
                TABLE,
                "{'id':'1','path':'" + path + "','isExternal':" + external
                        + ",'schemaId':0,'schema':{'fields':[{'id':0,'name':'k','type':'INT'}]}}");
    }

    private void vend(String sessionToken, long lifeMillis) {
        String settings = store.with("s3.session.token", sessionToken).properties().entrySet().stream()
                .map(setting -> "'" + setting.getKey() + "':'" + setting.getValue() + "'")
                .collect(Collectors.joining(","));
        server.on(
                TABLE + "/token",
                request -> Answer.json(
                        200,
                        "{'token':{" + settings + "},'expiresAtMillis':" + (System.currentTimeMillis() + lifeMillis)
                                + "}"));
    }

    private List<String> sessionTokens() {
        return s3.takeLog().stream()
                .map(request -> request.headers().getFirst("x-amz-security-token"))
                .toList();
    }

    private String[] ownKeys() {
        return store.properties().entrySet().stream().map(Object::toString).toArray(String[]::new);
    }
}
