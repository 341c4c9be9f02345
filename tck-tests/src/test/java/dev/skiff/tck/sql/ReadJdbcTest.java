package dev.skiff.tck.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.skiff.jdbc.SqlScript;
import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.duckdb.DuckDBDriver;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code read_jdbc} on databases that need no server. The integration tests have PostgreSQL and MariaDB. */
class ReadJdbcTest {
    private static final String SECRET = "zq9xj7";
    private static final Driver DRIVER = Skiff.driverBeside(org.sqlite.JDBC.class, DuckDBDriver.class);

    @TempDir
    private Path folder;

    private Skiff skiff;
    private String url;
    private String items;

    @BeforeEach
    void createSource() throws SQLException {
        url = "jdbc:sqlite:" + folder.resolve("shop.db");
        items = "read_jdbc('" + url + "', 'items')";
        inSource(
                "CREATE TABLE items (id INTEGER PRIMARY KEY, \"the name\" TEXT COLLATE NOCASE, price REAL, data BLOB)",
                "INSERT INTO items VALUES (1, 'pen', 1.5, x'00ff'), (2, 'Ink', NULL, NULL), (5000000000, '湖', 0.1, x'')");
        skiff = connect("jdbcAccess=true");
    }

    @AfterEach
    void close() throws SQLException {
        skiff.close();
    }

    @Test
    void aCopyIsKeptInStep() throws SQLException {
        skiff.execute("CREATE TABLE copy (id BIGINT PRIMARY KEY, `the name` STRING, price DOUBLE, data BYTES)");
        String merge = "MERGE INTO copy t USING " + items + " s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *"
                + " WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE";
        skiff.execute(merge);
        inSource("DELETE FROM items WHERE id = 2", "UPDATE items SET price = 2 WHERE id = 1");
        skiff.execute(merge);
        List<String> expected = List.of("1 | pen | 2 | x'00ff'", "5000000000 | 湖 | 0.1 | x''");
        assertThat(skiff.query("SELECT * FROM copy ORDER BY id")).isEqualTo(expected);

        inSource("INSERT INTO items VALUES (7, 'x', 'free', NULL)");
        assertThatThrownBy(() -> skiff.execute(merge)).hasMessageContainingAll("'price'", "DOUBLE", "free");
        assertThat(skiff.query("SELECT * FROM copy ORDER BY id")).isEqualTo(expected);
    }

    @Test
    void onlyWhatCannotChangeTheAnswerIsPushedDown() throws SQLException {
        String query = "SELECT id FROM " + items + " WHERE (id < 3 OR id IN (7, 8)) AND `the name` < 'a'";
        assertThat(skiff.query(query)).containsExactly("2");
        assertThat(String.join("\n", skiff.query("EXPLAIN " + query)))
                .contains("sql=SELECT \"id\", \"the name\" FROM items WHERE (\"id\" < 3 OR \"id\" IN (7, 8))")
                .doesNotContain("\"the name\" <");
        assertThat(skiff.query("SELECT COUNT(*) FROM " + items)).containsExactly("3");
        assertThat(skiff.query("SELECT id FROM " + items + " LIMIT 1 OFFSET 1")).containsExactly("2");
        assertThat(String.join(
                        "\n", skiff.query("EXPLAIN WITH s AS (SELECT * FROM " + items + ") SELECT * FROM s, s AS t")))
                .containsOnlyOnce("read=jdbc");
    }

    @Test
    void anotherDriversTypesKeepTheirValues() throws SQLException {
        assertThat(skiff.query("""
                SELECT * FROM read_jdbc('jdbc:duckdb:', 'SELECT 255::UTINYINT a, 18446744073709551615::UBIGINT b, 1.25 c, true d,
                    DATE ''1500-01-02'' e, TIMESTAMP ''2026-03-29 02:30:00.123456'' f, NULL::INT g -- the end')"""))
                .containsExactly(
                        "255 | 18446744073709551615 | 1.25 | true | 1500-01-02 | 2026-03-29 02:30:00.123456 | NULL");
    }

    @Test
    void aSourceThatKeepsWorkingIsLeftAtTheTimeout() throws SQLException {
        try (Statement statement = skiff.connection().createStatement()) {
            statement.setQueryTimeout(1);
            assertThatThrownBy(
                            () -> Skiff.rows(
                                    statement.executeQuery(
                                            "SELECT * FROM read_jdbc('" + url
                                                    + "', 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n WHERE i < 0')")))
                    .hasMessageContaining("timeout");
        }
    }

