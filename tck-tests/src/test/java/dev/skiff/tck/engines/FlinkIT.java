package dev.skiff.tck.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.RowText;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Flink, with Paimon's own connector, and Skiff on one warehouse at the same time. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class FlinkIT {
    private static Path warehouse;
    private static ChildEngine flink;
    private static Skiff skiff;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        warehouse = folder.resolve("lake");
        skiff = Skiff.open(warehouse);
        flink = EngineProgram.compile("flink", "FlinkJob", folder).start(EngineProgram.QUICK_START, "FlinkJob");
        flink.ask("sql", "CREATE CATALOG lake WITH ('type' = 'paimon', 'warehouse' = '" + warehouse.toUri() + "')");
        flink.ask("sql", "USE CATALOG lake");
    }

    @AfterAll
    static void stop() throws SQLException {
        flink.close();
        skiff.close();
    }

    @Test
    void aStreamingJobFollowsSkiffsCommits() throws Exception {
        skiff.execute(
                "CREATE TABLE stock (id INT PRIMARY KEY, item STRING, n INT) WITH ('bucket' = '2')",
                "INSERT INTO stock VALUES (1, 'fig', 10), (2, 'plum', 20)");
        flink.ask("sql", "SELECT * FROM stock /*+ OPTIONS('continuous.discovery-interval' = '1s') */");
        assertThat(flink.ask("take", "2")).containsExactlyInAnyOrder("+I[1, fig, 10]", "+I[2, plum, 20]");

        skiff.execute("UPDATE stock SET n = 11 WHERE id = 1");
        assertThat(flink.ask("take", "2")).containsExactly("-U[1, fig, 10]", "+U[1, fig, 11]");

        skiff.execute("CALL sys.compact('default.stock')", "DELETE FROM stock WHERE id = 2");
        assertThat(flink.ask("take", "1")).containsExactly("-D[2, plum, 20]");

        skiff.execute("INSERT INTO stock VALUES (3, 'date', 30)");
        assertThat(flink.ask("take", "1")).containsExactly("+I[3, date, 30]");
    }

    @Test
    void aStreamFollowsTheCommitsOfAJob() throws Exception {
        skiff.execute("CREATE TABLE orders (id INT PRIMARY KEY, city STRING, amount INT) WITH ('bucket' = '2')");
        flink.ask("sql", """
                CREATE TABLE totals (city STRING PRIMARY KEY NOT ENFORCED, total INT)
                WITH ('bucket' = '1', 'changelog-producer' = 'lookup')""");
        flink.ask("sql", """
                INSERT INTO totals SELECT city, SUM(amount)
                FROM orders /*+ OPTIONS('continuous.discovery-interval' = '1s') */ GROUP BY city""");
        try (Skiff follower = Skiff.open(warehouse);
                Statement statement = follower.connection().createStatement();
                ResultSet changes = statement.executeQuery("SELECT STREAM * FROM totals")) {
            skiff.execute("INSERT INTO orders VALUES (1, 'Lima', 5)");
            assertThat(next(changes)).isEqualTo("+I | Lima | 5");

            skiff.execute("INSERT INTO orders VALUES (2, 'Lima', 7)");
            assertThat(List.of(next(changes), next(changes))).containsExactly("-U | Lima | 5", "+U | Lima | 12");

            skiff.execute("INSERT INTO orders VALUES (3, 'Oslo', 1)");
            assertThat(next(changes)).isEqualTo("+I | Oslo | 1");

            skiff.execute("DELETE FROM orders WHERE id = 3");
            assertThat(next(changes)).isEqualTo("-D | Oslo | 1");
        }
        assertThat(skiff.query("SELECT * FROM totals")).containsExactly("Lima | 12");
    }

    @Test
    void aCustomerIsDeletedFromATableThatAJobIsWriting() throws Exception {
        skiff.execute(
                "CREATE TABLE feed (id INT, customer STRING)",
                "CREATE TABLE live (id INT PRIMARY KEY, customer STRING) WITH ('bucket' = '1', 'num-sorted-run.compaction-trigger' = '2')",
                "INSERT INTO feed VALUES (1, 'ann'), (2, 'bo'), (3, 'ann'), (4, 'cy')");
        flink.ask("sql", "INSERT INTO live SELECT * FROM feed /*+ OPTIONS('continuous.discovery-interval' = '1s') */");
        awaitLive("1 | ann", "2 | bo", "3 | ann", "4 | cy");

        assertThat(skiff.execute("DELETE FROM live WHERE customer = 'ann'")).isEqualTo(2);
        assertThatThrownBy(() -> skiff.execute("UPDATE live SET customer = 'x'"))
                .hasMessageContaining("stoppedJobs");
        assertThatThrownBy(() -> skiff.execute("CALL sys.compact('default.live')"))
                .hasMessageContaining("stoppedJobs");

        // The job has no restart strategy, so its later rows also show that it has not failed.
        for (int round = 0; round < 4; round++) {
            skiff.execute("INSERT INTO feed VALUES (3, 'di" + round + "'), (4, 'cy')");
            awaitLive("2 | bo", "3 | di" + round, "4 | cy");
        }
        assertThat(skiff.query("SELECT COUNT(*) > 0 FROM `live$snapshots` WHERE commit_kind = 'COMPACT'"))
                .containsExactly("true");
        try (Paimon paimon = Paimon.open(warehouse)) {
            assertThat(paimon.rows("live")).containsExactly("2 | bo", "3 | di3", "4 | cy");
        }
    }

    private static void awaitLive(String... rows) throws Exception {
        String query = "SELECT * FROM live ORDER BY id";
        for (int look = 0; look < 1200 && !skiff.query(query).equals(List.of(rows)); look++) {
            Thread.sleep(100);
        }
        assertThat(skiff.query(query)).containsExactly(rows);
    }

    private static String next(ResultSet changes) throws SQLException {
        assertThat(changes.next()).isTrue();
        return RowText.ofCurrentRow(changes);
    }
}
