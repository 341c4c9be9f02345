package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs each request for Alibaba Cloud's Data Lake Formation, in the way of its own endpoints or of its OpenAPI gateway. */
final class DlfLogin implements Login {
    static final String REGION = "dlf.region";
    static final String ALGORITHM = "dlf.signing-algorithm";

    private static final Pattern REGION_IN_URI = Pattern.compile("(?:pre-)?([a-z]+-[a-z]+(?:-\\d+)?)");
    private static final DateTimeFormatter COMPACT_TIME =
            DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter HTTP_TIME = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.ENGLISH)
            .withZone(ZoneOffset.UTC);
    private static final String SCHEME = "DLF4-HMAC-SHA256";
    private static final String UNSIGNED = "UNSIGNED-PAYLOAD";
    private static final String JSON = "application/json";

    private final boolean openApi;
    private final String region;
    private final DlfKeySource source;

    DlfLogin(Map<String, String> properties) {
        String uri = properties.getOrDefault(RestClient.URI_PROPERTY, "");
        String usual = uri.toLowerCase(Locale.ROOT).contains("dlfnext") ? "openapi" : "default";
        openApi = switch (properties.getOrDefault(ALGORITHM, usual).strip()) {
            case "default" -> false;
            case "openapi" -> true;
            default -> throw Login.invalid("The property '" + ALGORITHM + "' must be default or openapi");
        };
        Matcher named = REGION_IN_URI.matcher(uri);
        region = properties
                .getOrDefault(REGION, named.find() ? named.group(1) : "")
                .strip();
        if (region.isEmpty() && !openApi) {
            throw Login.invalid("The property 'uri' names no region, so token.provider=dlf needs '" + REGION + "'");
        }
        source = new DlfKeySource(properties);
    }

    @Override
    public Map<String, String> headers(Request request) {
        DlfKeys keys = source.keys();
        SortedMap<String, String> headers = new TreeMap<>();
        try {
            if (!request.body().isEmpty()) {
                headers.put("content-type", JSON);
                headers.put("content-md5", Base64.getEncoder().encodeToString(digest("MD5", request.body())));
            }
            if (!keys.securityToken().isEmpty()) {
                headers.put(openApi ? "x-acs-security-token" : "x-dlf-security-token", keys.securityToken());
            }
            String proof = openApi ? signForGateway(request, keys, headers) : sign(request, keys, headers);
            headers.put("authorization", proof);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new SkiffException(ErrorCode.INVALID_ARGUMENT, "Cannot sign with DLF's keys: " + e.getMessage(), e);
        }
        return headers;
    }

    @Override
    public List<String> secrets() {
        return source.lastKeys()
                .map(keys -> List.of(keys.secret(), keys.securityToken()))
                .orElse(List.of());
    }

    @Override
    public String advice() {
        return source.lastKeys()
                .filter(keys -> keys.expiry().isBefore(Instant.now()))
                .map(keys -> "DLF's keys expired at " + keys.expiry())
                .orElse("Check DLF's keys, the properties '" + REGION + "' and '" + ALGORITHM + "', and the clock");
    }

    @Override
    public void close() {
        source.close();
    }

    /** Adds the headers that the signature covers, and returns it. */
    private String sign(Request request, DlfKeys keys, SortedMap<String, String> headers)
            throws GeneralSecurityException {
        String time = COMPACT_TIME.format(Instant.now());
        headers.putAll(Map.of("x-dlf-date", time, "x-dlf-version", "v1", "x-dlf-content-sha256", UNSIGNED));
        String text = String.join(
                "\n", request.method(), request.path(), request.queryText(Request::encode), lines(headers) + UNSIGNED);
        List<String> steps = List.of(time.substring(0, time.indexOf('T')), region, "DlfNext", "aliyun_v4_request");
        byte[] key = bytes("aliyun_v4" + keys.secret());
        for (String step : steps) {
            key = hmac("HmacSHA256", key, step);
        }
        String scope = String.join("/", steps);
        HexFormat hex = HexFormat.of();
        byte[] signature =
                hmac("HmacSHA256", key, String.join("\n", SCHEME, time, scope, hex.formatHex(digest("SHA-256", text))));
        return SCHEME + " Credential=" + keys.id() + "/" + scope + ",Signature=" + hex.formatHex(signature);
    }

    private static String signForGateway(Request request, DlfKeys keys, SortedMap<String, String> headers)
            throws GeneralSecurityException {
        headers.putAll(Map.of(
                "accept",
                JSON,
                "date",
                HTTP_TIME.format(Instant.now()),
                "x-acs-signature-method",
                "HMAC-SHA1",
                "x-acs-signature-nonce",
                UUID.randomUUID().toString(),
                "x-acs-signature-version",
                "1.0",
                "x-acs-version",
                "2026-01-18"));
        StringBuilder text = new StringBuilder(request.method()).append('\n');
        for (String name : List.of("accept", "content-md5", "content-type", "date")) {
            text.append(headers.getOrDefault(name, "")).append('\n');
        }
        text.append(lines(headers.tailMap("x-acs-"))).append(URLDecoder.decode(request.path(), StandardCharsets.UTF_8));
        if (!request.query().isEmpty()) {
            text.append('?').append(request.queryText(value -> value));
        }
        byte[] signature = hmac("HmacSHA1", bytes(keys.secret()), text.toString());
        return "acs " + keys.id() + ":" + Base64.getEncoder().encodeToString(signature);
    }

    private static String lines(SortedMap<String, String> headers) {
        return headers.entrySet().stream()
                .map(header -> header.getKey() + ":" + header.getValue() + "\n")
                .collect(Collectors.joining());
    }

    private static byte[] digest(String algorithm, String text) throws GeneralSecurityException {
        return MessageDigest.getInstance(algorithm).digest(bytes(text));
    }

    private static byte[] hmac(String algorithm, byte[] key, String text) throws GeneralSecurityException {
        Mac mac = Mac.getInstance(algorithm);
        mac.init(new SecretKeySpec(key, algorithm));
        return mac.doFinal(bytes(text));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
