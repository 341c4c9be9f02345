package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.RowText;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The promises of SELECT STREAM, through JDBC. */
@Timeout(120)
class StreamingTest {
    private static final String KEYED =
            "CREATE TABLE t (k INT, v STRING, PRIMARY KEY (k) NOT ENFORCED) WITH ('bucket' = '1')";
    private static final String APPEND = "CREATE TABLE t (k INT, v STRING)";

    @TempDir
    Path warehouse;

    private Skiff writer;
    private Skiff reader;

    @BeforeEach
    void connect() throws SQLException {
        writer = Skiff.open(warehouse);
        reader = Skiff.open(warehouse);
    }

    @AfterEach
    void disconnect() throws SQLException {
        reader.close();
        writer.close();
    }

    @Test
    void startsWithTheCurrentRowsAndThenGivesOldAndNewValues() throws Exception {
        writer.execute(
                KEYED,
                "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'gone')",
                "UPDATE t SET v = 'B' WHERE k = 2",
                "DELETE FROM t WHERE k = 3");
        ResultSet stream = stream("");

        assertThat(stream.getMetaData().getColumnLabel(1)).isEqualTo("rowkind");
        assertThat(take(stream, 2)).containsExactly("+I | 1 | a", "+I | 2 | B");
        writer.execute("INSERT INTO t VALUES (1, 'A'), (3, 'c')", "DELETE FROM t WHERE k = 2");
        assertThat(take(stream, 4)).containsExactly("-U | 1 | a", "+U | 1 | A", "+I | 3 | c", "-D | 2 | B");
    }

    @Test
    void waitsForACommitOfAnyWriter() throws Exception {
        writer.execute(KEYED, "INSERT INTO t VALUES (1, 'a')");
        ResultSet stream = stream("'scan.mode' = 'latest'");
        Future<List<String>> next = waiting(() -> take(stream, 1));

        try (Paimon paimon = Paimon.open(warehouse)) {
            paimon.write(
                    paimon.table("t"),
                    List.of(GenericRow.ofKind(RowKind.DELETE, 1, BinaryString.fromString("not the stored value"))));
        }

        assertThat(next.get()).containsExactly("-D | 1 | a");
    }

