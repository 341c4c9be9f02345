package dev.skiff.tck.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.StorageProperties;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No property for S3 is accepted and ignored. */
class S3PropertiesTest {
    private static final Location FILE = new Location("s3://lake/w/file");
    private static final String ENCRYPTION = "x-amz-server-side-encryption";

    private FakeS3 s3;

    @BeforeEach
    void start() throws IOException {
        s3 = new FakeS3();
    }

    @AfterEach
    void stop() {
        s3.close();
    }

    @Test
    void everyNewObjectIsEncryptedAsAsked() throws IOException {
        Store store = s3.store()
                .with("s3.server-side-encryption-algorithm", "SSE-KMS")
                .with("s3.server-side-encryption.key", "alias/lake");
        try (FileIo io = store.open().io()) {
            io.createIfAbsent(FILE, new byte[1]);
            io.copyAll(Map.of(FILE, FILE.parent().resolve("copy")));
            try (OutputStream out = io.create(FILE.parent().resolve("large"))) {
                out.write(new byte[9 << 20]);
            }
        }
        assertThat(s3.takeLog())
                .filteredOn(request ->
                        request.method().matches("PUT|POST") && !request.key().contains("uploadId"))
                .hasSizeGreaterThanOrEqualTo(3)
                .allSatisfy(request -> {
                    assertThat(request.headers().getFirst(ENCRYPTION)).isEqualTo("aws:kms");
                    assertThat(request.headers().getFirst(ENCRYPTION + "-aws-kms-key-id"))
                            .isEqualTo("alias/lake");
                });
    }

    @Test
    void theUsersOwnKeyGoesWithEveryUseOfTheContent() {
        String key = Base64.getEncoder().encodeToString(new byte[32]);
        try (FileIo io = s3.store()
                .with("s3.encryption.algorithm", "SSE-C")
                .with("s3.encryption.key", key)
                .open()
                .io()) {
            io.replace(FILE, new byte[1]);
            io.read(FILE);
            io.copyAll(Map.of(FILE, FILE.parent().resolve("copy")));
        }
        List<FakeS3.Request> log = s3.takeLog();
        assertThat(log)
                .allSatisfy(request -> assertThat(request.headers().getFirst(ENCRYPTION + "-customer-key-MD5"))
                        .isEqualTo(request.method().equals("DELETE") ? null : "cLyPS3KoaSFGi/joRB3OUQ=="));
        assertThat(log.get(log.size() - 1).headers().getFirst("x-amz-copy-source-server-side-encryption-customer-key"))
                .isEqualTo(key);
    }

    @Test
    void theRequesterPaysForEveryRequestToTheBucket() {
        try (FileIo io = s3.store()
                .with("fs.s3a.bucket.lake.requester.pays.enabled", "true")
                .open()
                .io()) {
            io.replace(FILE, new byte[1]);
            io.read(FILE);
            io.deleteTree(FILE.parent());
        }
        assertThat(s3.takeLog())
                .extracting(request -> request.headers().getFirst("x-amz-request-payer"))
                .containsOnly("requester");
    }

    @Test
    void aRoleThatIsDeniedIsNamed() {
        s3.failNext(FakeS3.Fault.DENY);
        assertThatThrownBy(() -> write(s3.store()
                        .with("s3.assumed.role.arn", "arn:aws:iam::123456789012:role/lake")
                        .with(
                                "s3.assumed.role.sts.endpoint",
                                s3.store().properties().get("s3.endpoint"))))
                .hasMessageContaining("s3.assumed.role.arn");
    }

    @Test
    void aBucketsOwnPropertiesBeatTheGeneralOnes() throws IOException {
        try (FakeS3 other = new FakeS3()) {
            Store store = s3.store()
                    .with(
                            "fs.s3a.bucket.lake.endpoint",
                            other.store().properties().get("s3.endpoint"))
                    .with("fs.s3a.bucket.pond.access.key", "not for this bucket");
            assertThat(write(store)).isNull();
            assertThat(other.takeLog()).isNotEmpty();
        }
    }

    @Test
    void hadoopsSiteFilesCountForS3Too(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("core-site.xml"), """
                <configuration>
                <property><name>fs.s3a.encryption.algorithm</name><value>AES256</value></property>
                <property><name>fs.s3a.access.key</name><value>overruled</value></property>
                <property><name>fs.s3a.bucket.lake.access.key</name><value>for another server</value></property>
                <property><name>fs.s3a.session.token</name><value>for other keys</value></property>
                </configuration>
                """);
        Headers sent =
                write(s3.store().with("hadoop-conf-dir", folder.toString())).headers();
        assertThat(sent.getFirst(ENCRYPTION)).isEqualTo("AES256");
        assertThat(sent.getFirst("x-amz-security-token")).isNull();
    }

    @Test
    void aRoleIsAssumed() {
        Store store = s3.store()
                .with("s3.assumed.role.arn", "arn:aws:iam::123456789012:role/lake")
                .with("s3.assumed.role.sts.endpoint", s3.store().properties().get("s3.endpoint"));
        assertThat(write(store).headers().getFirst("x-amz-security-token")).isEqualTo(FakeS3.ROLE_TOKEN);
    }

    @Test
    void theListedProvidersGiveTheKeys() {
        String property = "fs.s3a.aws.credentials.provider";
        write(s3.store().with(property, "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider"));
        assertThatThrownBy(() ->
                        write(s3.store().with(property, "org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider")))
                .hasMessageContaining("403");
        assertThat(s3.takeLog()).noneMatch(request -> request.headers().containsKey("Authorization"));
    }

    @ParameterizedTest
    @CsvSource({
        "s3.encryption.algorithm, CSE-KMS, CSE-KMS",
        "s3.server-side-encryption-algorithm, SSE-C, Base64",
        "s3.encryption.key, alias/lake, s3.encryption.algorithm",
        "s3.encryption.context, a=b, s3.encryption.context",
        "s3.aws.credentials.provider, com.example.Vault, com.example.Vault",
        "fs.s3a.bucket.lake.acl.default, Private, s3.acl.default",
        "s3.signer-type, S3SignerType, s3.signer.type"
    })
    void whatCannotBeFollowedIsRefusedBeforeAnyRequest(String property, String value, String named) {
        assertThatThrownBy(() -> write(s3.store().with(property, value))).hasMessageContaining(named);
        assertThat(s3.takeLog()).isEmpty();
    }

    @Test
    void onlyTuningPassesWithoutAWarning() {
        assertThat(List.of("s3.connection.maximum", "fs.s3a.bucket.my.lake.endpoint", "s3.path-style-access"))
                .allMatch(StorageProperties::isKnown);
        assertThat(List.of("s3.end-point", "fs.s3a.acess.key")).noneMatch(StorageProperties::isKnown);
    }

    /** Returns the last request that the usual server got. */
    private FakeS3.@Nullable Request write(Store store) {
        try (FileIo io = store.open().io()) {
            io.replace(FILE, new byte[1]);
        }
        return s3.takeLog().stream().reduce((first, second) -> second).orElse(null);
    }
}
