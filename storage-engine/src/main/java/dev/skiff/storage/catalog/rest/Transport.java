package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.task.Cancellation;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.ProxySelector;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.hc.client5.http.ConnectTimeoutException;
import org.apache.hc.client5.http.utils.DateUtils;

/** Gets one request to the server and its answer back: it signs, repeats where that is safe, and says what went wrong. */
final class Transport implements AutoCloseable {
    private static final int MOST_RETRIES = 5;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(200);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int SERVER_ERROR = 500;
    private static final int UNAVAILABLE = 503;
    private static final Set<Integer> REDIRECTS = Set.of(307, 308);
    private static final Set<Integer> REDIRECTS_OF_READS = Set.of(301, 302, 303);
    private static final int LONGEST_MESSAGE = 500;

    /** A header that is shorter is no secret, and hiding it would garble the text. */
    private static final int SHORTEST_SECRET_HEADER = 8;

    private final URI base;
    private final Login login;
    private final Http http = new Http(ProxySelector.getDefault());

    Transport(URI base, Login login) {
        this.base = base;
        this.login = login;
    }

    /**
     * Throws {@link RestFailure} unless it succeeds.
     *
     * @param reader makes sense of the answer, or throws {@link IllegalArgumentException}
     */
    <T> T send(Request request, Map<String, String> headers, Duration patience, Function<Json, T> reader) {
        return new Call(request, headers, patience).run(reader);
    }

    @Override
    public void close() {
        http.close();
        login.close();
    }

    /** One request, through all its tries. */
    private final class Call {
        private final Request request;
        private final Map<String, String> given;
        private final Duration patience;
        private final Set<String> secrets = new HashSet<>();

        /** A gateway can answer 503 for a change that the server behind it has made. */
        private boolean mayHaveRun;

        Call(Request request, Map<String, String> given, Duration patience) {
            this.request = request;
            this.given = given;
            this.patience = patience;
        }

        <T> T run(Function<Json, T> reader) {
            URI target = resolve(base + request.target());
            for (int retries = 0; ; retries++) {
                boolean last = retries == MOST_RETRIES;
                Duration pause = FIRST_PAUSE.multipliedBy(1L << retries);
                Http.Answer answer;
                try {
                    answer = http.send(
                            request.method(), request.onlyReads(), target, headers(), request.body(), patience);
                } catch (IOException e) {
                    if (last || !request.onlyReads() || !isBroken(e)) {
                        throw unanswered(e);
                    }
                    pause(retries == 0 ? Duration.ZERO : pause.dividedBy(2));
                    continue;
                }
                if (answer.status() / 100 == 2) {
                    return read(answer, reader);
                }
                if (!last && isRedirect(answer)) {
                    target = redirected(target, answer);
                    continue;
                }
                RestFailure failure = refusal(answer);
                pause = retryAfter(answer).orElse(pause);
                boolean busy = failure.status() == TOO_MANY_REQUESTS || failure.status() == UNAVAILABLE;
                if (last || !busy || pause.compareTo(LONGEST_PAUSE) > 0) {
                    throw failure;
                }
                pause(pause);
            }
        }

        private Map<String, String> headers() {
            Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            headers.putAll(given);
            if (!request.body().isEmpty()) {
                headers.put("Content-Type", "application/json");
            }
            headers.putAll(login.headers(request));
            secrets.addAll(login.secrets());
            Stream.concat(given.values().stream(), Stream.ofNullable(headers.get("Authorization")))
                    .filter(value -> value.length() >= SHORTEST_SECRET_HEADER)
                    .forEach(secrets::add);
            return headers;
        }

        private void pause(Duration time) {
            try {
                Cancellation.ofThisThread().sleep(time);
            } catch (SkiffException stopped) {
                throw mayHaveRun ? failure("was busy. " + stopped.getMessage(), UNAVAILABLE, "") : stopped;
            }
        }

        private <T> T read(Http.Answer answer, Function<Json, T> reader) {
            try {
                // An empty answer to a question must not pass for one that says there is nothing, such as no row
                // filter.
                boolean bare = answer.body().length == 0 && !request.onlyReads();
                return reader.apply(bare ? new Json() : Json.parse(answer.body()));
            } catch (IllegalArgumentException | ArithmeticException e) {
                mayHaveRun = !request.onlyReads();
                // A parser quotes what it stumbles over, and these two answers hold keys.
                boolean secret =
                        request.path().endsWith("/token") || request.path().endsWith("/config");
                throw failure(
                        "did not answer " + request + " as Paimon's REST catalogs do"
                                + (secret ? "" : " (" + e.getMessage() + ")") + ". Check the property 'uri'",
                        RestFailure.NO_ANSWER,
                        "");
            }
        }