    @Test
    void aStoredViewDoesNotReachOutForItsReaders() throws SQLException, IOException {
        assertThatThrownBy(() -> skiff.execute("CREATE VIEW v AS SELECT id FROM " + items))
                .hasMessageContaining("make the view TEMPORARY");
        skiff.execute("CREATE VIEW v AS SELECT 4711 AS id", "CREATE TEMPORARY VIEW w AS TABLE v");
        try (Stream<Path> files = Files.walk(folder.resolve("lake"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.writeString(file, Files.readString(file).replace("4711 AS id", "id FROM " + items));
            }
        }
        for (String query : List.of("TABLE v", "TABLE w", "DESCRIBE v")) {
            assertThatThrownBy(() -> skiff.query(query)).hasMessageContaining("A stored view cannot call read_jdbc");
        }
    }

    @Test
    void theSourceGetsALimitOnlyIfNoConditionIsLeft() throws SQLException {
        for (String condition : List.of("`the name` LIKE '湖%'", "`the name` > 'z'", "id > 1 AND price < 1")) {
            assertThat(skiff.query("SELECT id FROM " + items + " WHERE " + condition + " LIMIT 1"))
                    .containsExactly("5000000000");
        }
        inSource("UPDATE items SET price = 'no number' WHERE id = 2");
        assertThat(skiff.query("SELECT price FROM " + items + " LIMIT 1")).containsExactly("1.5");
    }

    @Test
    void sqlCannotGainTheRightToIt() throws SQLException {
        skiff.execute("CREATE TEMPORARY VIEW v AS SELECT id FROM " + items);
        assertThat(skiff.query("SELECT COUNT(*) FROM v")).containsExactly("3");
        for (String inner :
                List.of("jdbc:paimon:" + folder + "?fileAccess=true", "jdbc:spy:PAIMON:x", "jdbc:calcite:")) {
            assertThatThrownBy(() -> skiff.query("SELECT * FROM read_jdbc('" + inner + "', 'v')"))
                    .hasMessageContaining("does not open Skiff");
        }
        skiff.execute("SET jdbcAccess = false", "RESET");
        try (Skiff plain = connect("fileAccess=true")) {
            for (String sql : List.of("SELECT * FROM " + items, "SET jdbcAccess = true")) {
                assertThatThrownBy(() -> plain.execute(sql)).hasMessageContaining("jdbcAccess");
                assertThatThrownBy(() -> skiff.execute(sql)).hasMessageContaining("jdbcAccess");
            }
        }
        assertThatThrownBy(() -> skiff.execute("TABLE v")).hasMessageContaining("jdbcAccess");
        assertThatThrownBy(() -> skiff.execute("RESET jdbcAccess")).hasMessageContaining("jdbcAccess");
    }

    @Test
    void thePasswordShowsNowhere() throws SQLException {
        for (String login : List.of(
                "'jdbc:none://host/db?user=a&password=it''s SECRET', 't'",
                "'jdbc:none://host;PWD={a;b SECRET}', 't'",
                "'jdbc:none://ann:a SECRET@host/db', 't'",
                "'jdbc:oracle:thin:ann/SECRET@host:1521/db', 't'",
                "'jdbc:none:db', 't', password => 'a' || 'SECRET'",
                "'jdbc:sqlite:" + folder + "/no/such.db?password=SECRET', 't'")) {
            String query = "SELECT * FROM read_jdbc(" + login.replace("SECRET", SECRET) + ")";
            assertThat(SqlScript.withoutSecrets(query)).doesNotContain(SECRET);
            for (String sql : List.of(query, query.replace("read_jdbc(", "read_jdbc(,"), query + " WHERE")) {
                assertThat(ExceptionUtils.getStackTrace(catchThrowable(() -> skiff.query(sql))))
                        .doesNotContain(SECRET);
            }
            assertThatThrownBy(() -> skiff.execute("CREATE VIEW w AS " + query)).hasMessageContaining("cannot hold");
        }
        String query = "SELECT (SELECT * FROM read_jdbc('jdbc:sqlite:', 'SELECT 1', password => '" + SECRET + "'))";
        skiff.execute("CREATE TEMPORARY VIEW v AS " + query);
        for (String sql :
                List.of("EXPLAIN ANALYZE " + query, "SHOW CREATE TABLE v", "TABLE information_schema.views")) {
            assertThat(skiff.query(sql)).noneMatch(line -> line.contains(SECRET));
        }
        try (Statement statement = skiff.connection().createStatement();
                ResultSet result = statement.executeQuery(query)) {
            assertThat(result.getMetaData().getColumnLabel(1)).doesNotContain(SECRET);
        }
    }

    private Skiff connect(String property) throws SQLException {
        return new Skiff(DRIVER.connect("jdbc:paimon:" + folder.resolve("lake") + "?" + property, null));
    }

    private void inSource(String... statements) throws SQLException {
        try (Connection source = DriverManager.getConnection(url);
                Statement statement = source.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }
}
