package dev.skiff.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What scripts cannot show: parameters, counts, kept plans, batches and several connections. */
@Timeout(180)
class SessionTest {
    @TempDir
    private Path warehouse;

    private Skiff skiff;

    @BeforeEach
    void createTable() throws SQLException {
        skiff = Skiff.open(warehouse);
        skiff.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, n INT, at TIMESTAMP(3))",
                "INSERT INTO t VALUES (1, 10, '2024-01-01 00:00:00.123'), (2, 20, NULL), (3, 30, NULL)");
    }

    @AfterEach
    void close() throws SQLException {
        skiff.close();
    }

    private PreparedStatement prepare(String sql) throws SQLException {
        return skiff.connection().prepareStatement(sql);
    }

    private static PreparedStatement bind(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    private static List<String> query(PreparedStatement statement, Object... values) throws SQLException {
        return Skiff.rows(bind(statement, values).executeQuery());
    }

    @Test
    void aParameterIsNeverRoundedBeforeItIsCompared() throws SQLException {
        try (PreparedStatement byId = prepare("SELECT n FROM t WHERE id = ?");
                PreparedStatement byTime = prepare("SELECT id FROM t WHERE at = ?");
                PreparedStatement quotient = prepare("SELECT n / ? FROM t ORDER BY id LIMIT ?")) {
            for (Object one : List.of(1, 1L, 1.0, "1", new BigDecimal("1.00"))) {
                assertThat(query(byId, one)).containsExactly("10");
            }
            for (Object near : new Object[] {1.2, "1.2", new BigDecimal("0.6"), (1L << 32) + 1, null}) {
                assertThat(query(byId, near)).isEmpty();
            }
            assertThat(query(byTime, "2024-01-01 00:00:00.123")).containsExactly("1");
            assertThat(query(byTime, "2024-01-01 00:00:00.1230004")).isEmpty();
            assertThat(query(quotient, 4, 1L)).containsExactly("2");
            assertThat(query(quotient, 4.0, "2")).containsExactly("2.5", "5");
        }
    }

    @Test
    void parametersOfChangesTakeTheTypesOfTheirColumns() throws SQLException {
        for (String sql : List.of(
                "INSERT INTO t (at, id, n) VALUES (?, ? + 1, CAST(? AS INT))",
                "UPDATE t SET at = ?, n = ? WHERE id = ?",
                "MERGE INTO t USING (SELECT 1 AS k) s ON at >= ? WHEN MATCHED AND n >= ? THEN UPDATE SET n = ?")) {
            try (PreparedStatement change = prepare(sql)) {
                assertThat(change.getParameterMetaData().getParameterType(1))
                        .as(sql)
                        .isEqualTo(Types.TIMESTAMP);
                assertThat(change.getParameterMetaData().getParameterType(2))
                        .as(sql)
                        .isEqualTo(Types.INTEGER);
                assertThat(change.getParameterMetaData().getParameterType(3))
                        .as(sql)
                        .isEqualTo(Types.INTEGER);
                assertThat(bind(change, "2024-01-01 00:00:00", 3, 1).executeUpdate())
                        .as(sql)
                        .isEqualTo(1);
            }
        }
    }

    @Test
    void aMisspeltHintIsRefused() {
        assertThatThrownBy(() -> skiff.query("SELECT COUNT(*) FROM t /*+ OPTIONS('scan.snapshot-idd' = '1') */"))
                .hasMessageContaining("did you mean 'scan.snapshot-id'");
    }

    @Test
    void mergeCountsTheRowsThatItChanges() throws SQLException {
        assertThat(skiff.execute("MERGE INTO t USING (VALUES (1), (2), (3), (4), (5)) s (k) ON id = k"
                        + " WHEN MATCHED AND k = 1 THEN DELETE WHEN MATCHED AND k = 2 THEN UPDATE SET n = 0"
                        + " WHEN NOT MATCHED AND k = 4 THEN INSERT (id) VALUES (k)"))
                .isEqualTo(3);
        assertThat(skiff.query("SELECT COUNT(*) FROM t$snapshots WHERE commit_kind <> 'COMPACT'"))
                .containsExactly("2");
    }

    @Test
    void aKeptPlanFollowsItsViewItsDatabaseAndARecreatedTable() throws SQLException {
        skiff.execute("CREATE VIEW v AS SELECT id FROM t WHERE id = 1");
        try (PreparedStatement select = prepare("SELECT DISTINCT id FROM v")) {
            assertThat(query(select)).containsExactly("1");
            skiff.execute("CREATE OR REPLACE VIEW v AS SELECT id FROM t WHERE id > 2");
            assertThat(query(select)).containsExactly("3");
            skiff.execute("DROP TABLE t", "CREATE TABLE t (id INT NOT NULL, n INT, at TIMESTAMP(3))");
            skiff.execute("INSERT INTO t (id) VALUES (7), (7)");
            assertThat(query(select)).containsExactly("7");
            skiff.execute("CREATE DATABASE other", "USE other", "CREATE TABLE v AS SELECT 'x' AS id");
            assertThat(query(select)).containsExactly("x");
        }
    }

    @Test
    void theRowsOfABatchSeeThoseBeforeThemAndShareACommit() throws SQLException {
        try (PreparedStatement add = prepare("UPDATE t SET n = n + ? WHERE id <= ?");
                PreparedStatement next = prepare("INSERT INTO t (id, n) VALUES ((SELECT MAX(id) + 1 FROM t), ?)");
                PreparedStatement pairs = prepare("INSERT INTO t (id, n) VALUES (?, 1), (?, 2)")) {
            bind(add, 1, 1).addBatch();
            bind(add, 100, 2).addBatch();
            bind(add, 5, 0).addBatch();
            assertThat(add.executeBatch()).containsExactly(1, 2, 0);
            bind(next, 40).addBatch();
            bind(next, 50).addBatch();
            assertThat(next.executeBatch()).containsExactly(1, 1);
            bind(pairs, 6, 7).addBatch();
            bind(pairs, 7, 8).addBatch();
            assertThat(pairs.executeBatch()).containsExactly(2, 2);
        }
        assertThat(skiff.query("SELECT n FROM t ORDER BY id"))
                .containsExactly("111", "120", "30", "40", "50", "1", "1", "2");
        assertThat(skiff.query("SELECT COUNT(*) FROM t$snapshots WHERE commit_kind <> 'COMPACT'"))
                .containsExactly("4");
    }

    @Test
    void aFailedBatchInATransactionSaysWhichStatementsStand() throws SQLException {
        skiff.connection().setAutoCommit(false);
        try (Statement batch = skiff.connection().createStatement()) {
            batch.addBatch("DELETE FROM t WHERE id < 3");
            batch.addBatch("UPDATE t SET n = n / 0");
            assertThatThrownBy(batch::executeBatch)
                    .isInstanceOfSatisfying(
                            BatchUpdateException.class,
                            e -> assertThat(e.getUpdateCounts()).containsExactly(2));
        }
        skiff.connection().commit();
        assertThat(skiff.query("SELECT id, n FROM t")).containsExactly("3 | 30");
    }

    @Test
    void aTransactionReadsOneSnapshotAndAConflictOnOneTableCommitsNone() throws SQLException {
        skiff.execute("CREATE TABLE log (n INT)", "BEGIN", "INSERT INTO log VALUES (1)", "UPDATE t SET n = n + 1");
        try (Skiff other = Skiff.open(warehouse)) {
            other.execute("UPDATE t SET n = 0 WHERE id = 1");
            assertThat(skiff.query("SELECT n FROM t WHERE id = 1")).containsExactly("11");
            assertThatThrownBy(() -> skiff.execute("COMMIT")).isInstanceOf(SQLTransactionRollbackException.class);
        }
        assertThat(skiff.query("SELECT SUM(n), (SELECT COUNT(*) FROM log) FROM t"))
                .containsExactly("50 | 0");
    }

    @Test
    void aCommitThatFailsAtItsSecondTableChangesNeither() throws SQLException, IOException {
        skiff.execute("CREATE TABLE log (n INT)", "BEGIN", "DELETE FROM t WHERE id = 1", "INSERT INTO log VALUES (1)");
        // A file in place of the folder keeps the second table from writing its manifests.
        Files.createFile(warehouse.resolve("default.db/log/manifest"));
        assertThatThrownBy(() -> skiff.execute("COMMIT")).hasMessageContaining("log/manifest");
        assertThat(skiff.query("SELECT COUNT(*), (SELECT COUNT(*) FROM log) FROM t"))
                .containsExactly("3 | 0");
    }

    @Test
    void racingIncrementsInAutoCommitAreNeverLostEvenAsSnapshotsExpire() throws Exception {
        skiff.execute("ALTER TABLE t SET ('snapshot.num-retained.min' = '1', 'snapshot.num-retained.max' = '1')");
        Callable<Long> increments = () -> {
            long count = 0;
            try (Skiff writer = Skiff.open(warehouse)) {
                for (int i = 0; i < 15; i++) {
                    count += writer.execute("UPDATE t SET n = n + 1 WHERE id = 1");
                }
            }
            return count;
        };
        ExecutorService threads = Executors.newFixedThreadPool(3);
        try {
            for (Future<Long> count : threads.invokeAll(List.of(increments, increments, increments))) {
                assertThat(count.get()).isEqualTo(15);
            }
        } finally {
            threads.shutdown();
        }
        assertThat(skiff.query("SELECT n FROM t WHERE id = 1")).containsExactly("55");
    }

    @Test
    void showCreateTableMakesTheSameTableAgain() throws SQLException {
        skiff.execute("CREATE TABLE \"the `odd` one\" (\"a\nb\" INT NOT NULL COMMENT 'it''s -- \\ /* \n',"
                + " \"from\" STRING DEFAULT '''quoted''', r ROW<\"x y\" ARRAY<DATE NOT NULL> 'in''side'>,"
                + " f DOUBLE DEFAULT 1e300, PRIMARY KEY (\"from\", \"a\nb\")) COMMENT '; 数据' PARTITIONED BY (\"from\")"
                + " WITH ('bucket' = '2', 'owner''s' = '')");
        String stored = "SELECT fields, partition_keys, primary_keys, options, comment FROM \"the `odd` one$schemas\"";
        List<String> before = skiff.query(stored);
        try (PreparedStatement show = prepare("SHOW CREATE TABLE \"the `odd` one\"");
                ResultSet create = show.executeQuery()) {
            assertThat(create.next()).isTrue();
            skiff.execute("DROP TABLE \"the `odd` one\"", create.getString(1));
        }
        assertThat(skiff.query(stored)).isEqualTo(before);
    }

    @Test
    void whatToolsGenerateFitsTheLimits() throws SQLException {
        String values = IntStream.range(0, 10_000)
                .mapToObj(i ->
                        "(" + i + ", " + (i % 10 == 0 ? i + " + 1" : "NULL") + ", TIMESTAMP '2024-01-01 00:00:00')")
                .collect(Collectors.joining(", "));
        assertThat(skiff.execute("INSERT INTO t VALUES " + values)).isEqualTo(10_000);
        assertThat(skiff.query("SELECT COUNT(*) FROM t WHERE id IN (" + joined(50_000, "", ", ") + ")"))
                .containsExactly("5000");
        assertThat(skiff.query("SELECT COUNT(*) FROM t WHERE " + joined(5000, "id = ", " OR ")))
                .containsExactly("5000");
        assertThat(skiff.query("SELECT COUNT(*) FROM (" + joined(1000, "SELECT ", " UNION ALL ") + ")"))
                .containsExactly("1000");
        assertThat(skiff.query("SELECT " + "(1 + ".repeat(199) + "id" + ")".repeat(199) + ", id" + " + 1".repeat(500)
                        + " FROM t WHERE id = 1"))
                .containsExactly("200 | 501");
        assertThat(skiff.query("SELECT * FROM (".repeat(199) + "SELECT 1" + ")".repeat(199)))
                .containsExactly("1");
    }

    /** Even numbers, each after the prefix. */
    private static String joined(int count, String prefix, String separator) {
        return IntStream.range(0, count).mapToObj(i -> prefix + 2 * i).collect(Collectors.joining(separator));
    }

    @Test
    void aReadOnlyConnectionRefusesEveryKindOfChange() throws SQLException {
        try (Skiff reader = Skiff.open(warehouse, "readOnly=true", "fileAccess=true")) {
            reader.execute("RESET", "RESET readOnly", "BEGIN READ WRITE");
            for (String sql : List.of(
                    "SET readOnly = false",
                    "TRUNCATE t",
                    "ALTER TABLE t CREATE TAG a",
                    "COMMENT ON TABLE t IS 'x'",
                    "CREATE VIEW v AS SELECT 1",
                    "COPY t TO '" + warehouse.resolve("t.csv") + "'",
                    "SELECT STREAM * FROM t /*+ OPTIONS('consumer-id' = 'job') */ LIMIT 1")) {
                assertThatThrownBy(() -> reader.execute(sql), sql)
                        .isInstanceOfSatisfying(
                                SQLException.class,
                                e -> assertThat(e.getSQLState()).isEqualTo("25006"));
            }
            assertThat(reader.query("EXPLAIN ANALYZE DELETE FROM t")).isNotEmpty();
        }
    }
}
