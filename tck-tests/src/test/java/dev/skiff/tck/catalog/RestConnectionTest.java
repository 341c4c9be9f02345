package dev.skiff.tck.catalog;

import static dev.skiff.tck.catalog.WithRestServer.assertState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.SelfSigned;
import dev.skiff.tck.Skiff;
import dev.skiff.tck.catalog.StubServer.Answer;
import dev.skiff.tck.catalog.StubServer.Request;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reaching the server: its configuration, and what a user is told who does not get through. */
class RestConnectionTest {
    private static final String TOKEN = "token=very-s3cret";

    private StubServer server;

    @BeforeEach
    void start() throws IOException {
        server = new StubServer();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void defaultsGoUnderTheUsersPropertiesAndOverridesOverThem() throws Exception {
        server.on(
                "/v1/config",
                "{'defaults':{'prefix':'theirs','header.A':'default','header.B':'default','header.C':null},"
                        + "'overrides':{'header.C':'override','header.Host':'elsewhere','header.Authorization':'x','uri':'http://127.0.0.1:1','token':'other'}}");
        server.on(
                "/v1/ours/databases",
                request -> Answer.json(
                        200,
                        request.uri().getQuery() == null
                                ? "{'databases':[],'nextPageToken':'a&b'}"
                                : "{'databases':['b','a']}"));
        try (Skiff skiff = server.skiff(TOKEN, "prefix=ours", "header.B=user", "header.C=user")) {
            assertThat(skiff.query("SHOW DATABASES")).containsExactly("a", "b", "default");
        }
        List<Request> requests = server.takeRequests();
        assertThat(requests)
                .extracting(request -> request.uri().toString())
                .containsExactly(
                        "/v1/config?warehouse=my+lake", "/v1/ours/databases", "/v1/ours/databases?pageToken=a%26b");
        assertThat(Stream.of("A", "B", "C", "Authorization", "Host")
                        .map(requests.get(1).headers()::getFirst))
                .containsExactly(
                        "default",
                        "user",
                        "override",
                        "Bearer very-s3cret",
                        server.uri().substring("http://".length()));
    }

    @Test
    void pagesThatNeverEndAreAnError() throws Exception {
        server.on("/v1/databases", "{'databases':['a'],'nextPageToken':'same'}");
        try (Skiff skiff = server.skiff()) {
            assertState("58030", () -> skiff.query("SHOW DATABASES")).hasMessageContaining("same page");
        }
    }

    @Test
    void aWrongTokenIsNamedAndNotShownEvenIfTheServerRepeatsIt() {
        server.on(
                "/v1/config",
                request -> Answer.json(
                        401,
                        "{'message':'Unknown very-s3cret in "
                                + request.headers().getFirst("X-Key") + "'}"));
        assertThatThrownBy(() -> server.skiff(TOKEN, "header.X-Key=another-s3cret"))
                .hasMessageContainingAll("401", "Unknown", "property 'token'")
                .satisfies(e -> assertThat(stackTrace(e)).doesNotContain("s3cret"));
    }

    @Test
    void aWrongAddressIsNamed() throws Exception {
        assertThatThrownBy(() -> server.skiff("uri=" + server.uri() + "/api"))
                .hasMessageContainingAll("404", "'uri'", "my lake");
        server.on("/v1/config", "<html>s3cret");
        assertThatThrownBy(() -> server.skiff()).hasMessageContaining("'uri'").hasMessageNotContaining("s3cret");
        assertThatThrownBy(() -> server.skiff("uri=http://me:s3cret@127.0.0.1:1"))
                .hasMessageContaining("'uri'")
                .hasMessageNotContaining("s3cret");
        assertThatThrownBy(() -> server.skiff("uri=")).hasMessageContaining("'uri'");
        StubServer gone = new StubServer();
        gone.close();
        assertThatThrownBy(() -> gone.skiff()).hasMessageContainingAll("cannot be reached", gone.uri());
    }

    @Test
    void aRedirectIsFollowedOnlyOnTheSameServer() throws Exception {
        server.on("/v1/config", request -> new Answer(307, "", Map.of("Location", "/moved")));
        server.on("/moved", "{}");
        server.skiff(TOKEN).close();
        try (StubServer other = new StubServer()) {
            server.on("/v1/config", request -> new Answer(302, "", Map.of("Location", other.uri() + "/v1/config")));
            assertThatThrownBy(() -> server.skiff(TOKEN)).hasMessageContaining("redirects to " + other.uri());
            assertThat(other.takeRequests()).isEmpty();
        }
    }

    @Test
    void aCertificateThatNobodyVouchesForIsRefused(@TempDir Path folder) throws Exception {
        HttpsServer secure =
                HttpsServer.create(new InetSocketAddress(server.address().getAddress(), 0), 0);
        secure.setHttpsConfigurator(new HttpsConfigurator(SelfSigned.in(folder).context()));
        secure.start();
        try {
            assertThatThrownBy(() -> server.skiff(
                            TOKEN,
                            "uri=https://127.0.0.1:" + secure.getAddress().getPort()))
                    .hasMessageContainingAll("TLS", "PKIX", "trust store");
        } finally {
            secure.stop(0);
        }
    }

    @Test
    void itsThreadsAreDaemonsAndEndWithTheConnection() throws Exception {
        List<Thread> started;
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        try (Skiff skiff = server.skiff()) {
            assertThat(skiff.query("SHOW TABLES")).isEmpty();
            started = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread ->
                            !before.contains(thread) && thread.getName().equals("skiff-rest"))
                    .toList();
        }
        assertThat(started).isNotEmpty().allMatch(Thread::isDaemon);
        for (Thread thread : started) {
            thread.join(10_000);
        }
        assertThat(started).noneMatch(Thread::isAlive);
    }

    @Test
    void aFolderLoadsNoneOfThis(@TempDir Path folder) throws Exception {
        Path log = folder.resolve("classes.log");
        JavaProcess.run(
                "CREATE TABLE t AS SELECT 1 AS k; SELECT * FROM t;",
                Skiff.shellArguments(
                        List.of("-XX:TieredStopAtLevel=1", "-Xlog:class+load:file=" + log),
                        folder.resolve("lake").toString()));
        assertThat(Files.readString(log))
                .contains("catalog.files.Warehouse")
                .doesNotContain("catalog.rest.", "apache.hc.");
    }

    private static String stackTrace(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
