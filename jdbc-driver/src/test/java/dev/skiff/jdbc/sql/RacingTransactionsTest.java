package dev.skiff.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** READ COMMITTED, savepoints and inserts that must add a key, beside another connection. */
class RacingTransactionsTest {
    @TempDir
    Path warehouse;

    private Skiff skiff;
    private Skiff other;
    private Connection connection;

    @BeforeEach
    void open() throws SQLException {
        skiff = Skiff.open(warehouse, "onDuplicateKey=fail");
        other = Skiff.open(warehouse, "onDuplicateKey=fail");
        connection = skiff.connection();
        skiff.execute("CREATE TABLE t (k INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (1, 1), (2, 2)");
    }

    @AfterEach
    void close() throws SQLException {
        skiff.close();
        other.close();
    }

    @Test
    void readCommittedSeesEachCommitAndItsOwnChanges() throws SQLException {
        connection.setAutoCommit(false);
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        assertThat(connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
        PreparedStatement sum = connection.prepareStatement("SELECT sum(v) FROM t");
        assertThat(Skiff.rows(sum.executeQuery())).containsExactly("3");
        other.execute("UPDATE t SET v = 10 WHERE k = 1");
        assertThat(Skiff.rows(sum.executeQuery())).containsExactly("12");

        skiff.execute("UPSERT INTO t VALUES (3, 100)");
        assertThat(Skiff.rows(sum.executeQuery())).containsExactly("112");
        Savepoint savepoint = connection.setSavepoint();
        other.execute("UPSERT INTO t VALUES (2, 20), (3, 5), (4, 4)");
        skiff.execute("UPDATE t SET v = v + 1000 WHERE k = 4");
        assertThat(Skiff.rows(sum.executeQuery())).containsExactly("1134");
        connection.rollback(savepoint);
        assertThat(Skiff.rows(sum.executeQuery())).containsExactly("134");
        other.execute("UPDATE t SET v = 0 WHERE k = 1");
        connection.commit();
        assertThat(other.query("SELECT v FROM t ORDER BY k")).containsExactly("0", "20", "100", "4");

        skiff.execute("DELETE FROM t");
        assertThat(Skiff.rows(sum.executeQuery())).containsExactly("NULL");
        connection.rollback();
        assertThat(Skiff.rows(sum.executeQuery())).containsExactly("124");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT v FROM t WHERE k = 1 FOR UPDATE", "UPDATE t SET v = v + 1 WHERE k = 1"})
    void readCommittedStillChecksWhatWasReadToChangeIt(String read) throws SQLException {
        skiff.execute("CREATE TABLE log (n INT)", "BEGIN ISOLATION LEVEL READ COMMITTED", read);
        other.execute("UPDATE t SET v = 7 WHERE k = 1");
        assertThat(skiff.query("SELECT count(*) FROM t")).containsExactly("2");
        skiff.execute("INSERT INTO log VALUES (1)", "SELECT v FROM t WHERE k = 2 FOR UPDATE");
        assertFails("40001", connection::commit);
        assertThat(connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_REPEATABLE_READ);

        skiff.execute("BEGIN ISOLATION LEVEL READ COMMITTED", read, "INSERT INTO log VALUES (2)");
        other.execute("UPDATE t SET v = 7 WHERE k = 2");
        connection.commit();
        assertThat(other.query("TABLE log")).containsExactly("2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'bucket' = '-1'",
                "'bucket' = '-1', 'deletion-vectors.enabled' = 'true'",
                "'primary-key' = 'k,p', 'bucket' = '2', 'changelog-producer' = 'input'",
                "'primary-key' = 'k', 'bucket' = '-1'",
                "'primary-key' = 'k,p', 'deletion-vectors.enabled' = 'true'"
            })
    void savepointsFollowATransactionOntoNewerSnapshots(String options) throws SQLException {
        skiff.execute(
                "CREATE TABLE u (k INT, p INT, v INT) PARTITIONED BY (p) WITH (" + options + ")",
                "INSERT INTO u VALUES (1, 0, 1), (2, 0, 2)",
                "BEGIN ISOLATION LEVEL READ COMMITTED",
                "UPDATE u SET v = 10 WHERE k = 1",
                "INSERT INTO u VALUES (3, 0, 3), (9, 1, 9)",
                "SAVEPOINT outer_one");
        other.execute("INSERT INTO u VALUES (4, 0, 4), (5, 1, 5)");
        skiff.execute("DELETE FROM u WHERE k = 3", "SAVEPOINT inner_one");
        other.execute("INSERT INTO u VALUES (6, 0, 6)");
        skiff.execute("UPDATE u SET v = 0 WHERE k = 9", "ROLLBACK TO inner_one");
        assertThat(skiff.query("SELECT v FROM u ORDER BY k")).containsExactly("10", "2", "4", "5", "6", "9");
        skiff.execute("ROLLBACK TO outer_one");
        other.execute("INSERT INTO u VALUES (7, 1, 7)");
        connection.commit();
        assertThat(other.query("SELECT v FROM u ORDER BY k")).containsExactly("10", "2", "3", "4", "5", "6", "7", "9");
    }

    @Test
    void aSavepointForEachRowCostsNoFiles() throws Exception {
        connection.setAutoCommit(false);
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, 0)");
        for (int k = 1; k <= 100; k++) {
            Savepoint savepoint = connection.setSavepoint("row");
            insert.setInt(1, k);
            if (k <= 2) {
                assertFails("23505", insert::executeUpdate);
                connection.rollback(savepoint);
            } else {
                insert.executeUpdate();
            }
            connection.releaseSavepoint(savepoint);
            assertFails("3B001", () -> connection.rollback(savepoint));
        }
        Savepoint last = connection.setSavepoint();
        assertThat(last.getSavepointId()).isPositive();
        skiff.execute("UPDATE t SET v = 9", "TABLE t");
        connection.rollback(last);
        connection.commit();
        assertFails("3B001", () -> connection.rollback(last));
        assertThat(other.query("SELECT count(*), sum(v) FROM t")).containsExactly("100 | 3");
        try (Stream<Path> files = Files.list(warehouse.resolve("default.db/t/bucket-0"))) {
            assertThat(files).hasSize(2);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(k, p)) WITH ('bucket' = '2')",
                "(k, p)) PARTITIONED BY (p) WITH ('bucket' = '-1')",
                "(k)) PARTITIONED BY (p) WITH ('bucket' = '-1')",
                "(k, p)) WITH ('bucket' = '-2')",
                "(k, p)) WITH ('deletion-vectors.enabled' = 'true')",
                "(k, p)) WITH ('merge-engine' = 'first-row')"
            })
    void theSecondToCommitAKeyFailsAndOtherKeysDoNotConflict(String layout) throws SQLException {
        skiff.execute("CREATE TABLE u (k INT, p INT, v INT, PRIMARY KEY " + layout);
        skiff.execute("BEGIN", "INSERT INTO u VALUES (1, 0, 1), (5, 0, 1)");
        other.execute("INSERT INTO u VALUES (2, 0, 2), (9, 0, 2)");
        connection.commit();
        assertFails("23505", () -> other.execute("INSERT INTO u VALUES (5, 0, 2)"));

        skiff.execute("BEGIN", "INSERT INTO u VALUES (3, 0, 1), (4, 0, 1)");
        other.execute("INSERT INTO u VALUES (4, " + (layout.startsWith("(k)") ? 1 : 0) + ", 2)");
        assertFails("23505", connection::commit);
        assertThat(other.query("SELECT k, v FROM u ORDER BY k"))
                .containsExactly("1 | 1", "2 | 2", "4 | 2", "5 | 1", "9 | 2");
    }