    @Test
    void takesFiltersAndProjections() throws Exception {
        writer.execute(KEYED, "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
        ResultSet stream =
                statement().executeQuery("SELECT STREAM k * 10, rowkind FROM t WHERE v = 'a' AND rowkind <> '-D'");
        writer.execute(
                "INSERT INTO t VALUES (1, 'x'), (2, 'a')",
                "DELETE FROM t WHERE k = 2",
                "INSERT INTO t VALUES (3, 'a')");

        assertThat(take(stream, 4)).containsExactly("10 | +I", "10 | -U", "20 | +U", "30 | +I");
    }

    @Test
    void cancelCloseAndTheTimeoutEndTheWait() throws Exception {
        writer.execute(APPEND);
        ResultSet cancelled = stream("");
        Future<Boolean> first = waiting(cancelled::next);
        cancelled.getStatement().cancel();
        assertThatThrownBy(first::get).cause().isInstanceOf(SQLException.class).hasMessageContaining("cancel");

        ResultSet closed = stream("");
        Future<Boolean> second = waiting(closed::next);
        closed.close();
        try {
            assertThat(second.get()).isFalse();
        } catch (ExecutionException e) {
            assertThat(e).hasCauseInstanceOf(SQLException.class);
        }

        Statement hasty = statement();
        hasty.setQueryTimeout(1);
        assertThatThrownBy(() -> hasty.executeQuery("SELECT STREAM * FROM t").next())
                .isInstanceOf(SQLTimeoutException.class);
    }

    @Test
    void startsWhereTheOptionsSay() throws Exception {
        writer.execute(APPEND, "INSERT INTO t VALUES (1, 'a')");
        Thread.sleep(5);
        long between = System.currentTimeMillis();
        writer.execute("INSERT INTO t VALUES (2, 'b')", "INSERT INTO t VALUES (3, 'c')");

        assertThat(take(stream("'scan.snapshot-id' = '3'"), 1)).containsExactly("+I | 3 | c");
        assertThat(take(stream("'scan.timestamp-millis' = '" + between + "'"), 1))
                .containsExactly("+I | 2 | b");
        assertThat(take(stream("'scan.mode' = 'from-snapshot-full', 'scan.snapshot-id' = '2'"), 3))
                .containsExactly("+I | 1 | a", "+I | 2 | b", "+I | 3 | c");
        ResultSet latest = stream("'scan.mode' = 'latest'");
        writer.execute("INSERT INTO t VALUES (4, 'd')");
        assertThat(take(latest, 1)).containsExactly("+I | 4 | d");
    }

    @Test
    void aPreparedStreamStartsAfreshAtEachExecution() throws Exception {
        writer.execute(APPEND);
        PreparedStatement select = reader.connection()
                .prepareStatement("SELECT STREAM v FROM t /*+ OPTIONS('scan.mode' = 'latest') */ WHERE k = ?");
        select.setQueryTimeout(20);
        select.setInt(1, 1);
        for (String value : List.of("first", "second")) {
            writer.execute("INSERT INTO t VALUES (1, 'too early')");
            ResultSet stream = select.executeQuery();
            writer.execute("INSERT INTO t VALUES (2, 'other'), (1, '" + value + "')");
            assertThat(take(stream, 1)).containsExactly(value);
        }
    }

    @Test
    void aConsumerMaySeeRowsAgainButMissesNone() throws Exception {
        writer.execute(KEYED, "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
        String consumer = "'consumer-id' = 'audit'";
        try (ResultSet stream = stream(consumer)) {
            assertThat(take(stream, 1)).containsExactly("+I | 1 | a");
        }
        try (ResultSet stream = stream(consumer)) {
            writer.execute("INSERT INTO t VALUES (1, 'A'), (3, 'c')");
            assertThat(take(stream, 3)).containsExactly("+I | 1 | a", "+I | 2 | b", "-U | 1 | a");
        }
        writer.execute(
                "CALL sys.compact(`table` => 'default.t')",
                "INSERT INTO t VALUES (4, 'd')",
                "CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 1, retain_min => 1)");

        assertThat(writer.query("SELECT MIN(snapshot_id) FROM `t$snapshots`")).containsExactly("2");
        assertThat(take(stream(consumer), 4)).containsExactly("-U | 1 | a", "+U | 1 | A", "+I | 3 | c", "+I | 4 | d");
        assertThat(writer.query("SELECT * FROM `t$consumers`")).containsExactly("audit | 4");
    }

    @Test
    void appendsComeInTheOrderWrittenAndPartitionsByCreationOrValue() throws Exception {
        writer.execute(
                "CREATE TABLE t (k INT, p STRING) PARTITIONED BY (p) WITH ('bucket' = '1', 'bucket-key' = 'k')",
                "INSERT INTO t VALUES (9, 'z'), (3, 'z')",
                "INSERT INTO t VALUES (5, 'a')",
                "INSERT INTO t VALUES (1, 'z')",
                "CALL sys.compact(`table` => 'default.t')");

        assertThat(take(stream(""), 4)).containsExactly("+I | 9 | z", "+I | 3 | z", "+I | 1 | z", "+I | 5 | a");
        assertThat(take(stream("'scan.plan-sort-partition' = 'true'"), 4))
                .containsExactly("+I | 5 | a", "+I | 9 | z", "+I | 3 | z", "+I | 1 | z");
    }

    @Test
    void anOverwriteOfKeysComesAsChangesAndACompactionAsNone() throws Exception {
        writer.execute(KEYED, "INSERT INTO t VALUES (1, 'a')", "INSERT INTO t VALUES (2, 'b')");
        ResultSet stream = stream("'scan.mode' = 'latest'");
        writer.execute("CALL sys.compact(`table` => 'default.t')", "INSERT OVERWRITE t VALUES (1, 'A'), (3, 'c')");

        assertThat(take(stream, 4)).containsExactly("-D | 2 | b", "-U | 1 | a", "+U | 1 | A", "+I | 3 | c");
    }

    @Test
    void anOverwriteOfAppendsComesAsAWarning() throws Exception {
        writer.execute(APPEND, "INSERT INTO t VALUES (1, 'a')");
        ResultSet stream = stream("'scan.mode' = 'latest'");
        writer.execute("INSERT OVERWRITE t VALUES (2, 'b')", "INSERT INTO t VALUES (3, 'c')");

        assertThat(take(stream, 1)).containsExactly("+I | 3 | c");
        assertThat((Throwable) stream.getStatement().getWarnings())
                .hasMessageContaining("Snapshot 2")
                .hasMessageContaining("overwrote");
    }

    @Test
    void lostHistoryIsAnErrorAndNeverAGap() throws Exception {
        writer.execute(APPEND, "INSERT INTO t VALUES (1, 'a')", "INSERT INTO t VALUES (2, 'b')");
        ResultSet rolledBack = stream("");
        take(rolledBack, 2);
        writer.execute(
                "CALL sys.rollback_to(`table` => 'default.t', snapshot_id => 1)", "INSERT INTO t VALUES (3, 'c')");
        assertThatThrownBy(rolledBack::next).isInstanceOf(SQLException.class).hasMessageContaining("rolled back");

        ResultSet overtaken = stream("'scan.mode' = 'latest'");
        writer.execute(
                "INSERT INTO t VALUES (4, 'd')",
                "INSERT INTO t VALUES (5, 'e')",
                "CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 1, retain_min => 1)");
        assertThatThrownBy(overtaken::next).isInstanceOf(SQLException.class).hasMessageContaining("expired");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'bucket' = '2', 'num-sorted-run.compaction-trigger' = '2'",
                "'bucket' = '2', 'deletion-vectors.enabled' = 'true'",
                "'bucket' = '2', 'changelog-producer' = 'lookup'",
                "'bucket' = '2', 'changelog-producer' = 'full-compaction'",
                "'bucket' = '1', 'sequence.field' = 'v'",
                "'bucket' = '1', 'merge-engine' = 'aggregation', 'fields.v.aggregate-function' = 'sum', 'aggregation.remove-record-on-delete' = 'true'",
                "'bucket' = '-1'"
            })
    void replayingTheStreamRebuildsAPrimaryKeyTable(String options) throws Exception {
        // Under dynamic buckets the key lacks the partition column, so rows move between partitions.
        boolean moves = options.contains("-1");
        writer.execute("CREATE TABLE t (k INT, v INT, p INT, PRIMARY KEY (" + (moves ? "k" : "k, p")
                + ") NOT ENFORCED) PARTITIONED BY (p) WITH (" + options + ")");
        Random random = new Random(options.hashCode());
        writer.execute(
                "INSERT INTO t VALUES " + randomRows(random, moves),
                "INSERT INTO t VALUES " + randomRows(random, moves));
        ResultSet stream = stream("");
        for (int round = 0; round < 3; round++) {
            writer.execute(
                    "INSERT INTO t VALUES " + randomRows(random, moves),
                    "DELETE FROM t WHERE MOD(k, 5) = " + round,
                    (round == 1 && !moves ? "INSERT OVERWRITE t VALUES " : "INSERT INTO t VALUES ")
                            + randomRows(random, moves));
        }
        writer.execute("INSERT INTO t VALUES (-1, 0, 0)");

        Map<Integer, String> replayed = new HashMap<>();
        while (!replayed.containsKey(-1) && stream.next()) {
            String row = RowText.ofCurrentRow(stream).substring("+I | ".length());
            if (stream.getString(1).startsWith("+")) {
                assertThat(replayed.put(stream.getInt("k"), row))
                        .as("the row before %s", row)
                        .isNull();
            } else {
                assertThat(replayed.remove(stream.getInt("k"))).isEqualTo(row);
            }
        }
        assertThat(replayed.values()).containsExactlyInAnyOrderElementsOf(writer.query("SELECT * FROM t"));
    }

    @Test
    void replayingTheStreamRebuildsAnAppendTable() throws Exception {
        writer.execute(
                "CREATE TABLE t (k INT, v INT, p INT) PARTITIONED BY (p) WITH ('compaction.min.file-num' = '3')");
        ResultSet stream = stream("");
        Random random = new Random(3);
        for (int commit = 0; commit < 8; commit++) {
            writer.execute("INSERT INTO t VALUES " + randomRows(random, true));
        }
        List<String> rows = writer.query("SELECT '+I', t.* FROM t");

        assertThat(writer.query("SELECT commit_kind FROM `t$snapshots`")).contains("COMPACT");
        assertThat(take(stream, rows.size())).containsExactlyInAnyOrderElementsOf(rows);
    }

    private static String randomRows(Random random, boolean anyPartition) {
        List<String> rows = new ArrayList<>();
        for (int key : random.ints(12, 0, 30).toArray()) {
            rows.add("(" + key + ", " + random.nextInt(9) + ", " + (anyPartition ? random.nextInt(2) : key % 2) + ")");
        }
        return String.join(", ", rows);
    }

    private Statement statement() throws SQLException {
        Statement statement = reader.connection().createStatement();
        statement.setQueryTimeout(20);
        return statement;
    }

    private ResultSet stream(String options) throws SQLException {
        String hints = "'continuous.discovery-interval' = '10 ms'" + (options.isEmpty() ? "" : ", " + options);
        return statement().executeQuery("SELECT STREAM * FROM t /*+ OPTIONS(" + hints + ") */");
    }

    private static List<String> take(ResultSet stream, int count) throws SQLException {
        List<String> rows = new ArrayList<>();
        while (rows.size() < count && stream.next()) {
            rows.add(RowText.ofCurrentRow(stream));
        }
        return rows;
    }

    /** Starts a call on another thread, and checks that it blocks. */
    private static <T> Future<T> waiting(Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        new Thread(task).start();
        assertThatThrownBy(() -> task.get(100, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        return task;
    }
}
