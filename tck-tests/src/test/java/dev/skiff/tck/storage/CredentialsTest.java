package dev.skiff.tck.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar finds keys where AWS's own tools do. The metadata service is switched off, so nothing else is asked. */
class CredentialsTest {
    @TempDir
    Path folder;

    @Test
    void keysComeFromTheEnvironment() throws Exception {
        checkOpensWith(Map.of("AWS_ACCESS_KEY_ID", Store.ACCESS_KEY, "AWS_SECRET_ACCESS_KEY", Store.SECRET_KEY));
    }

    @Test
    void keysComeFromAProfile() throws Exception {
        Files.writeString(
                folder.resolve("credentials"),
                "[lake]\naws_access_key_id = %s\naws_secret_access_key = %s\n"
                        .formatted(Store.ACCESS_KEY, Store.SECRET_KEY));
        checkOpensWith(Map.of("AWS_PROFILE", "lake"));
    }

    @Test
    void anEndpointFromTheEnvironmentIsProbedLikeAnyOther() throws Exception {
        try (FakeS3 s3 = new FakeS3()) {
            s3.ignoreConditions();
            Map<String, String> variables = Map.of(
                    "AWS_ACCESS_KEY_ID",
                    Store.ACCESS_KEY,
                    "AWS_SECRET_ACCESS_KEY",
                    Store.SECRET_KEY,
                    "AWS_ENDPOINT_URL_S3",
                    s3.store().properties().get("s3.endpoint"));
            assertThat(runShell("", "CREATE TABLE fruit (name STRING)", variables))
                    .contains("If-None-Match");
        }
    }

    private void checkOpensWith(Map<String, String> variables) throws Exception {
        try (FakeS3 s3 = new FakeS3()) {
            try (Skiff skiff = s3.store().connect()) {
                skiff.execute("CREATE TABLE fruit (name STRING)");
            }
            String endpoint = "&s3.endpoint=" + s3.store().properties().get("s3.endpoint");
            assertThat(runShell(endpoint, "SHOW TABLES", variables)).contains("fruit");
        }
    }

    private String runShell(String properties, String sql, Map<String, String> variables) throws Exception {
        ProcessBuilder shell = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-jar",
                        Skiff.jar().toString(),
                        "jdbc:paimon:s3://lake?s3.region=us-east-1&s3.path.style.access=true" + properties,
                        "-e",
                        sql)
                .redirectErrorStream(true);
        Map<String, String> environment = shell.environment();
        environment.keySet().removeIf(name -> name.startsWith("AWS_"));
        environment.put("AWS_EC2_METADATA_DISABLED", "true");
        environment.put("AWS_CONFIG_FILE", folder.resolve("config").toString());
        environment.put(
                "AWS_SHARED_CREDENTIALS_FILE", folder.resolve("credentials").toString());
        environment.putAll(variables);

        Process process = shell.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        process.waitFor();
        return output;
    }
}