    @Test
    void eachKeyGoesToOneOfTwoRacingConnections() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(2);
        List<Future<Integer>> wins = threads.invokeAll(List.of(racer(skiff), racer(other)));
        threads.shutdown();
        assertThat(wins.get(0).get() + wins.get(1).get()).isEqualTo(20);
        assertThat(other.query("SELECT count(*) FROM t")).containsExactly("22");
    }

    private static Callable<Integer> racer(Skiff racer) {
        return () -> {
            int wins = 0;
            for (int k = 10; k < 30; k++) {
                try {
                    wins += (int) racer.execute(
                            "INSERT INTO t VALUES (" + k + ", 0)" + (k % 2 == 0 ? "" : " ON CONFLICT DO NOTHING"));
                } catch (SQLException e) {
                    assertThat(e.getSQLState() + k % 2).isEqualTo("235050");
                }
            }
            return wins;
        };
    }

    @Test
    void batchesRefuseOrCountEachKey() throws SQLException {
        assertFails("23505", () -> batch("INSERT INTO t VALUES (?, 0)", 7, 8, 7));
        assertThat(batch("INSERT INTO t VALUES (?, 1) ON CONFLICT DO NOTHING", 7, 1, 8, 7, 9))
                .containsExactly(1, 0, 1, 0, 1);
        assertThat(batch("INSERT INTO t VALUES (?, 1) ON CONFLICT DO UPDATE SET v = v + 1 WHERE v < 2", 2, 3, 3, 3, 7))
                .containsExactly(0, 1, 1, 0, 1);
        PreparedStatement upsert =
                connection.prepareStatement("INSERT INTO t VALUES (?, 0) ON CONFLICT DO UPDATE SET v = ?");
        for (int k : List.of(8, 9)) {
            upsert.setInt(1, k);
            upsert.setString(2, k + "0");
            upsert.addBatch();
        }
        assertThat(upsert.executeBatch()).containsExactly(1, 1);
        assertThat(upsert.getParameterMetaData().getParameterTypeName(2)).startsWith("INT");
        assertThat(other.query("SELECT v FROM t ORDER BY k")).containsExactly("1", "2", "2", "2", "80", "90");
    }

    @Test
    void onConflictReadsOnlyItsOwnKeys() throws SQLException {
        skiff.execute("INSERT INTO t SELECT n, 0 FROM generate_series(3, 1000) s(n)");
        skiff.execute("BEGIN", "INSERT INTO t VALUES (1, 5) ON CONFLICT DO UPDATE SET v = v + excluded.v");
        other.execute("UPDATE t SET v = 7 WHERE k = 2");
        connection.commit();
        assertThat(other.query("SELECT sum(v) FROM t")).containsExactly("13");
    }

    private int[] batch(String sql, int... keys) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int key : keys) {
                statement.setInt(1, key);
                statement.addBatch();
            }
            return statement.executeBatch();
        }
    }

    private static void assertFails(String state, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        e -> assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo(state));
    }
}
