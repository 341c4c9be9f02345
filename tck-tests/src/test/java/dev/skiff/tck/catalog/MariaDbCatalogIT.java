package dev.skiff.tck.catalog;

import dev.skiff.tck.storage.Servers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Through MySQL's driver, since Paimon has a lock only for its URLs. The server is the one on the PATH. */
class MariaDbCatalogIT extends DatabaseChecks {
    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        String data = "--datadir=" + home.resolve("data");
        String user = "--user=" + System.getProperty("user.name");
        run(home, List.of("mariadb-install-db", "--no-defaults", data, user, "--skip-test-db", "--skip-name-resolve"));
        Path setup = Files.writeString(home.resolve("setup.sql"), """
                CREATE DATABASE lake;
                GRANT ALL ON lake.* TO '%s'@'127.0.0.1' IDENTIFIED BY '%s';
                """.formatted(USER, PASSWORD));
        port = Servers.freePort();
        uri = "jdbc:mysql://127.0.0.1:" + port + "/lake";
        servers = new Servers(home);
        List<String> command = List.of(
                "mariadbd",
                "--no-defaults",
                data,
                user,
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=" + home.resolve("socket"),
                "--init-file=" + setup,
                "--skip-name-resolve",
                "--innodb-flush-log-at-trx-commit=0");
        servers.start("mariadb", command, DatabaseChecks::database).close();
        startPaimon(home);
    }
}
