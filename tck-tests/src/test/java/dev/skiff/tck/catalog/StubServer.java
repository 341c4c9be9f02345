package dev.skiff.tck.catalog;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;

/** A web server on loopback with fixed answers, for what Paimon's own server would never say. Any other path gets a bare 404. */
final class StubServer implements AutoCloseable {
    record Request(String method, URI uri, Headers headers, String body) {}

    record Answer(int status, String body, Map<String, String> headers) {
        /** Single quotes stand for double ones. */
        static Answer json(int status, String text) {
            return new Answer(status, text.replace('\'', '"'), Map.of());
        }
    }

    private final HttpServer server;
    private final Map<String, Function<Request, Answer>> answers = new ConcurrentHashMap<>();
    private final List<Request> requests = new CopyOnWriteArrayList<>();

    StubServer() throws IOException {
        // Otherwise each answer waits 40 ms for the client to acknowledge its header.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        server.createContext("/", this::handle);
        server.start();
        on("/v1/config", "{}");
    }

    InetSocketAddress address() {
        return server.getAddress();
    }

    String uri() {
        return "http://127.0.0.1:" + address().getPort();
    }

    void on(String path, String json) {
        on(path, request -> Answer.json(200, json));
    }

    void on(String path, Function<Request, Answer> answer) {
        answers.put(path, answer);
    }

    List<Request> takeRequests() {
        List<Request> taken = List.copyOf(requests);
        requests.clear();
        return taken;
    }

    /** Connects with properties of the form {@code key=value}. */
    Skiff skiff(String... more) throws SQLException {
        Properties all = new Properties();
        all.putAll(Map.of("metastore", "rest", "uri", uri()));
        Stream.of(more).map(pair -> pair.split("=", 2)).forEach(pair -> all.put(pair[0], pair[1]));
        return new Skiff(Skiff.driver().connect("jdbc:paimon:my lake", all));
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        Request request = new Request(
                exchange.getRequestMethod(),
                exchange.getRequestURI(),
                exchange.getRequestHeaders(),
                new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
        requests.add(request);
        Answer answer = answers.getOrDefault(request.uri().getRawPath(), unknown -> Answer.json(404, ""))
                .apply(request);
        byte[] body = answer.body().getBytes(StandardCharsets.UTF_8);
        answer.headers().forEach(exchange.getResponseHeaders()::add);
        exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
