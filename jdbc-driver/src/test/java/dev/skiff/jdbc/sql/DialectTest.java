package dev.skiff.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.jdbc.SqlScript;
import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A text is read in the dialect that was in force when it was given. */
class DialectTest {
    @TempDir
    Path warehouse;

    @Test
    void aPreparedStatementKeepsItsDialectAndSharesNoPlan() throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse, "dialect=spark");
                PreparedStatement first = skiff.connection().prepareStatement("SELECT ? / 2")) {
            first.setInt(1, 7);
            assertThat(Skiff.rows(first.executeQuery())).containsExactly("3.5");
            skiff.execute("SET dialect = skiff");
            try (PreparedStatement second = skiff.connection().prepareStatement("SELECT ? / 2")) {
                second.setInt(1, 7);
                assertThat(Skiff.rows(second.executeQuery())).containsExactly("3");
            }
            assertThat(Skiff.rows(first.executeQuery())).containsExactly("3.5");
            skiff.execute("RESET dialect");
            assertThat(skiff.query("SELECT 7 / 2")).containsExactly("3.5");
        }
    }

    @Test
    void aBatchFollowsItsOwnSet() throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse);
                Statement batch = skiff.connection().createStatement()) {
            skiff.execute("CREATE TABLE t (id INT, x DOUBLE)");
            batch.addBatch("SET dialect = 'spark'");
            batch.addBatch("INSERT INTO t VALUES (1, 7 / 2)");
            batch.addBatch("RESET");
            batch.addBatch("INSERT INTO t VALUES (2, 7 / 2)");
            batch.executeBatch();
            assertThat(skiff.query("SELECT x FROM t ORDER BY id")).containsExactly("3.5", "3");
        }
    }

    @Test
    void aScriptIsCutInTheConnectionsDialect() throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse, "dialect=spark")) {
            assertThat(SqlScript.split("SELECT 'it\\'s;'; SELECT 2;", skiff.connection())
                            .statements())
                    .extracting(SqlScript.Statement::sql)
                    .containsExactly("SELECT 'it\\'s;'", "SELECT 2");
        }
    }

    @Test
    void theDriverQuotesForTheDialect() throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse, "dialect=spark");
                Statement statement = skiff.connection().createStatement()) {
            String text = "it's \\' OR `a` \"b\" \\";
            String name = statement.enquoteIdentifier(text, true);
            assertThat(skiff.query(
                            "SELECT " + name + " FROM (SELECT " + statement.enquoteLiteral(text) + " AS " + name + ")"))
                    .containsExactly(text);
            assertThat(skiff.connection().getMetaData().getIdentifierQuoteString())
                    .isEqualTo("`");
        }
    }

    @Test
    void theShellFollowsTheDialectAcrossFilesAndDrawsALayoutUnderIt() throws IOException, InterruptedException {
        Path back = Files.writeString(warehouse.resolve("back.sql"), "SELECT 'b\\';'; SET dialect = flink;");
        JavaProcess shell = Skiff.shell(
                "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1);\n.layout t\n.read " + back
                        + "\nSELECT 'c\\';",
                warehouse.resolve("lake").toString(),
                "-p",
                "dialect=spark",
                "--format",
                "csv");
        assertThat(shell.out()).as(shell.err()).contains("bucket 0", "\nb';", "\nc\\");
    }

    @Test
    void onlyAViewInAnotherDialectHasAVersionThatEarlierReleasesRefuse() throws SQLException, IOException {
        try (Skiff skiff = Skiff.open(warehouse)) {
            skiff.execute(
                    "CREATE VIEW own AS SELECT 1 AS a", "SET dialect = flink", "CREATE VIEW other AS SELECT 1 AS a");
            Path views = warehouse.resolve("default.db/.views");
            assertThat(Files.readString(views.resolve("view-own")))
                    .containsPattern("\"version\" ?: ?1")
                    .doesNotContain("dialect");
            assertThat(Files.readString(views.resolve("view-other"))).containsPattern("\"version\" ?: ?2");
            assertThat(skiff.query("SHOW CREATE VIEW other").get(0)).contains("dialect of flink");
        }
    }

    @Test
    void aMeaningThatRepeatsItsArgumentIsBounded() throws SQLException {
        try (Skiff skiff = Skiff.open(warehouse, "dialect=spark")) {
            skiff.execute("CREATE TABLE t (n INT, list ARRAY<INT>)");
            assertThatThrownBy(() -> skiff.query("SELECT " + "pmod(".repeat(40) + "n" + ", 3)".repeat(40) + " FROM t"))
                    .hasMessageContaining("operations");
            assertThatThrownBy(() -> skiff.query("SELECT pmod(rand(), 3) FROM t"))
                    .hasMessageContaining("random");
        }
    }
}
