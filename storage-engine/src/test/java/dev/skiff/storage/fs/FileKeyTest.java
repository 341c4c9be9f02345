package dev.skiff.storage.fs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

/** Which connections share what is cached of a file. No request is sent. */
class FileKeyTest {
    private static final Map<String, String> GIVEN = Map.of(
            "s3.endpoint", "http://127.0.0.1:1",
            "s3.region", "us-east-1",
            "s3.access-key", "key",
            "s3.secret-key", "secret");

    @Test
    void theServerAndEveryCredentialCount() {
        FileKey<String> key = key(Map.of());
        assertThat(key)
                .isEqualTo(key(Map.of()))
                .isNotEqualTo(key(Map.of("s3.endpoint", "http://127.0.0.1:2")))
                .isNotEqualTo(key(Map.of("s3.secret-key", "other")))
                .isNotEqualTo(key(Map.of("s3.session.token", "token")));
        assertThat(key.toString()).doesNotContain("secret");
    }

    @Test
    void soDoThoseOfSystemProperties() {
        Map<String, String> ambient =
                Map.of("s3.endpoint", "", "s3.aws.credentials.provider", "SystemPropertyCredentialsProvider");
        Properties before = (Properties) System.getProperties().clone();
        try {
            System.setProperty("aws.endpointUrlS3", "http://127.0.0.1:1");
            System.setProperty("aws.accessKeyId", "key");
            System.setProperty("aws.secretAccessKey", "first");
            FileKey<String> first = key(ambient);
            assertThat(key(ambient)).isEqualTo(first);
            System.setProperty("aws.secretAccessKey", "second");
            FileKey<String> second = key(ambient);
            System.setProperty("aws.endpointUrlS3", "http://127.0.0.1:2");
            assertThat(second).isNotEqualTo(first).isNotEqualTo(key(ambient));
        } finally {
            System.setProperties(before);
        }
    }

    private static FileKey<String> key(Map<String, String> changes) {
        Map<String, String> properties = new HashMap<>(GIVEN);
        properties.putAll(changes);
        Storage storage = Storage.open("s3://lake/warehouse", properties);
        try (FileIo io = storage.io()) {
            return FileKey.of(io, storage.location().resolve("file"), "text");
        }
    }
}