        private boolean isRedirect(Http.Answer answer) {
            return answer.headers().containsKey("location")
                    && (REDIRECTS.contains(answer.status())
                            || (request.onlyReads() && REDIRECTS_OF_READS.contains(answer.status())));
        }

        private URI redirected(URI from, Http.Answer answer) {
            URI to = from.resolve(resolve(answer.headers().getOrDefault("location", "")));
            if (!origin(to).equals(origin(base)) || to.getRawUserInfo() != null) {
                throw failure(
                        "redirects to " + origin(to) + ", where Skiff sends no credentials unasked. If you trust that"
                                + " server, name it in the property 'uri'",
                        answer.status(),
                        "");
            }
            return to;
        }

        private URI resolve(String text) {
            try {
                return new URI(text);
            } catch (URISyntaxException e) {
                throw failure(
                        "has a prefix or a redirect that is no part of a URI: " + e.getReason(),
                        RestFailure.NO_ANSWER,
                        "");
            }
        }

        private RestFailure refusal(Http.Answer answer) {
            int status = answer.status();
            String type = "";
            String text = "";
            try {
                Json error = Json.parse(answer.body());
                text = error.find("message", String.class).orElse("");
                type = error.find("resourceType", String.class).orElse("").toUpperCase(Locale.ROOT);
                status = error.find("code", Long.class).map(Long::intValue).orElse(status);
            } catch (IllegalArgumentException noErrorOfPaimons) {
                // An empty body, or a gateway's page: the status is all there is to tell.
            }
            mayHaveRun |= !request.onlyReads() && status >= SERVER_ERROR && status != RestFailure.NOT_IMPLEMENTED;
            String hidden = hide(text).strip().replaceFirst("\\.$", "");
            return failure(
                    "answered " + status + " to " + request
                            + (hidden.isEmpty()
                                    ? ""
                                    : ": " + hidden.substring(0, Math.min(hidden.length(), LONGEST_MESSAGE)))
                            + (status == RestFailure.UNAUTHORIZED ? ". " + login.advice() : ""),
                    status,
                    type);
        }

        private RestFailure unanswered(IOException e) {
            mayHaveRun |= !request.onlyReads() && !isUnsent(e);
            String problem;
            if (e instanceof SSLException) {
                problem = "cannot be reached over TLS (" + e.getMessage() + "). Check the property 'uri', and that"
                        + " the JVM's trust store has the server's certificate";
            } else if (isUnsent(e)) {
                problem = "cannot be reached ("
                        + (e instanceof UnknownHostException ? "its host is unknown" : e.getMessage())
                        + "). Check the property 'uri'";
            } else {
                problem = "did not answer " + request
                        + (e instanceof SocketTimeoutException
                                ? " within " + patience.toSeconds() + " s"
                                : ": " + e.getMessage());
            }
            return failure(problem, RestFailure.NO_ANSWER, "");
        }

        private RestFailure failure(String problem, int status, String resourceType) {
            return new RestFailure(
                    "The REST catalog at " + base + " "
                            + (status == RestFailure.NO_ANSWER || status / 100 == 3 ? hide(problem) : problem)
                            + (mayHaveRun ? ". It may or may not have made the change" : ""),
                    status,
                    resourceType,
                    mayHaveRun);
        }

        /** The longest first, since one may hold another. */
        private String hide(String text) {
            return secrets.stream()
                    .filter(secret -> !secret.isEmpty())
                    .flatMap(secret -> Stream.of(secret, Request.encode(secret)))
                    .sorted(Comparator.comparing(String::length).reversed())
                    .reduce(text, (rest, secret) -> rest.replace(secret, "***"));
        }
    }

    private static boolean isUnsent(IOException e) {
        return e instanceof ConnectException
                || e instanceof ConnectTimeoutException
                || e instanceof UnknownHostException
                || e instanceof NoRouteToHostException
                || e instanceof SSLHandshakeException
                || e instanceof SSLPeerUnverifiedException;
    }

    /** A connection that was open and has ended, which a new one cures. */
    private static boolean isBroken(IOException e) {
        return !isUnsent(e) && !(e instanceof InterruptedIOException) && !(e instanceof SSLException);
    }

    private static Optional<Duration> retryAfter(Http.Answer answer) {
        String text = answer.headers().getOrDefault("retry-after", "").strip();
        return text.matches("\\d{1,9}")
                ? Optional.of(Duration.ofSeconds(Long.parseLong(text)))
                : Optional.ofNullable(DateUtils.parseStandardDate(text))
                        .map(time -> Duration.between(Instant.now(), time));
    }

    private static String origin(URI uri) {
        int usualPort = "https".equalsIgnoreCase(uri.getScheme()) ? 443 : 80;
        return (uri.getScheme() + "://" + uri.getHost() + ":" + (uri.getPort() < 0 ? usualPort : uri.getPort()))
                .toLowerCase(Locale.ROOT);
    }
}
