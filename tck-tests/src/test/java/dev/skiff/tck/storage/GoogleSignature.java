package dev.skiff.tck.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Checks a GOOG4 signature against the request as it arrived. */
final class GoogleSignature {
    private GoogleSignature() {}

    static boolean isRight(HttpExchange exchange) {
        Headers headers = exchange.getRequestHeaders();
        Matcher given = Pattern.compile("GOOG4-HMAC-SHA256 Credential=[^/]+/(.+), SignedHeaders=(.+), Signature=(.+)")
                .matcher(headers.getFirst("Authorization"));
        if (!given.matches()
                || headers.keySet().stream()
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .anyMatch(name -> name.matches("host|x-goog-.*")
                                && !given.group(2).contains(name))) {
            return false;
        }
        String query = Stream.ofNullable(exchange.getRequestURI().getRawQuery())
                .flatMap(all -> Stream.of(all.split("&")))
                .map(pair -> pair.contains("=") ? pair : pair + "=")
                .sorted()
                .collect(Collectors.joining("&"));
        String signed = Stream.of(given.group(2).split(";"))
                .map(name -> name + ":" + headers.getFirst(name) + "\n")
                .collect(Collectors.joining());
        String request = String.join(
                "\n",
                exchange.getRequestMethod(),
                exchange.getRequestURI().getRawPath(),
                query,
                signed,
                given.group(2),
                headers.getFirst("x-goog-content-sha256"));
        try {
            List<String> steps = new ArrayList<>(List.of(given.group(1).split("/")));
            steps.add(String.join(
                    "\n",
                    "GOOG4-HMAC-SHA256",
                    headers.getFirst("x-goog-date"),
                    given.group(1),
                    HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(request.getBytes(UTF_8)))));
            byte[] key = ("GOOG4" + Store.SECRET_KEY).getBytes(UTF_8);
            for (String step : steps) {
                Mac mac = Mac.getInstance("HmacSHA256");
                mac.init(new SecretKeySpec(key, "HmacSHA256"));
                key = mac.doFinal(step.getBytes(UTF_8));
            }
            return HexFormat.of().formatHex(key).equals(given.group(3));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
