package dev.skiff.storage.fs.s3;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/**
 * Turns the SDK's unsigned requests into those of Google's XML API. Google takes Amazon's signature too, but not beside its
 * own header for a condition, and it ignores that header under Amazon's prefix.
 */
final class GoogleRequests {
    private static final String ALGORITHM = "GOOG4-HMAC-SHA256";
    private static final String UNSIGNED = "UNSIGNED-PAYLOAD";
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final @Nullable AwsCredentials hmacKey;
    private final @Nullable ServiceAccount account;

    GoogleRequests(S3Properties properties) {
        String type = properties.find("auth.type").orElse("");
        Optional<String> file = properties.find(ServiceAccount.KEY_FILE);
        if (!type.matches("|SERVICE_ACCOUNT_JSON_KEYFILE|UNAUTHENTICATED")) {
            throw properties.unsupported("auth.type", " with the value " + type);
        }
        if (properties.find("session.token").isPresent()) {
            throw properties.unsupported("session.token", "");
        }
        boolean anonymous = type.equals("UNAUTHENTICATED");
        hmacKey = Credentials.givenKeys(properties)
                .filter(keys -> !anonymous)
                .map(AwsCredentialsProvider::resolveCredentials)
                .orElse(null);
        if (!anonymous && file.isPresent() == (hmacKey != null)) {
            throw S3Properties.invalid("GCS needs either the property " + properties.quoted(ServiceAccount.KEY_FILE)
                    + ", or an HMAC key in " + properties.quoted("access.key") + " and "
                    + properties.quoted("secret.key"));
        }
        account = file.filter(name -> !anonymous).map(ServiceAccount::new).orElse(null);
    }

    /** What the properties do not say about who asks. */
    Object identity() {
        return account == null ? "" : account.digest();
    }

    SdkHttpClient over(SdkHttpClient http) {
        return new SdkHttpClient() {
            @Override
            public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
                return http.prepareRequest(HttpExecuteRequest.builder()
                        .request(translate(request.httpRequest(), Instant.now()))
                        .contentStreamProvider(request.contentStreamProvider().orElse(null))
                        .build());
            }

            @Override
            public void close() {
                http.close();
            }
        };
    }

    SdkHttpRequest translate(SdkHttpRequest request, Instant now) {
        SdkHttpRequest.Builder changed = request.toBuilder().clearHeaders();
        request.forEachHeader((name, values) -> changed.putHeader(name.replaceFirst("(?i)^x-amz-", "x-goog-"), values));
        if (account != null) {
            changed.putHeader("Authorization", "Bearer " + account.token(now));
        } else if (hmacKey != null) {
            changed.putHeader("x-goog-date", TIME.format(now)).putHeader("x-goog-content-sha256", UNSIGNED);
            changed.putHeader("Authorization", authorization(changed.build(), TIME.format(now), hmacKey));
        }
        return changed.build();
    }

    private static String authorization(SdkHttpRequest request, String time, AwsCredentials key) {
        Map<String, String> headers = new TreeMap<>();
        boolean usualPort = SdkHttpUtils.isUsingStandardPort(request.protocol(), request.port());
        headers.put("host", request.host() + (usualPort ? "" : ":" + request.port()));
        request.forEachHeader((name, values) -> {
            if (name.startsWith("x-goog-")) {
                headers.put(name.toLowerCase(Locale.ROOT), String.join(",", values));
            }
        });
        Map<String, String> query = new TreeMap<>();
        request.forEachRawQueryParameter((name, values) -> query.put(
                SdkHttpUtils.urlEncode(name),
                values.isEmpty() || values.get(0) == null ? "" : SdkHttpUtils.urlEncode(values.get(0))));
        String signedNames = String.join(";", headers.keySet());
        String canonical = String.join(
                "\n",
                request.method().name(),
                request.encodedPath().isEmpty() ? "/" : request.encodedPath(),
                joined(query, "=", "&"),
                joined(headers, ":", "\n") + "\n",
                signedNames,
                UNSIGNED);
        List<String> scopeParts = List.of(time.substring(0, time.indexOf('T')), "auto", "storage", "goog4_request");
        String scope = String.join("/", scopeParts);
        try {
            byte[] secret = bytes("GOOG4" + key.secretAccessKey());
            for (String part : scopeParts) {
                secret = hmac(secret, part);
            }
            String digest = HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(bytes(canonical)));
            return ALGORITHM + " Credential=" + key.accessKeyId() + "/" + scope + ", SignedHeaders=" + signedNames
                    + ", Signature="
                    + HexFormat.of().formatHex(hmac(secret, String.join("\n", ALGORITHM, time, scope, digest)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }

    private static String joined(Map<String, String> pairs, String inside, String between) {
        return pairs.entrySet().stream()
                .map(pair -> pair.getKey() + inside + pair.getValue())
                .collect(Collectors.joining(between));
    }

    private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        return mac.doFinal(bytes(text));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
