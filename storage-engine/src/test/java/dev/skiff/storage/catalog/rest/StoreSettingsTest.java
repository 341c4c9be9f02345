package dev.skiff.storage.catalog.rest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoreSettingsTest {
    private static final Map<String, String> OWN = Map.of(
            "fs.oss.accessKeyId", "mine",
            "fs.oss.accessKeySecret", "mine",
            "fs.oss.securityToken", "mine",
            "fs.oss.credentials.provider", "Mine",
            "fs.oss.endpoint", "my-endpoint",
            "fs.obs.access.key", "other store");
    private static final Map<String, String> KEYS =
            Map.of("fs.oss.accessKeyId", "theirs", "fs.oss.accessKeySecret", "theirs");

    @Test
    void theServersKeysTakeThePlaceOfAllOfTheUsersIdentity() {
        assertThat(new StoreSettings(OWN).withOverrides(KEYS).values())
                .containsAllEntriesOf(KEYS)
                .containsOnlyKeys(
                        "fs.oss.accessKeyId", "fs.oss.accessKeySecret", "fs.oss.endpoint", "fs.obs.access.key");
    }

    @Test
    void defaultsCountOnlyWhereTheUserSaysNothing() {
        Map<String, String> sent = with(KEYS, "fs.oss.endpoint", "their-endpoint");
        assertThat(new StoreSettings(OWN).withDefaults(sent).values()).isEqualTo(OWN);
        assertThat(new StoreSettings(Map.of()).withDefaults(sent).values()).isEqualTo(sent);
        assertThat(new StoreSettings(Map.of("fs.oss.endpoint", "mine"))
                        .withDefaults(sent)
                        .values())
                .isEqualTo(with(KEYS, "fs.oss.endpoint", "mine"));
    }

    @Test
    void anEndpointCountsOnlyWithWholeKeys() {
        Map<String, String> sent =
                Map.of("fs.oss.endpoint", "theirs", "fs.oss.accessKeyId", "theirs", "fs.oss.accessKeySecret", " ");
        assertThat(new StoreSettings(OWN).withOverrides(sent).values()).isEqualTo(OWN);
    }

    @Test
    void noFileAndNoClassIsTakenFromTheServer() {
        for (String name : List.of(
                "hadoop-conf-dir",
                "dlf.token-path",
                "single-writer",
                "fs.oss.impl",
                "fs.hdfs.impl",
                "fs.defaultFS",
                "fs.oss.credentials.provider",
                "fs.oss.buffer.dir",
                "fs.oss.proxy.host",
                "fs.obs.endpoint",
                "hadoop.security.credential.provider.path",
                "fs.gs.auth.service.account.json.keyfile")) {
            assertThat(new StoreSettings(Map.of())
                            .withOverrides(with(KEYS, name, "x"))
                            .values())
                    .as(name)
                    .isEqualTo(KEYS);
        }
    }

    @Test
    void aCustomersKeyGoesToNoEndpointOfTheServers() {
        Map<String, String> sent = Map.of("s3.access-key", "a", "s3.secret-key", "b", "s3.endpoint", "theirs");
        Map<String, String> own = Map.of("s3.encryption.key", "mine");
        assertThat(new StoreSettings(with(own, "s3.encryption.algorithm", "SSE-C"))
                        .withOverrides(sent)
                        .values())
                .doesNotContainValue("mine");
        assertThat(new StoreSettings(with(own, "s3.encryption.algorithm", "SSE-KMS"))
                        .withOverrides(sent)
                        .values())
                .containsValue("mine");
    }

    private static Map<String, String> with(Map<String, String> settings, String name, String value) {
        Map<String, String> all = new HashMap<>(settings);
        all.put(name, value);
        return all;
    }
}
