package dev.skiff.tck.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.fs.StorageProperties;
import dev.skiff.tck.SelfSigned;
import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The properties of OSS, OBS, COS and GCS lead to the right host with the right keys, or are refused. */
class CloudPropertiesTest {
    @TempDir
    Path folder;

    /** The shell's JVM looks names up in a file of ours alone, so that every request stays on loopback. */
    @Test
    void eachStoreIsAskedByItsBucketsHostWithItsOwnKeys() throws Exception {
        try (FakeS3 oss = new FakeS3(Cloud.OSS);
                FakeS3 obs = new FakeS3(Cloud.OBS);
                FakeS3 cos = new FakeS3(Cloud.COS);
                FakeS3 gcs = new FakeS3(Cloud.GCS)) {
            Map<String, FakeS3> hosts = Map.of(
                    "lake.oss-cn-hangzhou-internal.cloud.test", oss,
                    "lake.obs.cn-north-4.cloud.test", obs,
                    "lake.cos.ap-beijing.cloud.test", cos,
                    "lake.storage.cloud.test", gcs);
            Map<String, String> properties = new HashMap<>();
            hosts.values().forEach(server -> properties.putAll(server.store().properties()));
            properties.putAll(Map.of(
                    Cloud.OSS.endpoint,
                    "oss-cn-hangzhou-internal.cloud.test:" + oss.port(),
                    "fs.oss.connection.secure.enabled",
                    "false",
                    "fs.oss.securityToken",
                    "for-oss",
                    Cloud.OBS.endpoint,
                    "http://obs.cn-north-4.cloud.test:" + obs.port(),
                    Cloud.COS.endpoint,
                    "cos.ap-beijing.cloud.test:" + cos.port(),
                    "fs.cosn.useHttps",
                    "false",
                    Cloud.GCS.endpoint,
                    "http://storage.cloud.test:" + gcs.port() + "/",
                    "s3.session-token",
                    "for-s3"));

            String output = runShell(hosts.keySet(), properties, """
                    CREATE TABLE t AS SELECT 40 + 2 AS i;
                    COPY t TO 'obs://lake/t.csv';
                    COPY (SELECT * FROM read_csv('obs://lake/t.csv')) TO 'cosn://lake/t.csv';
                    COPY (SELECT * FROM read_csv('cosn://lake/t.csv')) TO 'gs://lake/t.csv';
                    SELECT 'got ' || CAST(i AS STRING) FROM read_csv('gs://lake/t.csv')""");

            assertThat(output).contains("got 42").doesNotContain("not known");
            Map<FakeS3, String> regions = Map.of(oss, "cn-hangzhou", obs, "cn-north-4", cos, "ap-beijing", gcs, "auto");
            hosts.forEach((host, server) -> assertThat(server.takeLog())
                    .isNotEmpty()
                    .allSatisfy(request -> {
                        assertThat(request.headers().getFirst("Host")).isEqualTo(host + ":" + server.port());
                        assertThat(request.headers().getFirst("Authorization"))
                                .contains("/" + regions.get(server) + "/");
                        assertThat(request.headers().getFirst("x-amz-security-token"))
                                .isEqualTo(server == oss ? "for-oss" : null);
                    }));
        }
    }

