package dev.skiff.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import java.io.File;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Driver;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The driver on the class path that the Maven artifact brings: without the optional libraries, and without any framework. */
class OptionalLibrariesTest {
    private static final String LEFT_OUT =
            ".*(awssdk|picocli|jline|hibernate|flyway|liquibase|springframework|spark).*\\.jar";

    @Test
    void onlyAnObjectStoreMissesAnythingAndSaysWhat(@TempDir Path folder) throws Exception {
        List<URL> entries = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.matches(LEFT_OUT)) {
                entries.add(Path.of(entry).toUri().toURL());
            }
        }
        ClassLoader loader = new URLClassLoader(entries.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        Driver driver = (Driver)
                loader.loadClass(SkiffDriver.class.getName()).getConstructor().newInstance();
        try (ServerSocket store = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Skiff skiff = new Skiff(driver.connect(
                        "jdbc:paimon:" + folder + "?fileAccess=true&s3.region=us-east-1&s3.access-key=a&s3.secret-key=b"
                                + "&s3.endpoint=http://127.0.0.1:" + store.getLocalPort(),
                        null))) {
            skiff.execute("CREATE TABLE t AS SELECT 1 AS n");
            assertThat(skiff.query("TABLE t")).containsExactly("1");
            assertThatThrownBy(() -> skiff.execute("COPY t FROM 's3://bucket/in.csv'"))
                    .hasMessageContaining("The scheme s3: needs the AWS SDK");
        }
    }
}
