package dev.skiff.tck.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.skiff.tck.storage.FakeBucket.Answer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One bucket in memory, on loopback, that has the ways of one {@link Cloud} and can be told to be slow or to fail. It checks
 * the key's name, and of signatures only Google's, which are not the SDK's work.
 */
public final class FakeS3 implements AutoCloseable {
    /** The session token of any role that a client assumes here. */
    static final String ROLE_TOKEN = "role-token";

    final FakeBucket bucket;

    private final Cloud cloud;

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Queue<Fault> faults = new ArrayDeque<>();
    private final List<Request> log = new ArrayList<>();
    private final AtomicInteger inFlight = new AtomicInteger();
    private final AtomicInteger mostInFlight = new AtomicInteger();
    private volatile Duration latency = Duration.ZERO;
    private volatile CountDownLatch company = new CountDownLatch(0);
    private volatile String redirect = "";

    /** What happens to one request. */
    enum Fault {
        NONE,
        THROTTLE,
        CONFLICT,
        DENY,
        /** The error quotes the session token. */
        EXPIRE_TOKEN,
        REDIRECT,
        /** The answer of some other web server. */
        WEB_PAGE,
        /** The request takes effect, and the connection ends without an answer. */
        LOSE_ANSWER,
        CUT_BODY
    }

    public record Request(String method, String key, int answerBytes, Headers headers) {}

    public FakeS3() throws IOException {
        this(Cloud.S3);
    }

    FakeS3(Cloud cloud) throws IOException {
        this.cloud = cloud;
        bucket = new FakeBucket(cloud);
        // Otherwise each answer waits 40 ms for the client to acknowledge its header.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 256);
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
    }

    public Store store() {
        return cloud.at("fake " + cloud, port());
    }

    int port() {
        return server.getAddress().getPort();
    }

    void redirectNextTo(FakeS3 other) {
        redirect = "http://127.0.0.1:" + other.port();
        failNext(Fault.REDIRECT);
    }

    synchronized void failNext(Fault... next) {
        faults.addAll(List.of(next));
    }

    public void delay(Duration perRequest) {
        latency = perRequest;
    }

    /** Answers no request for a data file until so many are waiting, or half a minute has passed. */
    void holdDataUntil(int waiting) {
        company = new CountDownLatch(waiting);
    }

    /** Makes every object seem so much older. */
    synchronized void age(Duration time) {
        bucket.age(time);
    }

    public void ignoreConditions() {
        bucket.honoursConditions = false;
    }

    /** The requests since the last call. */
    public synchronized List<Request> takeLog() {
        List<Request> taken = List.copyOf(log);
        log.clear();
        return taken;
    }

    public int takeMostInFlight() {
        return mostInFlight.getAndSet(0);
    }

    synchronized int openUploads() {
        return bucket.openUploads();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void handle(HttpExchange exchange) throws IOException {
        byte[] body = exchange.getRequestBody().readAllBytes();
        mostInFlight.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
        pause(exchange);
        inFlight.decrementAndGet();
        Fault fault;
        Answer answer;
        synchronized (this) {
            fault = faults.isEmpty() ? Fault.NONE : faults.remove();
            answer = switch (fault) {
                case THROTTLE -> Answer.error(503, "SlowDown");
                case CONFLICT -> Answer.error(409, "ConditionalRequestConflict");
                case DENY -> Answer.error(403, "AccessDenied");
                case EXPIRE_TOKEN ->
                    Answer.error(
                            400,
                            "ExpiredToken",
                            "too old: " + exchange.getRequestHeaders().getFirst("x-amz-security-token"));
                case WEB_PAGE -> Answer.xml("<html><body>Welcome</body></html>");
                case REDIRECT -> {
                    exchange.getResponseHeaders().add("Location", redirect + exchange.getRequestURI());
                    yield Answer.error(307, "TemporaryRedirect");
                }
                default -> answer(exchange, body);
            };
            log.add(new Request(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().toString(),
                    answer.body().length,
                    exchange.getRequestHeaders()));
        }
        if (fault == Fault.LOSE_ANSWER) {
            throw new IOException("The server drops the connection");
        }
        int length = exchange.getRequestMethod().equals("HEAD") ? 0 : answer.body().length;
        exchange.sendResponseHeaders(answer.status(), length == 0 ? -1 : length);
        if (length > 0) {
            exchange.getResponseBody().write(answer.body(), 0, fault == Fault.CUT_BODY ? length / 2 : length);
            exchange.getResponseBody().flush();
        }
        if (fault == Fault.CUT_BODY) {
            throw new IOException("The server drops the connection");
        }
        exchange.close();
    }

    private void pause(HttpExchange exchange) throws IOException {
        try {
            if (exchange.getRequestURI().getPath().endsWith(".parquet")) {
                company.countDown();
                company.await(30, TimeUnit.SECONDS);
            }
            Thread.sleep(latency.toMillis());
        } catch (InterruptedException e) {
            throw new IOException("The server stops", e);
        }
    }

    private Answer answer(HttpExchange exchange, byte[] body) {
        String host = exchange.getRequestHeaders().getFirst("Host");
        String inHost = host.startsWith("127.0.0.1") ? "" : "/" + host.substring(0, host.indexOf('.'));
        String[] path = (inHost + exchange.getRequestURI().getPath()).split("/", 3);
        Map<String, String> query = new HashMap<>();
        String rawQuery = exchange.getRequestURI().getRawQuery();
        for (String pair : rawQuery == null ? new String[0] : rawQuery.split("&")) {
            query.put(pair.replaceFirst("=.*", ""), URLDecoder.decode(pair.replaceFirst("[^=]*=?", ""), UTF_8));
        }
        String authorization = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
        if (cloud != Cloud.GCS || !authorization.startsWith("Bearer ")) {
            if (!authorization.contains("=" + Store.ACCESS_KEY + "/")) {
                return Answer.error(403, "InvalidAccessKeyId");
            }
            if (cloud == Cloud.GCS && !GoogleSignature.isRight(exchange)) {
                return Answer.error(403, "SignatureDoesNotMatch");
            }
        }
        if (new String(body, UTF_8).contains("Action=AssumeRole")) {
            return Answer.xml(
                    """
                    <AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>%s</AccessKeyId>
                    <SecretAccessKey>other</SecretAccessKey><SessionToken>%s</SessionToken>
                    <Expiration>%s</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>
                    """.formatted(Store.ACCESS_KEY, ROLE_TOKEN, Instant.now().plusSeconds(3600)));
        }
        if (!path[1].equals(Store.BUCKET)) {
            return Answer.error(404, "NoSuchBucket");
        }
        return bucket.answer(exchange, path.length > 2 ? path[2] : "", query, body);
    }
}
