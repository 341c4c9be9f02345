package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import dev.skiff.tck.catalog.StubServer.Answer;
import dev.skiff.tck.catalog.StubServer.Request;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.paimon.rest.auth.DLFAuthProvider;
import org.apache.paimon.rest.auth.DLFDefaultSigner;
import org.apache.paimon.rest.auth.DLFOpenApiSigner;
import org.apache.paimon.rest.auth.DLFRequestSigner;
import org.apache.paimon.rest.auth.DLFToken;
import org.apache.paimon.rest.auth.RESTAuthParameter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DlfLoginTest {
    private static final String DLF = "token.provider=dlf";
    private static final String REGION = "dlf.region=cn-hangzhou";

    private StubServer server;

    @BeforeEach
    void start() throws IOException {
        server = new StubServer();
        server.on("/v1/databases", "{'databases':['a b$é']}");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource({"default,", "default,sts+/=", "openapi,", "openapi,sts+/="})
    void signaturesEqualPaimons(String algorithm, String securityToken) throws Exception {
        server.on("/v1/databases/a+b%24%C3%A9", "{}");
        server.on(
                "/v1/databases/a+b%24%C3%A9/tables",
                request -> Answer.json(200, request.uri().getQuery() == null ? "{'nextPageToken':'x y/+='}" : "{}"));
        try (Skiff skiff = server.skiff(
                DLF,
                REGION,
                "dlf.signing-algorithm=" + algorithm,
                "dlf.access-key-id=id",
                "dlf.access-key-secret=secret",
                "dlf.security-token=" + Objects.toString(securityToken, ""))) {
            skiff.execute("CREATE DATABASE `新` COMMENT 'é'", "DROP DATABASE `a b$é`");
        }
        List<Request> requests = server.takeRequests();
        assertThat(requests).extracting(Request::method).contains("GET", "POST", "DELETE");
        DLFRequestSigner signer =
                algorithm.equals("default") ? new DLFDefaultSigner("cn-hangzhou") : new DLFOpenApiSigner();
        String host = server.uri().substring("http://".length());
        for (Request request : requests) {
            Map<String, String> expected =
                    new HashMap<>(signer.signHeaders(request.body(), timeOf(request), securityToken, host));
            expected.computeIfPresent(
                    "x-acs-signature-nonce", (name, theirs) -> request.headers().getFirst(name));
            RESTAuthParameter call = new RESTAuthParameter(
                    request.uri().getRawPath(), parameters(request), request.method(), request.body());
            expected.put(
                    "Authorization",
                    signer.authorization(call, new DLFToken("id", "secret", securityToken, null), host, expected));
            expected.forEach((name, value) -> assertThat(request.headers().get(name))
                    .as(name + " of " + request.uri())
                    .containsExactly(value));
        }
    }

    @Test
    void theTokenFileIsReadAgainInItsLastHour(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("token.json"), "\uFEFF" + keys("first", 30));
        try (Skiff skiff = server.skiff(DLF, REGION, "dlf.token-path=" + file)) {
            Files.writeString(file, "{\"AccessKeyId");
            Thread.sleep(1100);
            assertThat(keyInUse(skiff)).isEqualTo("first");
            Files.writeString(file, keys("second", 600));
            Thread.sleep(1100);
            assertThat(keyInUse(skiff)).isEqualTo("second");
        }
    }

    @Test
    void badKeysAreNamedAndNotShown(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("token.json");
        assertThatThrownBy(() -> server.skiff(DLF, REGION, "dlf.token-path=" + file))
                .hasMessageContainingAll("Cannot read", "dlf.token-path");
        Files.writeString(file, "{\"AccessKeySecret\": s3cret}");
        assertThatThrownBy(() -> server.skiff(DLF, REGION, "dlf.token-path=" + file))
                .hasMessageContaining("AccessKeyId")
                .hasMessageNotContaining("s3cret");
        Files.writeString(file, keys("old", -5));
        server.on("/v1/config", request -> Answer.json(401, "{'message':'Signed with old-sts'}"));
        assertThatThrownBy(() -> server.skiff(DLF, REGION, "dlf.token-path=" + file))
                .hasMessageContaining("expired")
                .hasMessageNotContaining("old-sts");
        assertThatThrownBy(() -> server.skiff(DLF, REGION, "dlf.access-key-id=id"))
                .hasMessageContaining("dlf.access-key-secret");
        assertThatThrownBy(() -> server.skiff(DLF, "dlf.token-path=" + file)).hasMessageContaining("dlf.region");
    }

    @Test
    void theMetadataServiceIsAskedOnlyIfTheUserSaysSo() throws Exception {
        try (StubServer metadata = new StubServer()) {
            metadata.on("/roles/", "reader\n");
            metadata.on("/roles/reader", keys("ecs", 600));
            String url = "dlf.token-ecs-metadata-url=" + metadata.uri() + "/roles/";
            server.on("/v1/config", "{'overrides':{'dlf.token-loader':'ecs'}}");
            try (Skiff skiff = server.skiff(DLF, REGION, url, "dlf.access-key-id=own", "dlf.access-key-secret=s")) {
                assertThat(keyInUse(skiff)).isEqualTo("own");
            }
            assertThat(metadata.takeRequests()).isEmpty();
            try (Skiff skiff = server.skiff(DLF, REGION, url, "dlf.token-loader=ecs")) {
                assertThat(keyInUse(skiff)).isEqualTo("ecs");
            }
            assertThat(metadata.takeRequests()).hasSize(2);
        }
    }

    private String keyInUse(Skiff skiff) throws SQLException {
        server.takeRequests();
        skiff.query("SHOW DATABASES");
        return server.takeRequests()
                .get(0)
                .headers()
                .getFirst("Authorization")
                .replaceFirst(".*Credential=(\\w+)/.*", "$1");
    }

    private static String keys(String id, int minutesLeft) {
        return "{\"AccessKeyId\":\"%s\",\"AccessKeySecret\":\"s3cret\",\"SecurityToken\":\"%s-sts\",\"Expiration\":\"%s\"}"
                .formatted(
                        id,
                        id,
                        Instant.now().plus(minutesLeft, ChronoUnit.MINUTES).truncatedTo(ChronoUnit.SECONDS));
    }

    private static Instant timeOf(Request request) {
        String own = request.headers().getFirst("x-dlf-date");
        return own == null
                ? Instant.from(DateTimeFormatter.RFC_1123_DATE_TIME.parse(
                        request.headers().getFirst("Date")))
                : LocalDateTime.parse(own, DLFAuthProvider.AUTH_DATE_TIME_FORMATTER)
                        .toInstant(ZoneOffset.UTC);
    }

    private static Map<String, String> parameters(Request request) {
        return Stream.ofNullable(request.uri().getRawQuery())
                .flatMap(query -> Stream.of(query.split("&")))
                .map(pair -> pair.split("="))
                .collect(Collectors.toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], StandardCharsets.UTF_8)));
    }
}
