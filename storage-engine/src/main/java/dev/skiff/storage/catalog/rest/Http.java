package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.Cancellation;
import java.io.IOException;
import java.net.ProxySelector;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * Single exchanges over HTTP, with no retry, redirect or cookie. Each runs on a thread of its own, because nothing else can
 * stop the wait for a socket when the statement is cancelled.
 */
final class Http implements AutoCloseable {
    private static final Timeout CONNECT = Timeout.ofSeconds(4);
    private static final Timeout IDLE_UNCHECKED = Timeout.ofMilliseconds(500);
    private static final int MOST_CONNECTIONS = 64;
    private static final int LONGEST_ANSWER = 64 << 20;
    private static final long LOOK_MILLIS = 100;

    /** The names of the headers are in lower case. */
    record Answer(int status, Map<String, String> headers, byte[] body) {}

    private final CloseableHttpClient client;
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "skiff-rest");
        thread.setDaemon(true);
        return thread;
    });

    /** Without a selector it uses no proxy. Certificates are checked against the JVM's trust store. */
    Http(@Nullable ProxySelector proxies) {
        client = HttpClients.custom()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setConnectionFactory(unbound -> new UnloggedConnection())
                        .setMaxConnTotal(MOST_CONNECTIONS)
                        .setMaxConnPerRoute(MOST_CONNECTIONS)
                        .setDefaultConnectionConfig(ConnectionConfig.custom()
                                .setConnectTimeout(CONNECT)
                                .setSocketTimeout(CONNECT)
                                .setValidateAfterInactivity(IDLE_UNCHECKED)
                                .build())
                        .build())
                .setProxySelector(proxies == null ? ProxySelector.of(null) : proxies)
                .setUserAgent("Skiff")
                .disableAutomaticRetries()
                .disableRedirectHandling()
                .disableCookieManagement()
                .disableContentCompression()
                .build();
    }

    /** Only a read gives way to a cancellation: the caller must learn what has come of any other request. */
    Answer send(String method, boolean onlyReads, URI uri, Map<String, String> headers, String body, Duration patience)
            throws IOException {
        HttpUriRequestBase request = new HttpUriRequestBase(method, uri);
        request.setConfig(RequestConfig.custom()
                .setResponseTimeout(Timeout.of(patience))
                .setAuthenticationEnabled(false)
                .setProtocolUpgradeEnabled(false)
                .build());
        headers.forEach(request::setHeader);
        if (!body.isEmpty()) {
            request.setEntity(new ByteArrayEntity(body.getBytes(StandardCharsets.UTF_8), null));
        }
        try {
            return await(threads.submit(() -> client.execute(request, Http::read)), onlyReads, patience);
        } catch (RejectedExecutionException e) {
            throw new SkiffException(ErrorCode.IO_ERROR, "The connection to the catalog is closed", e);
        } catch (IOException | SkiffException e) {
            request.cancel();
            throw e;
        }
    }

    @Override
    public void close() {
        client.close(CloseMode.IMMEDIATE);
        threads.shutdownNow();
    }

    private static Answer await(Future<Answer> answer, boolean cancellable, Duration patience) throws IOException {
        // The socket's timeouts start again with each byte, and do not cover the look-up of a name.
        long end = System.nanoTime() + patience.plus(CONNECT.toDuration()).toNanos();
        boolean interrupted = false;
        try {
            while (end - System.nanoTime() > 0) {
                try {
                    return answer.get(LOOK_MILLIS, TimeUnit.MILLISECONDS);
                } catch (InterruptedException e) {
                    interrupted = true;
                } catch (TimeoutException e) {
                    if (cancellable && interrupted) {
                        throw new SkiffException(
                                ErrorCode.CANCELLED,
                                "The statement was interrupted while it waited for the catalog",
                                e);
                    } else if (cancellable) {
                        Cancellation.ofThisThread().check();
                    }
                } catch (ExecutionException e) {
                    throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
                }
            }
            throw new SocketTimeoutException();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static Answer read(ClassicHttpResponse response) throws IOException {
        Map<String, String> headers = new HashMap<>();
        for (Header header : response.getHeaders()) {
            headers.put(header.getName().toLowerCase(Locale.ROOT), header.getValue());
        }
        byte[] body = response.getEntity() == null
                ? new byte[0]
                : response.getEntity().getContent().readNBytes(LONGEST_ANSWER + 1);
        if (body.length > LONGEST_ANSWER) {
            throw new IOException("its answer is longer than " + (LONGEST_ANSWER >> 20) + " MB");
        }
        return new Answer(response.getCode(), headers, body);
    }
}
