package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.task.Workers;
import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Effort;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import dev.skiff.tck.storage.FakeS3;
import dev.skiff.tck.storage.Store;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.operation.LocalOrphanFilesClean;
import org.apache.paimon.options.ExpireConfig;
import org.apache.paimon.table.FileStoreTable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An aggregate that is kept from {@code changes()} equals a recount, whatever is done to its source. */
class ConsumersTest {
    private static final String REFRESH = """
            MERGE INTO totals t USING (
              SELECT p, sum(sign) AS c, sum(sign * n) AS s
              FROM (SELECT p, n, CASE WHEN rowkind LIKE '+%' THEN 1 ELSE -1 END AS sign FROM changes('t', consumer => 'c'))
              GROUP BY p) d ON t.p = d.p
            WHEN MATCHED AND t.c + d.c = 0 THEN DELETE
            WHEN MATCHED THEN UPDATE SET c = t.c + d.c, s = t.s + d.s
            WHEN NOT MATCHED THEN INSERT VALUES (d.p, d.c, d.s)""";

    @TempDir
    Path folder;

    private DirectSession sql;
    private Paimon paimon;

    @BeforeEach
    void open() {
        sql = DirectSession.open(new LocalFileIo(), folder, Map.of());
        paimon = Paimon.open(folder);
        sql.execute("CREATE TABLE totals (p INT PRIMARY KEY, c BIGINT, s BIGINT) WITH ('bucket' = '1')");
    }

