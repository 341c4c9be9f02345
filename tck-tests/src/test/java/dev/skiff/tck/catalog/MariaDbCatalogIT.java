package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.storage.Servers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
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

    @Test
    void readJdbcKeepsATableInStep(@TempDir Path warehouse) throws Exception {
        try (SourceDatabase source = new SourceDatabase(warehouse)) {
            source.checkACopyStaysInStep("seq_1_to_20000");
            source.checkStreamsInASmallHeap("SELECT REPEAT('x', 100000) v FROM seq_1_to_4000");
            source.checkATimeoutStopsTheServer(
                    "SELECT SLEEP(600) v FROM seq_1_to_2",
                    "SELECT COUNT(*) FROM information_schema.processlist WHERE state = 'User sleep'");
            source.checkAWrongPasswordIsNotShown();
        }
    }

    @Test
    void readJdbcLosesNoValueAndNoRow(@TempDir Path warehouse) throws Exception {
        try (SourceDatabase source = new SourceDatabase(warehouse)) {
            source.onServer(
                    "SET time_zone = '+08:00', sql_mode = ''",
                    """
                    CREATE TABLE kinds (a BOOLEAN, b BIGINT UNSIGNED, c INT UNSIGNED, d FLOAT, e CHAR(4), f YEAR, g DATETIME(6),
                        h TIMESTAMP, i BIT(16), j ENUM('sad', 'happy'), k VARCHAR(9) CHARACTER SET latin1, l DATE, m DECIMAL(65, 30))""",
                    """
                    INSERT INTO kinds VALUES (2, 18446744073709551615, 4294967295, 1.2345678, 'ab', 2024, '2026-03-29 02:30:00.123456',
                        '2026-01-01 08:00:00', 16706, 'sad', 'Pen ', '1500-01-02', 1.5)""",
                    """
                    CREATE TABLE odd (zero DATE, span TIME)""",
                    "INSERT INTO odd VALUES ('0000-00-00', '30:00:00')");
            assertThat(source.typesAndValues("kinds"))
                    .containsExactly(
                            "TINYINT | 2",
                            "DECIMAL(20, 0) | 18446744073709551615",
                            "BIGINT | 4294967295",
                            "FLOAT | 1.2345678",
                            "STRING | ab",
                            "SMALLINT | 2024",
                            "TIMESTAMP(6) | 2026-03-29 02:30:00.123456",
                            "TIMESTAMP(6) WITH LOCAL TIME ZONE | 2026-01-01 00:00:00+00",
                            "BYTES | AB",
                            "STRING | sad",
                            "STRING | 'Pen '",
                            "DATE | 1500-01-02",
                            "DECIMAL(38, 18) | 1.500000000000000000");
            source.checkConditions(
                    "kinds",
                    List.of(
                            "a = 2 AND b > 18446744073709551614 AND c > -1",
                            "g = TIMESTAMP '2026-03-29 02:30:00.123456'",
                            "h = CAST('2026-01-01 00:00:00' AS TIMESTAMP_LTZ)",
                            "h > CAST('1960-01-01 00:00:00' AS TIMESTAMP_LTZ) AND h < CAST('2200-01-01 00:00:00' AS TIMESTAMP_LTZ)",
                            "l <= DATE '1500-01-02' AND m = 1.5",
                            "k = 'Pen '"),
                    List.of("k <> 'pen'", "k < 'a'", "k IN ('湖', 'Pen ')", "f > 30", "j > 'happy'"));
            source.onServer("INSERT INTO kinds (k) VALUES ('pen')");
            assertThat(source.query("SELECT k FROM " + SourceDatabase.call("kinds") + " WHERE k = 'pen' LIMIT 1"))
                    .containsExactly("pen");
            source.checkRefused("SELECT zero FROM odd", "'zero'", "DATE");
            source.checkRefused("SELECT span FROM odd", "'span'", "30:00:00");
        }
    }
}