    @ParameterizedTest
    @EnumSource(names = "S3", mode = EnumSource.Mode.EXCLUDE)
    void aStoreWithoutKeysTakesNoneOfAnothers(Cloud cloud) throws IOException {
        try (FakeS3 server = new FakeS3(cloud)) {
            Store store = server.store()
                    .with(cloud.accessKey, "")
                    .with(cloud.secretKey, "")
                    .with(Cloud.S3.accessKey, Store.ACCESS_KEY)
                    .with(Cloud.S3.secretKey, Store.SECRET_KEY);
            assertThatThrownBy(() -> write(store)).hasMessageContainingAll(cloud.accessKey, cloud.secretKey);
            assertThat(server.takeLog()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "OSS, fs.oss.server-side-encryption, sm4, x-oss-server-side-encryption, SM4",
        "OSS, fs.oss.server-side-encryption-algorithm, AES256, x-oss-server-side-encryption, AES256",
        "OSS, fs.oss.server-side-encryption-key-id, my-key, x-oss-server-side-encryption, KMS",
        "OSS, fs.oss.server-side-encryption-key-id, my-key, x-oss-server-side-encryption-key-id, my-key",
        "OSS, fs.oss.server-side-data-encryption, SM4, x-oss-server-side-data-encryption, SM4",
        "OBS, fs.obs.server-side-encryption-type, sse-kms, x-amz-server-side-encryption, aws:kms",
        "COS, fs.cosn.server-side-encryption.algorithm, SSE-COS, x-amz-server-side-encryption, AES256"
    })
    void encryptionIsAskedForAndMustBeConfirmed(Cloud cloud, String property, String value, String header, String sent)
            throws IOException {
        try (FakeS3 server = new FakeS3(cloud)) {
            Store store = server.store().with(property, value).with("single-writer", "true");
            write(store);
            assertThat(server.takeLog())
                    .filteredOn(request -> request.method().equals("PUT"))
                    .extracting(request -> request.headers().getFirst(header))
                    .containsOnly(sent);

            server.bucket.encrypts = false;
            assertThatThrownBy(() -> write(store)).hasMessageContaining("does not confirm");
            assertThat(server.takeLog()).allMatch(request -> request.key().contains(".skiff-probe"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "OSS, fs.oss.server-side-encryption, DES",
        "OSS, fs.oss.acl.default, public-read",
        "OSS, fs.oss.proxy.host, 127.0.0.1",
        "OSS, fs.oss.credentials.provider, com.example.Vault",
        "OBS, fs.obs.server-side-encryption-type, sse-c",
        "OBS, fs.obs.security.provider, com.example.Vault",
        "OBS, fs.obs.trash.enable, true",
        "COS, fs.cosn.server-side-encryption.algorithm, SSE-C",
        "GCS, fs.gs.auth.type, COMPUTE_ENGINE",
        "GCS, fs.gs.auth.impersonation.service.account, someone",
        "GCS, fs.gs.requester.pays.mode, ENABLED"
    })
    void whatCannotBeFollowedIsRefusedBeforeAnyRequest(Cloud cloud, String property, String value) throws IOException {
        try (FakeS3 server = new FakeS3(cloud)) {
            assertThatThrownBy(() -> write(server.store().with(property, value)))
                    .hasMessageContaining(property.replace("-type", ".type"));
            assertThat(server.takeLog()).isEmpty();
        }
    }

    @Test
    void onlyAMisspeltNameIsUnknown() {
        assertThat(List.of(
                        "fs.oss.accesskeyid",
                        "fs.oss.bucket.lake.accessKeySecret",
                        "fs.oss.multipart.download.size",
                        "fs.obs.access-key",
                        "fs.cosn.bucket.region",
                        "gs.project.id",
                        "fs.azure.account.key"))
                .allMatch(StorageProperties::isKnown);
        assertThat(List.of("fs.oss.acessKeyId", "fs.cosn.userinfo.secret", "fs.obs.end.point"))
                .noneMatch(StorageProperties::isKnown);
    }

    @Test
    void hadoopsFileSystemIsUsedIfItIsNamedAndThere() throws IOException {
        try (FakeS3 server = new FakeS3(Cloud.OSS)) {
            Files.writeString(
                    folder.resolve("core-site.xml"), """
                    <configuration><property><name>fs.oss.impl</name><value>%s</value></property></configuration>
                    """.formatted(RemoteFaultsTest.FailingFileSystem.class.getName()));
            Store named = server.store().with("hadoop-conf-dir", folder.toString());
            assertThatThrownBy(() -> write(named)).hasMessageContaining("hadoop-aliyun");
            assertThat(server.takeLog()).isEmpty();

            for (String standIn : List.of("", "org.apache.hadoop.fs.aliyun.oss.AliyunOSSFileSystem")) {
                write(named.with("fs.oss.impl", standIn));
                assertThat(server.takeLog()).isNotEmpty();
            }
        }
    }

    @Test
    void aServiceAccountSignsItsOwnToken() throws Exception {
        KeyPair pair = KeyPairGenerator.getInstance("RSA").generateKeyPair();
        String pem = "-----BEGIN PRIVATE KEY-----\n"
                + Base64.getMimeEncoder().encodeToString(pair.getPrivate().getEncoded())
                + "\n-----END PRIVATE KEY-----\n";
        Path keyFile = folder.resolve("account.json");
        ObjectMapper json = new ObjectMapper();
        json.writeValue(
                keyFile.toFile(), Map.of("client_email", "lake@cloud.test", "private_key_id", "1", "private_key", pem));
        try (FakeS3 server = new FakeS3(Cloud.GCS)) {
            Store store = server.store()
                    .with(Cloud.GCS.accessKey, "")
                    .with(Cloud.GCS.secretKey, "")
                    .with("fs.gs.auth.type", "SERVICE_ACCOUNT_JSON_KEYFILE")
                    .with("fs.gs.auth.service.account.json.keyfile", keyFile.toString());
            write(store);

            String[] token = server.takeLog()
                    .get(0)
                    .headers()
                    .getFirst("Authorization")
                    .replace("Bearer ", "")
                    .split("\\.");
            Signature check = Signature.getInstance("SHA256withRSA");
            check.initVerify(pair.getPublic());
            check.update((token[0] + "." + token[1]).getBytes(UTF_8));
            assertThat(check.verify(Base64.getUrlDecoder().decode(token[2]))).isTrue();
            JsonNode claims = json.readTree(Base64.getUrlDecoder().decode(token[1]));
            assertThat(claims.get("iss").asText()).isEqualTo("lake@cloud.test");
            assertThat(claims.get("exp").asLong() - claims.get("iat").asLong()).isEqualTo(3600);

            Files.writeString(keyFile, "hush");
            assertThatThrownBy(() -> write(store))
                    .hasMessageContaining("json.keyfile")
                    .hasMessageNotContaining("hush")
                    .hasNoCause();
        }
    }

    @Test
    void anEndpointWithoutASchemeMustHaveATrustedCertificate() throws Exception {
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(SelfSigned.in(folder).context()));
        server.start();
        try {
            for (Cloud cloud : Cloud.values()) {
                Store store = cloud.at("untrusted", 0)
                        .with(cloud.endpoint, "127.0.0.1:" + server.getAddress().getPort());
                assertThatThrownBy(() -> write(store)).hasMessageContainingAll("no trusted TLS connection", "PKIX");
            }
        } finally {
            server.stop(0);
        }
    }

    private static void write(Store store) {
        Storage storage = store.open();
        try (FileIo io = storage.io()) {
            io.replace(storage.location().resolve("file"), new byte[1]);
        }
    }

    private String runShell(Set<String> hosts, Map<String, String> properties, String sql) throws Exception {
        Path names =
                Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost " + String.join(" ", hosts) + "\n");
        ProcessBuilder shell = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djdk.net.hosts.file=" + names,
                        "-jar",
                        Skiff.jar().toString(),
                        properties.entrySet().stream()
                                .map(Object::toString)
                                .collect(Collectors.joining("&", "jdbc:paimon:oss://lake/w?", "")),
                        "-e",
                        sql)
                .redirectErrorStream(true);
        shell.environment().keySet().removeIf(name -> name.matches("(?i)AWS_.*|.*_proxy"));
        // None of these is meant for another cloud.
        shell.environment()
                .putAll(Map.of(
                        "AWS_EC2_METADATA_DISABLED", "true",
                        "AWS_ACCESS_KEY_ID", "for-aws",
                        "AWS_SECRET_ACCESS_KEY", "for-aws",
                        "AWS_REGION", "eu-west-1",
                        "AWS_USE_FIPS_ENDPOINT", "true",
                        "AWS_ENDPOINT_URL", "http://127.0.0.1:" + Servers.freePort()));
        Process process = shell.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.waitFor();
        return output;
    }
}
