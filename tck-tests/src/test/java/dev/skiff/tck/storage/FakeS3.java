package dev.skiff.tck.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** One bucket in memory, on loopback, that can be told to be slow or to fail as S3 does. It checks no signatures. */
public final class FakeS3 implements AutoCloseable {
    /** Fewer than a client asks for, as a store may give, so that every test pages. */
    private static final int PAGE_KEYS = 40;

    /** The session token of any role that a client assumes here. */
    static final String ROLE_TOKEN = "role-token";

    private static final String TOKEN_HEADER = "x-amz-meta-skiff-write";

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final NavigableMap<String, Stored> objects = new TreeMap<>();
    private final Map<String, byte[]> uploads = new HashMap<>();
    private final Queue<Fault> faults = new ArrayDeque<>();
    private final List<Request> log = new ArrayList<>();
    private final AtomicInteger inFlight = new AtomicInteger();
    private final AtomicInteger mostInFlight = new AtomicInteger();
    private volatile Duration latency = Duration.ZERO;
    private volatile CountDownLatch company = new CountDownLatch(0);
    private volatile boolean honoursConditions = true;

    /** What happens to one request. */
    enum Fault {
        NONE,
        THROTTLE,
        CONFLICT,
        DENY,
        /** The request takes effect, and the connection ends without an answer. */
        LOSE_ANSWER,
        CUT_BODY
    }

    public record Request(String method, String key, int answerBytes, Headers headers) {}

    private record Stored(byte[] content, String token, Instant written) {}

    private record Answer(int status, byte[] body) {
        static Answer xml(String text) {
            return new Answer(200, text.getBytes(UTF_8));
        }

        static Answer error(int status, String code) {
            return new Answer(
                    status, ("<Error><Code>" + code + "</Code><Message>refused</Message></Error>").getBytes(UTF_8));
        }
    }

    public FakeS3() throws IOException {
        // Otherwise each answer waits 40 ms for the client to acknowledge its header.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 256);
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
    }

    public Store store() {
        return Store.s3("fake S3", server.getAddress().getPort());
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
        objects.replaceAll((key, object) ->
                new Stored(object.content(), object.token(), object.written().minus(time)));
    }

    void ignoreConditions() {
        honoursConditions = false;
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
        return uploads.size();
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
        String[] path = exchange.getRequestURI().getPath().split("/", 3);
        Map<String, String> query = new HashMap<>();
        String rawQuery = exchange.getRequestURI().getRawQuery();
        for (String pair : rawQuery == null ? new String[0] : rawQuery.split("&")) {
            query.put(pair.replaceFirst("=.*", ""), URLDecoder.decode(pair.replaceFirst("[^=]*=?", ""), UTF_8));
        }
        if (!String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"))
                .contains("=" + Store.ACCESS_KEY + "/")) {
            return Answer.error(403, "InvalidAccessKeyId");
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
        if (query.containsKey("list-type")) {
            return list(query);
        }
        if (query.containsKey("uploads") || query.containsKey("uploadId")) {
            return upload(exchange.getRequestMethod(), path[2], query.containsKey("uploads"), body);
        }
        return switch (exchange.getRequestMethod()) {
            case "PUT" -> put(exchange, path[2], body);
            case "DELETE" -> {
                objects.remove(path[2]);
                yield new Answer(204, new byte[0]);
            }
            default -> get(exchange, objects.get(path[2]));
        };
    }

    private Answer put(HttpExchange exchange, String key, byte[] body) {
        if (honoursConditions
                && exchange.getRequestHeaders().containsKey("If-None-Match")
                && objects.containsKey(key)) {
            return Answer.error(412, "PreconditionFailed");
        }
        String source = exchange.getRequestHeaders().getFirst("x-amz-copy-source");
        if (source != null) {
            Stored original = objects.get(URLDecoder.decode(source, UTF_8).split("/", 2)[1]);
            if (original == null) {
                return Answer.error(404, "NoSuchKey");
            }
            objects.put(key, original);
            return Answer.xml("<CopyObjectResult/>");
        }
        objects.put(
                key,
                new Stored(body, String.valueOf(exchange.getRequestHeaders().getFirst(TOKEN_HEADER)), Instant.now()));
        return Answer.xml("");
    }

    private static Answer get(HttpExchange exchange, Stored object) {
        if (object == null) {
            return Answer.error(404, "NoSuchKey");
        }
        exchange.getResponseHeaders().add(TOKEN_HEADER, object.token());
        String range = exchange.getRequestHeaders().getFirst("Range");
        if (range == null) {
            return new Answer(200, object.content());
        }
        String[] bounds = range.split("[=-]");
        int from = Integer.parseInt(bounds[1]);
        int to = Math.min(object.content().length, Integer.parseInt(bounds[2]) + 1);
        return from >= to
                ? Answer.error(416, "InvalidRange")
                : new Answer(206, Arrays.copyOfRange(object.content(), from, to));
    }

    private Answer upload(String method, String key, boolean starts, byte[] body) {
        if (starts) {
            uploads.put(key, new byte[0]);
            return Answer.xml("<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>");
        }
        byte[] sent = uploads.remove(key);
        if (sent == null) {
            return Answer.error(404, "NoSuchUpload");
        }
        if (method.equals("POST")) {
            objects.put(key, new Stored(sent, "", Instant.now()));
            return Answer.xml("<CompleteMultipartUploadResult/>");
        }
        if (method.equals("PUT")) {
            byte[] longer = Arrays.copyOf(sent, sent.length + body.length);
            System.arraycopy(body, 0, longer, sent.length, body.length);
            uploads.put(key, longer);
        }
        return Answer.xml("");
    }

    private Answer list(Map<String, String> query) {
        String prefix = query.getOrDefault("prefix", "");
        StringBuilder xml = new StringBuilder("<ListBucketResult>");
        String key = objects.ceilingKey(query.getOrDefault("continuation-token", prefix));
        for (int room = Math.min(PAGE_KEYS, Integer.parseInt(query.get("max-keys")));
                key != null && key.startsWith(prefix);
                room--) {
            if (room == 0) {
                xml.append("<IsTruncated>true</IsTruncated><NextContinuationToken>%s</NextContinuationToken>"
                        .formatted(escape(key)));
                break;
            }
            String folder =
                    query.containsKey("delimiter") ? key.substring(0, key.indexOf('/', prefix.length()) + 1) : "";
            if (folder.isEmpty()) {
                xml.append("<Contents><Key>%s</Key><Size>%d</Size><LastModified>%s</LastModified></Contents>"
                        .formatted(
                                escape(key),
                                objects.get(key).content().length,
                                objects.get(key).written()));
            } else {
                xml.append("<CommonPrefixes><Prefix>%s</Prefix></CommonPrefixes>".formatted(escape(folder)));
            }
            key = objects.higherKey(folder.isEmpty() ? key : folder + Character.MAX_VALUE);
        }
        return Answer.xml(xml + "</ListBucketResult>");
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }
}