    @AfterEach
    void close() throws Exception {
        sql.close();
        paimon.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'compaction.min.file-num' = '3'",
                "'deletion-vectors.enabled' = 'true'",
                "'row-tracking.enabled' = 'true', 'data-evolution.enabled' = 'true', 'deletion-vectors.enabled' = 'true'",
                "'primary-key' = 'k'",
                "'primary-key' = 'p,k', 'bucket' = '2', 'changelog-producer' = 'input'",
                "'primary-key' = 'p,k', 'bucket' = '1', 'deletion-vectors.enabled' = 'true'",
                "'primary-key' = 'p,k', 'bucket' = '1', 'changelog-producer' = 'lookup', 'changelog-producer.row-deduplicate' = 'true',"
                        + " 'changelog-producer.row-deduplicate-ignore-fields' = 'n'"
            })
    void equalsARecountAfterAnyChange(String options) throws Exception {
        Random random = new Random(options.hashCode());
        sql.execute("CREATE TABLE t (p INT, k INT, n INT) PARTITIONED BY (p) WITH (" + options + ")");
        sql.execute("INSERT INTO t SELECT i % 3, i, i FROM generate_series(1, 12) AS s (i)");
        for (int step = 0; step < Effort.of(9, 100); step++) {
            String change = change(step, random);
            sql.execute(change);
            if (step % 10 == 7) {
                // The consumer has applied what is now taken back, and no upkeep may remove its rows.
                List<String> ids = sql.query("SELECT max(snapshot_id) FROM t$snapshots");
                sql.execute("UPDATE t SET n = -1000");
                sql.execute(REFRESH);
                sql.execute("CALL sys.rollback_to('default.t', snapshot_id => " + ids.get(0) + ")");
                sql.execute("DELETE FROM t WHERE k % 4 = 1");
                cleanUp();
            }
            if (step % 10 == 7 || random.nextInt(3) > 0) {
                sql.execute(REFRESH);
                checkRecount("step " + step + ": " + change);
            }
        }
    }

    private static String change(int step, Random random) {
        String rows = " SELECT (i + " + random.nextInt(2) + ") % 3, i, " + random.nextInt(100)
                + " FROM generate_series(" + random.nextInt(12) + ", 15) AS s (i)";
        return switch (step % 5) {
            case 1 -> "UPDATE t SET n = n + 1 WHERE k % 3 = " + random.nextInt(3);
            case 2 -> "DELETE FROM t WHERE k % 5 = " + random.nextInt(5);
            case 3 -> step % 2 == 0 ? "CALL sys.compact('default.t')" : "INSERT OVERWRITE t" + rows;
            default -> "INSERT INTO t" + rows;
        };
    }

    @Test
    void aRollbackMayLeaveAsManyDeletedRowsButOthers() {
        sql.execute("CREATE TABLE t (p INT, n INT) WITH ('deletion-vectors.enabled' = 'true')");
        sql.execute("INSERT INTO t VALUES (1, 1), (1, 20), (1, 300)");
        sql.execute("DELETE FROM t WHERE n = 1");
        sql.execute(REFRESH);
        sql.execute("CALL sys.rollback_to('default.t', snapshot_id => 1)");
        sql.execute("DELETE FROM t WHERE n = 20");
        sql.execute(REFRESH);
        checkRecount("the same file with another vector");
    }

    @Test
    void paimonKeepsWhatIsUnreadAndItsRollbackIsFollowedOrRefused() throws Exception {
        sql.execute("CREATE TABLE t (p INT, n INT)");
        FileStoreTable theirs = (FileStoreTable) paimon.table("t");
        for (int n = 1; n <= 5; n++) {
            paimon.write(theirs, List.of(GenericRow.of(1, n)));
            theirs.newExpireSnapshots()
                    .config(ExpireConfig.builder()
                            .snapshotRetainMax(1)
                            .snapshotRetainMin(1)
                            .build())
                    .expire();
            if (n == 2 || n == 5) {
                assertThat(theirs.snapshotManager().earliestSnapshotId()).isEqualTo(2);
                sql.execute(REFRESH);
            }
        }
        theirs.rollbackTo(4);
        paimon.write(theirs, List.of(GenericRow.of(1, 60)));
        sql.execute(REFRESH);
        checkRecount("with snapshot 5 used again");

        theirs.rollbackTo(4);
        new LocalOrphanFilesClean(theirs, System.currentTimeMillis() + 1).clean();
        assertThatThrownBy(() -> sql.execute(REFRESH))
                .hasMessageContaining("stopped at snapshot 5")
                .hasMessageContaining("CREATE OR REPLACE");
    }

    @Test
    void aPreparedStatementAppliesEachChangeOnce() throws Exception {
        sql.execute("CREATE TABLE t AS SELECT 1 AS p, 5 AS n");
        sql.execute("CREATE TABLE log (run INT, n INT)");
        try (Connection connection = DriverManager.getConnection("jdbc:paimon:" + folder);
                PreparedStatement feed =
                        connection.prepareStatement("INSERT INTO log SELECT ?, n FROM changes('t', consumer => 'c')")) {
            feed.getParameterMetaData();
            for (int run = 1; run <= 2; run++) {
                feed.setInt(1, run);
                feed.addBatch();
            }
            assertThat(feed.executeBatch()).containsExactly(1, 0);
            assertThat(feed.executeUpdate()).isZero();
            sql.execute("INSERT INTO t VALUES (1, 6)");
            assertThat(feed.executeUpdate()).isOne();
        }
        assertThat(sql.query("SELECT * FROM log")).containsExactly("1 | 5", "2 | 6");
    }

    @Test
    void runsThatRaceOnS3ApplyEachChangeOnce() throws Exception {
        String changes = " SELECT id FROM changes('t', consumer => 'c')";
        try (FakeS3 s3 = new FakeS3();
                Workers workers = new Workers(64)) {
            Store store = s3.store().newFolder();
            try (Skiff skiff = store.connect()) {
                skiff.execute(
                        "CREATE TABLE t AS SELECT 9 AS id",
                        "CREATE TABLE draft AS" + changes,
                        "ALTER TABLE draft RENAME TO log");
                workers.forEach(3, 3, writer -> {
                    try (Skiff own = store.connect()) {
                        own.execute("INSERT INTO t VALUES (" + writer + ")", "INSERT INTO log" + changes);
                    } catch (SQLException e) {
                        throw new IllegalStateException(e);
                    }
                });
                assertThat(skiff.query("SELECT * FROM log ORDER BY id")).containsExactly("0", "1", "2", "9");
            }
        }
    }

    @Test
    void rewrittenFilesNeedNotFitInMemory() {
        sql.execute(
                "CREATE TABLE t AS SELECT CAST(i % 3 AS INT) AS p, i AS n FROM generate_series(1, 150000) AS s (i)");
        sql.execute(REFRESH);
        sql.execute("UPDATE t SET n = 0 WHERE n % 1000 = 0");
        sql.execute("SET memory = '16 mb'");
        assertThat(sql.query("SELECT rowkind, count(*) FROM changes('t', consumer => 'c') GROUP BY 1"))
                .containsExactly("+I | 150", "-D | 150");
        sql.execute("INSERT OVERWRITE t SELECT * FROM t WHERE n <> 7 ORDER BY n DESC");
        assertThat(sql.query("SELECT rowkind, count(*) FROM changes('t', consumer => 'c') GROUP BY 1"))
                .containsExactly("+I | 150", "-D | 151");
    }

    private void cleanUp() throws InterruptedException {
        Thread.sleep(5);
        String now = LocalDateTime.now().toString().replace('T', ' ');
        sql.execute("CALL sys.expire_snapshots(`table` => 'default.t', retain_max => 1, older_than => '" + now + "')");
        sql.execute("CALL sys.remove_orphan_files('default.t', '" + now + "')");
    }

    private void checkRecount(String when) {
        assertThat(sql.query("SELECT * FROM totals"))
                .as(when)
                .isEqualTo(sql.query("SELECT p, count(*), sum(n) FROM t GROUP BY p"));
    }
}
