package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import dev.skiff.tck.storage.Servers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** What a JDBC catalog must do on a database that has a server. */
abstract class DatabaseChecks extends MetastoreChecks {
    static final String USER = "paimon";
    static final String PASSWORD = "open-sesame-4711";

    static Servers servers;
    static String uri;

    @AfterAll
    static void stopServer() {
        servers.close();
    }

    /** Runs a program that prepares a server's folder. */
    static void run(Path home, List<String> command) throws Exception {
        Process process = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    static Connection database() throws SQLException {
        return DriverManager.getConnection(uri, USER, PASSWORD);
    }

    @Override
    Map<String, String> emptyCatalog() {
        return Map.of(
                "metastore",
                "jdbc",
                "uri",
                uri,
                "jdbc.user",
                USER,
                "jdbc.password",
                PASSWORD,
                "catalog-key",
                UUID.randomUUID().toString());
    }

    @Test
    void paimonUsesTheTablesThatSkiffMakesInAnEmptyDatabase() throws Exception {
        try (Skiff database = new Skiff(database())) {
            for (String table :
                    List.of("tables", "views", "database_properties", "table_properties", "distributed_locks")) {
                database.connection().createStatement().execute("DROP TABLE paimon_" + table);
            }
        }
        try (Skiff first = connect()) {
            assertThat(first.connection().getWarnings().getMessage()).contains("is empty");
            assertThat(first.query("SHOW TABLES")).isEmpty();
            first.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, item STRING) WITH ('bucket' = '1')",
                    "CREATE VIEW v AS SELECT * FROM t");
        }
        paimon.ask("write", "default.t", "1", "pen");
        paimon.ask("create", "default.u", "primary-key=id", "bucket=1");
        assertThat(skiff.query("TABLE v")).containsExactly("1 | pen");
        assertThat(copiedOptions("t")).isNotEmpty().isEqualTo(copiedOptions("u"));
        skiff.execute("ALTER TABLE t SET ('team' = 'data')", "ALTER TABLE t RENAME TO T");
        assertThat(copiedOptions("T")).contains("team | data");
        assertThat(paimon.ask("read", "default.T")).containsExactly("1 | pen");
    }

    @Test
    void aLockThatLooksOutdatedIsWatchedAndThenRemoved() throws Exception {
        paimon.ask("create", "shop.t");
        try (Skiff database = new Skiff(database());
                Skiff impatient = connect("lock-acquire-timeout=1 s")) {
            database.connection()
                    .createStatement()
                    .execute("INSERT INTO paimon_distributed_locks VALUES ('" + properties.get("catalog-key")
                            + ".shop.t', '2020-01-01 00:00:00', 480)");
            assertThatThrownBy(() -> impatient.execute("INSERT INTO shop.t VALUES (1, 'a')"))
                    .hasMessageContaining("lock");
        }
        skiff.execute("INSERT INTO shop.t VALUES (2, 'b')");
        assertThat(paimon.ask("read", "shop.t")).containsExactly("2 | b");
    }

    @Test
    void aWrongPasswordIsNamedAndNotShown() {
        assertThatThrownBy(() -> connect("jdbc.password=hunter2"))
                .hasMessageContaining("jdbc.password")
                .satisfies(e -> assertThat(ExceptionUtils.getStackTrace(e)).doesNotContain("hunter2"));
        assertThatThrownBy(() -> connect(uriAt(Servers.freePort()).replace("//", "//") + "?password=hunter3"))
                .satisfies(e -> assertThat(ExceptionUtils.getStackTrace(e)).doesNotContain("hunter"));
    }

    private List<String> copiedOptions(String table) throws SQLException {
        try (Connection database = database()) {
            return Skiff.query(
                    database,
                    "SELECT property_key, property_value FROM paimon_table_properties WHERE table_name = '" + table
                            + "' ORDER BY 1");
        }
    }
}
