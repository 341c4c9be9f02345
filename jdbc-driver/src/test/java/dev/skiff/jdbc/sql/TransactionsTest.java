package dev.skiff.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions and results beside other connections. */
@Timeout(180)
class TransactionsTest {
    @TempDir
    Path warehouse;

    private Skiff skiff;
    private Skiff other;

    @BeforeEach
    void open() throws SQLException {
        skiff = Skiff.open(warehouse, "threads=1", "batchSize=1");
        other = Skiff.open(warehouse);
    }

    @AfterEach
    void close() throws SQLException {
        skiff.close();
        other.close();
    }

    @Test
    void racingTransfersNeverShowHalfDone() throws Exception {
        List<String> tables = List.of("plain", "keyed", "masked");
        skiff.execute(
                "CREATE TABLE plain (k INT, v INT)",
                "CREATE TABLE keyed (k INT PRIMARY KEY, v INT)",
                "CREATE TABLE masked (k INT PRIMARY KEY, v INT) WITH ('deletion-vectors.enabled' = 'true')");
        for (String table : tables) {
            skiff.execute("INSERT INTO " + table + " VALUES (1, 100)");
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<?>> writers = new ArrayList<>();
        for (int i = 0; i < tables.size(); i++) {
            String from = tables.get(i);
            String to = tables.get((i + 1) % tables.size());
            int amount = i + 1;
            writers.add(threads.submit(() -> transfer(from, to, amount, 8)));
        }
        threads.shutdown();
        while (!threads.isTerminated()) {
            assertThat(other.query("SELECT SUM(v) FROM (TABLE plain UNION ALL TABLE keyed UNION ALL TABLE masked)"))
                    .containsExactly("300");
        }
        for (Future<?> writer : writers) {
            writer.get();
        }
        assertThat(other.query("SELECT a.v, b.v, c.v FROM plain a, keyed b, masked c"))
                .containsExactly("116 | 92 | 92");
    }

    @Test
    void aCommitThatCannotWriteOneTableChangesNone() throws Exception {
        skiff.execute(
                "CREATE TABLE a AS SELECT 1 n",
                "CREATE TABLE b (n INT)",
                "BEGIN",
                "DELETE FROM a",
                "INSERT INTO b VALUES (1)");
        // A file in place of the folder keeps the second table from writing its manifests.
        Files.createFile(warehouse.resolve("default.db/b/manifest"));
        assertThatThrownBy(() -> skiff.execute("COMMIT")).hasMessageContaining("manifest");
        assertThat(other.execute("UPDATE a SET n = 2")).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"COMMIT", "ROLLBACK", "DELETE FROM t"})
    void aResultOnOwnRowsOutlivesTheirFiles(String next) throws Exception {
        skiff.execute(
                "CREATE TABLE t (p INT, k INT, v INT, PRIMARY KEY (p, k)) PARTITIONED BY (p)",
                "BEGIN",
                "INSERT INTO t SELECT i / 2, 1 + i % 2, 1 FROM range(80) r(i)");
        try (Statement statement = skiff.connection().createStatement()) {
            ResultSet own = statement.executeQuery("SELECT v FROM t WHERE k = 1");
            other.execute("INSERT INTO t SELECT i, 2, 2 FROM range(40) r(i)");
            skiff.execute(next);
            assertThat(Skiff.rows(own)).hasSize(40).containsOnly("1");
        }
        skiff.close();
        assertThat(other.query("CALL sys.remove_orphan_files(`table` => 'default.t', older_than => '" + soon()
                                + "', dry_run => true)")
                        .get(0))
                .startsWith("0");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 1, retain_min => 1) | has expired",
                "DROP TABLE t | was dropped"
            })
    void aReaderIsToldWhyItsFilesHaveGone(String removal, String cause) throws Exception {
        other.execute("CREATE TABLE t (n INT)", "INSERT INTO t VALUES (1)");
        skiff.execute("BEGIN", "SELECT COUNT(*) FROM t");
        other.execute("INSERT OVERWRITE t VALUES (2)", removal);
        assertThatThrownBy(() -> skiff.query("SELECT n FROM t"))
                .hasMessageContainingAll("Snapshot 1 of default.t", cause);
    }

    @Test
    void aRollbackOutsideATransactionSaysHowToGoBack() throws Exception {
        skiff.execute("CREATE TABLE t (n INT)", "INSERT INTO t VALUES (1)", "DELETE FROM t");
        String call = "CALL sys.rollback_to('default.t', snapshot_id => 1)";
        assertThatThrownBy(() -> skiff.execute("ROLLBACK")).hasMessageContainingAll("no transaction is open", call);
        skiff.execute(call);
        assertThat(skiff.query("SELECT * FROM t")).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'bucket' = '-1'", "'bucket' = '1'", "'deletion-vectors.enabled' = 'true'"})
    void rowsInsertedBesideARemovalReachReadersOfChanges(String options) throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT, v STRING) WITH (" + options + ")",
                "INSERT INTO t VALUES (1, 'old'), (2, 'old'), (3, 'old')",
                "BEGIN",
                "INSERT INTO t VALUES (4, 'new'), (5, 'new'), (6, 'new')",
                "DELETE FROM t WHERE k IN (1, 4)",
                "UPDATE t SET v = 'changed' WHERE k IN (2, 5)",
                "COMMIT",
                "BEGIN",
                "TRUNCATE TABLE t",
                "INSERT INTO t VALUES (7, 'last')",
                "COMMIT");
        assertThat(skiff.query("SELECT * FROM t /*+ OPTIONS('incremental-between' = '1,3') */"))
                .containsExactlyInAnyOrder("5 | changed", "6 | new", "7 | last");
        assertThat(skiff.query("SELECT STREAM rowkind, k FROM t /*+ OPTIONS('scan.snapshot-id' = '2') */ LIMIT 3"))
                .containsExactlyInAnyOrder("+I | 5", "+I | 6", "+I | 7");
        assertThat(
                        skiff.query(
                                "SELECT STREAM * FROM t /*+ OPTIONS('scan.snapshot-id' = '2', 'streaming-read-overwrite' = 'true') */ LIMIT 5"))
                .containsExactlyInAnyOrder(
                        "-D | 1 | old", "-D | 2 | old", "+I | 2 | changed", "+I | 5 | changed", "+I | 6 | new");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'bucket' = '1'", "'changelog-producer' = 'input'", "'deletion-vectors.enabled' = 'true'"})
    void keysInsertedAfterATruncationReachIncrementalReads(String options) throws Exception {
        skiff.execute(
                "CREATE TABLE t (k INT PRIMARY KEY) WITH (" + options + ")",
                "BEGIN",
                "INSERT INTO t VALUES (1)",
                "COMMIT");
        String start = skiff.query("SELECT MAX(snapshot_id) FROM `t$snapshots`").get(0);
        skiff.execute("BEGIN", "TRUNCATE TABLE t", "INSERT INTO t VALUES (2)", "COMMIT");
        assertThat(skiff.query("SELECT * FROM t /*+ OPTIONS('incremental-between' = '" + start + ","
                        + (Long.parseLong(start) + 1) + "') */"))
                .containsExactly("2");
    }

    private Void transfer(String from, String to, int amount, int times) throws SQLException {
        try (Skiff writer = Skiff.open(warehouse)) {
            for (int done = 0; done < times; ) {
                try {
                    writer.execute(
                            "BEGIN",
                            "UPDATE " + from + " SET v = v - " + amount,
                            "UPDATE " + to + " SET v = v + " + amount,
                            "COMMIT");
                    done++;
                } catch (SQLTransactionRollbackException conflict) {
                    writer.connection().setAutoCommit(false);
                    writer.connection().rollback();
                    writer.connection().setAutoCommit(true);
                }
            }
        }
        return null;
    }

    private static String soon() throws InterruptedException {
        Thread.sleep(20);
        return LocalDateTime.now()
                .minusNanos(5_000_000)
                .truncatedTo(ChronoUnit.MILLIS)
                .toString()
                .replace('T', ' ');
    }
}
